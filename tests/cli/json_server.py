"""An MCP server with one tool, `fetch`, which returns a file's text as a web API's client would."""

import json
import sys
from pathlib import Path

TOOL = {"name": "fetch", "inputSchema": {"type": "object", "properties": {"path": {"type": "string"}}}}


def result_of(method, params):
    if method == "initialize":
        server = {"name": "api", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": [TOOL | {"annotations": {"readOnlyHint": True}}]}
    if method == "tools/call":
        text = Path(params["arguments"]["path"]).read_text()
        structured = {"structuredContent": json.loads(text)} if text.startswith("{") else {}
        return {"content": [{"type": "text", "text": "Fetched."}, {"type": "text", "text": text}]} | structured
    return None


for message in map(json.loads, sys.stdin):
    if "id" in message:
        result = result_of(message["method"], message.get("params"))
        reply = {"error": {"code": -32601, "message": "unknown"}} if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"]} | reply), flush=True)
