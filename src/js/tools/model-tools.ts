// Any tool that a model is offered, whether a skill's or a fixed one. `toTools` and the `mcp` command share these, and
// each presents their answers in its own way.
import type { CallOptions, Result } from "../types.js";
import type { SkillTool } from "./skill-tool.js";
import type { FoundSkill, Pending, ToolDefinition } from "./types.js";

/** A skill's result, or the handle of a call that is still going on. */
export type CallAnswer = { tool: SkillTool; result: Result } | Pending;

export type Answer = CallAnswer | FoundSkill[];

export interface ModelTool {
  definition: ToolDefinition;
  /** It rejects with a `SkillError` whose message is written for the model. */
  run(inputs: object | undefined, options: CallOptions): Promise<Answer>;
}

export type RunSkill = (tool: SkillTool, inputs: object | undefined, options: CallOptions) => Promise<CallAnswer>;

/** Without `handles`, a call waits until its skill ends. */
export function runnerWith(handles: { start: RunSkill } | undefined): RunSkill {
  return async (tool, inputs, options) =>
    handles ? handles.start(tool, inputs, options) : { tool, result: await tool.invoke(inputs, options) };
}

export function modelToolOf(tool: SkillTool, runSkill: RunSkill): ModelTool {
  return { definition: tool.definition, run: (inputs, options) => runSkill(tool, inputs, options) };
}
