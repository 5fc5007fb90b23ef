// The checks that a skill may bring with it, as one from `defineSkill` does.
import type { Skill } from "./types.js";

/** A library may find millions of issues, and quote a whole input in each. */
const MOST_ISSUES = 100;
const LONGEST_TEXT = 300;

/** It is a registered symbol, so that a skill from one copy of the package is still checked by another. */
export const OWN_CHECKS: unique symbol = Symbol.for("skill-sharing.checks");

/** What is wrong with one place in the inputs. */
export interface InputIssue {
  /** The input's name, and then the way into its value. It is empty for an issue with the inputs as a whole. */
  path: string[];
  message: string;
}

export interface OwnChecks {
  /** Takes the place of the check against the descriptor. `run` gets the `value`. */
  input?: ((inputs: Record<string, unknown>) => Promise<{ value: unknown } | { issues: InputIssue[] }>) | undefined;
  /** Returns what is sent for an output of `run` or `complete`. What it throws is treated as if `run` had thrown it. */
  output?: ((output: unknown) => Promise<unknown>) | undefined;
}

export type SkillWithChecks = Skill & { [OWN_CHECKS]?: OwnChecks };

/** Cuts issues down to what a reply can show, before they are copied into wasm. */
export function shortened(issues: InputIssue[]): InputIssue[] {
  const cut = (text: string) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
  return issues.slice(0, MOST_ISSUES).map(({ path, message }) => ({ path: path.map(cut), message: cut(message) }));
}
