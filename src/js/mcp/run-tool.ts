// Runs a tool as a skill: passes progress and cancellation on, and turns the result into an output or a failure.
import { SkillError } from "../error.js";
import type { RunContext } from "../server/types.js";
import { callTool } from "./requests.js";
import type { McpClient, McpTool } from "./types.js";

/** The SDK ends a request after a minute unless it is told otherwise. Here the skill's signal ends it. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** JSON-RPC's code for arguments that the server refuses. */
const INVALID_PARAMS = -32602;

export async function runTool(client: McpClient, tool: McpTool, inputs: object, context: RunContext): Promise<unknown> {
  const { signal, progress } = context;
  if (!client.transport) throw connectionClosed("so the tool did not run");
  const result = await callTool(client, tool, inputs, {
    signal,
    timeout: LONGEST_TIMER_MS,
    onprogress: ({ progress: done, total, message }) =>
      progress({ done: asCount(done), total: asCount(total), message }),
  }).catch((error) => {
    signal.throwIfAborted();
    // Both versions of the SDK drop the transport before they reject the requests that were in flight.
    if (!client.transport) throw connectionClosed("before the tool answered. It may have run");
    if (error?.code === INVALID_PARAMS) throw new SkillError("VALIDATION_ERROR", String(error.message));
    // Any other error may name the server, so the provider tells it only to `onError`.
    throw error;
  });
  return outputOf(Object(result));
}

/** MCP allows a negative number, which our progress does not. */
const asCount = (number: number | undefined) => (Number.isFinite(number) && Number(number) >= 0 ? number : undefined);

function connectionClosed(outcome: string): SkillError {
  return new SkillError("ENDPOINT_UNREACHABLE", `The connection to this skill's MCP server has closed, ${outcome}.`);
}

function outputOf({ content, structuredContent, isError }: Record<string, unknown>): unknown {
  const blocks: { type?: unknown; text?: unknown }[] = Array.isArray(content) ? content : [];
  const texts = blocks.filter((block) => block?.type === "text" && typeof block.text === "string");
  const text = texts.map((block) => block.text).join("\n");
  if (isError) {
    throw new SkillError("EXECUTION_FAILED", text || "The tool failed, and gave no reason.", {
      details: structuredContent ?? undefined,
    });
  }
  // A text beside an image would be only a part of the result, so then the blocks are given whole.
  return structuredContent ?? (texts.length > 0 && texts.length === blocks.length ? text : blocks);
}
