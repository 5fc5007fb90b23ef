// Discovered skills, as tools for a model.
import type { ClientOptions } from "../client.js";
import { SkillError } from "../error.js";
import { exactOutputText } from "../exact-output.js";
import { aFunction, rule } from "../rules.js";
import type { Discovery, Result, SkillEntry } from "../types.js";
import { parseKeepingDigits } from "./digits.js";
import { type Loaded, loadTools } from "./loading.js";
import type { SkillTool, ToolDefinition } from "./skill-tool.js";

export interface Tool extends ToolDefinition {
  /**
   * Returns the skill's output, in which an integer that JavaScript would round is a string of its digits.
   * It rejects with a `SkillError` whose message is written for the model.
   */
  execute(this: void, inputs?: object, options?: { signal?: AbortSignal | undefined }): Promise<unknown>;
}

export interface ToolOptions extends ClientOptions {
  /** Is called for each skill that cannot become a tool. The default calls `console.warn`. */
  onSkip?: ((error: SkillError, entry: SkillEntry) => void) | undefined;
}

const someDiscoveries = rule("what discover gave, or an array of those", (value) =>
  (value as Discovery[]).every((discovery) => Array.isArray(discovery?.skills)),
);

/** Returns a tool for each skill that could be called. It fetches the descriptors that discovery has not. */
export async function toTools(discovery: Discovery | readonly Discovery[], options?: ToolOptions): Promise<Tool[]> {
  const discoveries = [discovery].flat();
  const { onSkip, ...defaults } = options ?? {};
  someDiscoveries(discoveries, "discovery");
  aFunction(onSkip ?? warn, "options.onSkip");
  const isMixed = discoveries.length > 1 || discoveries[0]?.source === "registry";
  const inOrder: Loaded[] = [];
  await loadTools(discoveries, isMixed, defaults, (loaded) => (inOrder[loaded.position] = loaded));

  const tools = new Map<string, Tool>();
  for (const { entry, outcome } of inOrder) {
    if (outcome instanceof SkillError) (onSkip ?? warn)(outcome, entry);
    // Two discoveries may list the same skill.
    else if (!tools.has(outcome.definition.name)) tools.set(outcome.definition.name, publicTool(outcome));
  }
  return [...tools.values()];
}

function publicTool({ definition, call }: SkillTool): Tool {
  return { ...definition, execute: async (inputs, options) => outputOf(await call(inputs, options?.signal)) };
}

/** A model never sees the result's warnings, so it would take a rounded id for the real one. */
function outputOf(result: Result): unknown {
  const exactText = exactOutputText(result);
  return exactText === undefined ? result.output : parseKeepingDigits(exactText);
}

function warn({ message }: SkillError, { descriptor_url }: SkillEntry): void {
  console.warn("skill-sharing: %s gives no tool. %s", encodeURI(descriptor_url), message);
}
