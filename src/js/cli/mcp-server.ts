// Answers an MCP host's requests.
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  SdkErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import { type Execution, SkillError, type SkillEvent } from "../load-inline.js";
import type { Answer, ModelTool, RunSkill } from "../tools/model-tools.js";
import { inCommandTerms, printAnyError } from "./failure.js";
import type { Catalog } from "./mcp-catalog.js";
import { refuseLostDigits } from "./mcp-numbers.js";
import { ProgressRelay } from "./mcp-progress.js";
import { MESSAGE_BYTES, bytesOf, errorResult, resultOf } from "./mcp-results.js";
import { clipped } from "./terminal.js";

/** A cancellation has its own time, so that it is still sent if the host leaves just after asking for it. */
const CANCEL_MS = 5000;
/** Tools that arrive within this time are announced together. */
const ANNOUNCEMENT_MS = 200;

/** Uses the SDK's low-level server, because its high-level one would run untrusted patterns on the arguments. */
export function serverOf(catalog: Catalog, version: string): Server {
  const server = new Server({ name: "skill-sharing", version }, { capabilities: { tools: { listChanged: true } } });

  let announcement: NodeJS.Timeout | undefined;
  function announce(): void {
    announcement = undefined;
    // It rejects if the host has left.
    server.sendToolListChanged().catch(() => {});
  }

  server.setRequestHandler("tools/list", async ({ params }) => {
    await catalog.ready;
    catalog.onChange = () => (announcement ??= setTimeout(announce, ANNOUNCEMENT_MS).unref());
    return pageOf([...catalog.byName().values()], params?.cursor) as never;
  });

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, notify, _meta } }) => {
    const progressToken = _meta?.progressToken;
    const relay = new ProgressRelay((progress) => {
      if (progressToken === undefined) return;
      notify({ method: "notifications/progress", params: { progressToken, ...progress } }).catch(() => {});
    });
    try {
      const tool = await find(catalog, params.name);
      return present(await tool.run(params.arguments, { signal, onEvent: relay.onEvent }));
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      const { message, hints } = inCommandTerms(error);
      return errorResult([message, ...hints.map((hint) => `For the user: ${hint}`)].join("\n"));
    } finally {
      relay.stop();
    }
  });
  return server;
}

/** A page has as many tools as fit in one message. A cursor is the name of the page's first tool. */
function pageOf(all: ModelTool[], cursor: string | undefined) {
  const definitions = all.map(({ definition }) => definition);
  const start = cursor === undefined ? 0 : definitions.findIndex(({ name }) => name === cursor);
  if (start < 0) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The cursor is not one of this server's.");
  const tools = [];
  let bytes = 0;
  for (const definition of definitions.slice(start)) {
    bytes += bytesOf(definition) + ",".length;
    if (bytes > MESSAGE_BYTES && tools.length > 0) return { tools, nextCursor: definition.name };
    tools.push(definition);
  }
  return { tools };
}

/** A host that remembers the tools of an earlier run may call one before it has been read. */
async function find(catalog: Catalog, name: string): Promise<ModelTool> {
  const lookUp = () => catalog.byName().get(name);
  const tool = lookUp() ?? (await catalog.ready.then(lookUp));
  if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${clipped(name, 200)}.`);
  return tool;
}

function present(answer: Answer): CallToolResult {
  if ("result" in answer) return resultOf(answer.tool, answer.result);
  const asText = (value: unknown): CallToolResult => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
  if ("pending" in answer) return { ...asText(answer), structuredContent: { ...answer } };
  // A descriptor may be megabytes long, so the worst matches are left out until the rest fit.
  const found = [...answer];
  while (bytesOf(asText(found)) > MESSAGE_BYTES) found.pop();
  return asText(found);
}

/** Adds to a skill's call what MCP needs: a check of the numbers, and cancellation when the host asks for it. */
export function forHost(runSkill: RunSkill): RunSkill {
  return async (tool, inputs, options) => {
    refuseLostDigits(inputs ?? {}, tool.definition.inputSchema);
    let execution: Execution | undefined;
    function onEvent(event: SkillEvent): void {
      if (event.type === "status") execution = event.execution;
      options.onEvent?.(event);
    }
    try {
      return await runSkill(tool, inputs, { ...options, onEvent });
    } catch (error) {
      // A host that has only left has not asked for the work to be given up.
      const hasLeft = options.signal?.reason?.code === SdkErrorCode.ConnectionClosed;
      if (execution && options.signal?.aborted && !hasLeft) {
        await tool.cancel(execution, AbortSignal.timeout(CANCEL_MS)).catch(printAnyError);
      }
      throw error;
    }
  };
}
