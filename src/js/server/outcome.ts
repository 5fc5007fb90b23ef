// What a skill gave or threw, in the form that `src/wasm/server/host.rs` reads.
import type { ExecutionError } from "../documents.js";
import { SkillError } from "../error.js";
import type { Diagnostic } from "../types.js";
import { culpritOf, isOutOfStack, stringify } from "../values.js";
import { OutcomeKind } from "../wasm/provider.js";

export interface Outcome {
  kind: OutcomeKind;
  text?: string;
  /** A file's bytes. They are left out if there are too many. */
  bytes?: Uint8Array | undefined;
}

const CRASH: Outcome = { kind: OutcomeKind.Crash };
export const ABANDONED: Outcome = { kind: OutcomeKind.Abandoned };
export const UNWANTED: Outcome = { kind: OutcomeKind.Unwanted };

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

/** `notifyOperator` is called if the caller is not told everything. */
export function thrownOutcome(error: unknown, notifyOperator: () => void): Outcome {
  if (error instanceof SkillError && isMeantForTheCaller(error)) return errorOutcome(error);
  notifyOperator();
  if (!(error instanceof SkillError)) return CRASH;
  // The library's own errors name the servers behind this one, and quote their replies.
  const details = inputDiagnostics(error);
  const message = details
    ? "A call that this skill makes was refused for its inputs. See details."
    : "A call that this skill makes has failed. Its provider has the details.";
  const { code, retryAfterMs } = error;
  // The protocol's advice needs a count as well, and a header asks for one more attempt.
  const retry = error.retry ?? (retryAfterMs ? { suggested_delay_ms: retryAfterMs, max_attempts: 2 } : undefined);
  return errorOutcome({ code, message, details, ...(retry && { retry }) });
}

/** One that the operator made with `new` has the default reason, and is about no request. */
export function isMeantForTheCaller({ reason, url, execution }: SkillError): boolean {
  return reason === "provider" && url === undefined && execution === undefined;
}

/** The inputs of the inner call were refused by our own check, or by its provider with a 400. */
function inputDiagnostics({ reason, status, url, details }: SkillError): Partial<Diagnostic>[] | undefined {
  if (!Array.isArray(details) || (reason !== "invalid-inputs" && !(reason === "http" && status === 400))) return;
  const innerHost = url && new URL(url).hostname;
  const diagnostics = (details as Diagnostic[])
    .filter((diagnostic) => typeof diagnostic?.path === "string")
    .map(({ code, path, message, expected, actual, hint }) => ({
      code,
      path,
      message,
      expected,
      actual,
      ...(hint && { hint }),
    }))
    .filter((diagnostic) => !innerHost || !JSON.stringify(diagnostic).includes(innerHost));
  return diagnostics.length > 0 ? diagnostics : undefined;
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
