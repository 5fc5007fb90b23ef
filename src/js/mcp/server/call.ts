// Runs a skill for an MCP host: passes progress and cancellation on, and turns the outcome into a tool's result.
import type { CallToolResult, ServerContext } from "@modelcontextprotocol/server";
import { SkillError } from "../../error.js";
import type { SkillTool } from "../../tools/skill-tool.js";
import type { Execution, SkillEvent } from "../../types.js";
import type { Setting } from "../handler.js";
import { refuseLostDigits } from "../numbers.js";
import { ProgressRelay } from "../progress.js";
import { errorResult, resultOf } from "../results.js";

export async function call(
  tool: SkillTool,
  inputs: object | undefined,
  request: ServerContext["mcpReq"],
  { era, setting }: { era: "modern" | "legacy"; setting: Setting },
): Promise<CallToolResult> {
  const hangUp = request.signal;
  if (hangUp.aborted) return errorResult("The host hung up, so the skill did not run.");
  const relay = new ProgressRelay(request);

  // The waiting ends only once the provider has named the execution, or a hang-up just before that could not cancel it.
  const waiting = new AbortController();
  let execution: Execution | undefined;
  const stopIfHungUp = () => void (execution && hangUp.aborted && waiting.abort());
  hangUp.addEventListener("abort", stopIfHungUp);
  function onEvent(event: SkillEvent): void {
    if (event.type === "status" && ["accepted", "running"].includes(event.status)) execution = event.execution;
    relay.onEvent(event);
    stopIfHungUp();
  }

  try {
    refuseLostDigits(inputs ?? {}, tool.definition.inputSchema);
    // The empty credentials say that the caller's own headers authenticate. A refusal goes to the host, and is not retried.
    const options = { credentials: {}, retry: { max_attempts: 1 }, signal: waiting.signal, onEvent };
    return resultOf(tool, await tool.invoke(inputs, options));
  } catch (error) {
    if (error instanceof SkillError) return errorResult(error.message);
    if (!execution || !waiting.signal.aborted) throw error;
    // Hanging up is how a modern host cancels. The earlier revisions say that it must not be taken so.
    if (era === "modern") await tool.cancel(execution).catch(setting.notifyOperator);
    return errorResult("The host hung up.");
  } finally {
    relay.stop();
  }
}
