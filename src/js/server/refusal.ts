// What the operator's `beforeRun` answered, in the form that `src/server/provider/admission.rs` reads.
import { SkillError } from "../error.js";
import { aFiniteNumberFrom } from "../rules.js";
import { OutcomeKind, type Refusal } from "../wasm/provider.js";
import { errorOutcome, isMeantForTheCaller } from "./outcome.js";

/** It rejects if `beforeRun` crashes, or seems to refuse in a way that it may not. */
export async function refusalOf(beforeRun: () => unknown): Promise<Refusal | undefined> {
  let answer: unknown;
  try {
    answer = await beforeRun();
  } catch (error) {
    const outcome = error instanceof SkillError && isMeantForTheCaller(error) ? errorOutcome(error) : undefined;
    if (outcome?.kind === OutcomeKind.Error && outcome.text) return { error: outcome.text };
    throw error;
  }
  const { retryAfterMs, retryAfter, status } = Object(answer);
  // A `Response` has such a status too. Any other value is let pass, as an arrow function may return one by chance.
  if (answer instanceof Error || (retryAfterMs === undefined && (retryAfter !== undefined || status >= 400))) {
    throw new TypeError("To refuse a call, beforeRun must return { retryAfterMs }, or throw a SkillError.");
  }
  if (retryAfterMs === undefined || retryAfterMs === null) return undefined;
  // A limiter whose window has just closed may give a time in the past.
  const waitMs = typeof retryAfterMs === "number" ? Math.max(retryAfterMs, 0) : retryAfterMs;
  aFiniteNumberFrom(0)(waitMs, "The retryAfterMs of beforeRun");
  return { retryAfterMs: waitMs };
}
