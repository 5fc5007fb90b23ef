// Answers an MCP host's requests.
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  SdkErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import { type Execution, SkillError, type SkillEvent } from "../load-inline.js";
import { refuseLostDigits } from "../mcp/numbers.js";
import { UNKNOWN_CURSOR, pageOf } from "../mcp/pages.js";
import { ProgressRelay } from "../mcp/progress.js";
import { MESSAGE_BYTES, bytesOf, errorResult, resultOf, textResult } from "../mcp/results.js";
import type { Answer, ModelTool, RunSkill } from "../tools/model-tools.js";
import { inCommandTerms, printAnyError } from "./failure.js";
import type { Catalog } from "./mcp-catalog.js";
import { clipped } from "./terminal.js";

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
    // A cursor is the name of the page's first tool.
    const items = [...catalog.byName()].map(([cursor, { definition }]) => ({ cursor, define: () => definition }));
    const page = await pageOf(items, params?.cursor);
    if (!page) throw new ProtocolError(ProtocolErrorCode.InvalidParams, UNKNOWN_CURSOR);
    return page as never;
  });

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const relay = new ProgressRelay(mcpReq);
    try {
      const tool = await find(catalog, params.name);
      return present(await tool.run(params.arguments, { signal: mcpReq.signal, onEvent: relay.onEvent }));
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

/** A host that remembers the tools of an earlier run may call one before it has been read. */
async function find(catalog: Catalog, name: string): Promise<ModelTool> {
  const lookUp = () => catalog.byName().get(name);
  const tool = lookUp() ?? (await catalog.ready.then(lookUp));
  if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${clipped(name, 200)}.`);
  return tool;
}

function present(answer: Answer): CallToolResult {
  if ("result" in answer) return resultOf(answer.tool, answer.result);
  const asText = (value: unknown) => textResult(JSON.stringify(value));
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
        await tool.cancel(execution).catch(printAnyError);
      }
      throw error;
    }
  };
}
