// Connects the official MCP client to `skill-sharing mcp`.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { eventually } from "./assertions.js";
import { BIN } from "./command.js";
import { project } from "./installed.js";

/** `line` holds the targets and flags. The connection closes when the test `t` ends. */
export async function connect(t, line, env) {
  const client = new Client({ name: "released", version: "1.0.0" });
  const args = ["mcp", ...line.split(" ")];
  t.after(() => client.close());
  await client.connect(new StdioClientTransport({ command: BIN, args, env, cwd: project, stderr: "ignore" }));

  // A server may answer before it has read its targets, so this asks until the tool is listed.
  const toolTitled = (title) =>
    eventually(async () => (await client.listTools()).tools.find((tool) => tool.title === title));

  async function callTool(title, inputs) {
    return client.callTool({ name: (await toolTitled(title)).name, arguments: inputs });
  }
  return { client, toolTitled, callTool };
}
