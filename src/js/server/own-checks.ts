// The checks that a skill may bring with it, as one from `defineSkill` does.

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
