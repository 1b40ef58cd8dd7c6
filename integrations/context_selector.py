#!/usr/bin/env python3
"""The context_selector tool, for hosts that register shell-backed tools. README.md has the rule for using its report.

context_selector.py < ARGUMENTS.json    prints the verified report
context_selector.py --schema            prints the tool's name, description and input schema
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

TOOL = "context_selector"


def ask(method: str, params: dict[str, Any]) -> Any:
    built = Path(__file__).resolve().parents[1] / "build/winnow"
    winnow = os.environ.get("WINNOW") or (str(built) if built.is_file() else shutil.which("winnow"))
    if not winnow:
        sys.exit("error: winnow was not found: run make, put it in PATH, or set WINNOW")
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    done = subprocess.run([winnow, "mcp"], input=request.encode(), stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(1)
    reply = json.loads(done.stdout)
    if "error" in reply:
        sys.exit(f"error: {reply['error']['message']}")
    return reply["result"]


def main() -> None:
    if sys.argv[1:] == ["--schema"]:
        print(json.dumps(next(tool for tool in ask("tools/list", {})["tools"] if tool["name"] == TOOL), indent=2))
        return
    if sys.argv[1:]:
        sys.exit(__doc__)
    try:
        arguments = json.load(sys.stdin.buffer)
    except ValueError as error:
        sys.exit(f"error: standard input is not JSON: {error}")
    if isinstance(arguments, dict):
        arguments["adapter_name"] = arguments.get("adapter_name") or "generic-tool"
    result = ask("tools/call", {"name": TOOL, "arguments": arguments})
    text = result["content"][0]["text"]
    if result["isError"]:
        sys.exit(f"error: {text}")
    sys.stdout.buffer.write(f"{text}\n".encode())


if __name__ == "__main__":
    main()
