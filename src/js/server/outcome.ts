// What a skill gave or threw, in the form that `src/wasm/server/host.rs` reads.
import type { ExecutionError } from "../documents.js";
import { culpritOf, isOutOfStack, stringify } from "../values.js";
import { OutcomeKind } from "../wasm/server.js";

export interface Outcome {
  kind: OutcomeKind;
  text?: string;
}

export const CRASH: Outcome = { kind: OutcomeKind.Crash };

function jsonOutcome(kind: OutcomeKind, value: unknown): Outcome {
  try {
    return { kind, text: stringify(value) };
  } catch (error) {
    return { kind: OutcomeKind.Unwritable, text: isOutOfStack(error) ? "endless nesting" : culpritOf(error) };
  }
}

export function outputOutcome(output: unknown): Outcome {
  return output === undefined ? { kind: OutcomeKind.Output } : jsonOutcome(OutcomeKind.Output, output);
}

/** Only the protocol's members go out, and only in the protocol's types. */
export function errorOutcome({ code, message, details, retry }: Partial<ExecutionError>): Outcome {
  const { suggested_delay_ms, max_attempts } = retry ?? {};
  const hasRetry = Number.isFinite(suggested_delay_ms) && Number.isFinite(max_attempts);
  return jsonOutcome(OutcomeKind.Error, {
    code: typeof code === "string" ? code : "EXECUTION_FAILED",
    message: typeof message === "string" ? message : "The skill failed.",
    details,
    retry: hasRetry ? { suggested_delay_ms, max_attempts } : undefined,
  });
}
