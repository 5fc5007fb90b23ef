// The types of `toTools`.
import type { ClientOptions } from "../client.js";
import type { SkillError } from "../error.js";
import type { InputSchema, SkillEntry } from "../types.js";

/** What a model is told of a tool. */
export interface ToolDefinition {
  /** Stable and unique, of at most 64 letters, digits, hyphens and underscores. */
  name: string;
  title: string;
  description: string;
  /** In a form that model APIs accept, so a property may have another name than the skill's input. */
  inputSchema: InputSchema;
}

export interface ExecuteOptions {
  /** Once it is aborted, the call rejects with its reason. That ends the waiting, and not the work. */
  signal?: AbortSignal | undefined;
  /** Another name for `signal`, as the AI SDK spells it. */
  abortSignal?: AbortSignal | undefined;
  /** Lets a call be repeated after it may have run. Safe only if the provider honours `Idempotency-Key`. */
  idempotencyKey?: string | undefined;
}

export interface Tool extends ToolDefinition {
  /** The id of the tool's skill. `search_skills`, `call_skill` and `check_execution` have none. */
  skillId?: string;
  /** The descriptor's `output.schema`, if it has one. */
  outputSchema?: Record<string, unknown>;
  /** Set in the dialect `openai-strict`. Pass it on to the API. */
  strict?: true;
  /**
   * Returns the skill's output, in which an integer that JavaScript would round is a string of its digits. With
   * `waitMs` it may return a `Pending` instead. It rejects with a `SkillError` whose message is written for the model.
   */
  execute(this: void, inputs?: object, options?: ExecuteOptions): Promise<unknown>;
}

/** The answer of a call that has outlasted `waitMs`. */
export interface Pending {
  pending: true;
  /** What `check_execution` takes. Only the tools of the same `toTools` call know it. */
  handle: string;
}

/** One of the skills that `search_skills` returns. `call_skill` takes its name. */
export type FoundSkill = Pick<ToolDefinition, "name" | "description" | "inputSchema">;

export interface ToolOptions extends ClientOptions {
  /** Gives the tools `search_skills` and `call_skill`, instead of one for each skill. */
  search?: boolean | undefined;
  /** How long a call waits before it returns a `Pending`. It adds the tool `check_execution`. */
  waitMs?: number | undefined;
  /** `"openai-strict"` writes schemas for OpenAI's `strict: true`. */
  dialect?: "openai-strict" | undefined;
  /** The longest name of a tool, from 20. No name is longer than 64. */
  maxNameLength?: number | undefined;
  /** Is called for each skill that cannot become a tool. The default calls `console.warn`. */
  onSkip?: ((error: SkillError, entry: SkillEntry) => void) | undefined;
}
