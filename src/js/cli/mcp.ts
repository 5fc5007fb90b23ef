// `skill-sharing mcp`. Standard output is the protocol's, so all else goes to standard error.
import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Discovery, SkillError, discover } from "../load-inline.js";
import { type Tool, toTools } from "../load-tools-inline.js";
import { tagOf } from "../values.js";
import { EXIT, printError } from "./failure.js";
import { type CallFlags, optionsFor, targetOf } from "./network.js";
import { printRejected } from "./problems.js";
import { stderr, counted, printable } from "./terminal.js";

/** Hosts end a call that is silent for too long. */
const HEARTBEAT_MS = 1000;

function resultOf(name: string, output: unknown): CallToolResult {
  if (output instanceof Uint8Array) {
    const resource = {
      uri: `skill-sharing:${name}`,
      mimeType: "application/octet-stream",
      blob: Buffer.from(output).toString("base64"),
    };
    return { content: [{ type: "resource", resource }] };
  }
  const text = typeof output === "string" ? output : (JSON.stringify(output) ?? "It completed, with no output.");
  return { content: [{ type: "text", text }], ...(tagOf(output) === "Object" && { structuredContent: output }) };
}

/** Uses the SDK's low-level server, because its high-level one would run untrusted patterns on the arguments. */
function serverOf(tools: Tool[], version: string): Server {
  const server = new Server({ name: "skill-sharing", version }, { capabilities: { tools: {} } });
  const listed = tools.map(({ execute: _execute, ...described }) => described);
  server.setRequestHandler("tools/list", () => ({ tools: listed as never }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, notify, _meta } }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    const progressToken = _meta?.progressToken;
    let progress = 0;
    const beat = () =>
      progressToken !== undefined &&
      notify({ method: "notifications/progress", params: { progressToken, progress: ++progress } }).catch(() => {});
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    try {
      return resultOf(tool.name, await tool.execute(params.arguments, { signal }));
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      return { isError: true, content: [{ type: "text", text: error.message }] };
    } finally {
      clearInterval(heartbeat);
    }
  });
  return server;
}

export async function mcp(targets: string[], flags: CallFlags, version: string): Promise<void> {
  const options = optionsFor(targets, flags);
  let failures = 0;
  const read = (target: string) =>
    discover(targetOf(target, flags), { ...options, descriptors: true }).catch((error): Discovery => {
      if (!(error instanceof SkillError)) throw error;
      printError(error);
      failures++;
      // An empty discovery holds this target's position, so that the other targets' tools keep their names.
      return { source: "index", url: target, skills: [], rejected: [], warnings: [] };
    });
  const discoveries = await Promise.all([...new Set(targets)].map(read));
  if (failures === discoveries.length) return void (process.exitCode = EXIT.failed);

  for (const discovery of discoveries) printRejected(stderr, discovery);
  const onSkip = (error: SkillError, { id }: { id: string }) =>
    stderr.line(printable(`skipped: ${id}: ${error.message}`));
  const tools = await toTools(discoveries, { ...options, onSkip });
  stderr.line(`Serving ${counted(tools.length, "tool")} over stdio.`);
  serveStdio(() => serverOf(tools, version), { onerror: printError });
}
