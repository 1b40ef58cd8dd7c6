// Usage: node mcp_client.js WINNOW MODE CALLS. Drives `winnow mcp` with the official SDK and prints what it saw.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, mode, calls] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: JSON.parse(mode) } });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
const seen = { version: client.getNegotiatedProtocolVersion(), tools: (await client.listTools()).tools, results: {} };
for (const [name, args] of Object.entries(JSON.parse(calls))) {
  seen.results[name] = await client.callTool({ name, arguments: args });
}
await client.close();
console.log(JSON.stringify(seen));
