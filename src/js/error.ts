import type { ErrorEnvelope, RetryHint } from "./documents.js";
import type { Execution } from "./types.js";
import type { ThrownError } from "./wasm/core.js";

/** The protocol's codes, and one of ours. */
export type ErrorCode = ErrorEnvelope["error"]["code"] | "EXECUTION_FAILED";

export type ErrorReason =
  | "invalid-document"
  | "invalid-inputs"
  | "not-json"
  | "html-page"
  | "too-large"
  | "too-deep"
  | "out-of-memory"
  | "invalid-response"
  | "unsupported"
  | "http"
  | "missing-credentials"
  | "token-refused"
  | "blocked-url"
  | "untrusted"
  | "deadline"
  | "provider"
  | "cancelled"
  | "not-listed"
  | "network"
  | "outcome-unknown"
  | "redirected"
  | "document";

/** Why a call failed. It never holds a secret. */
export class SkillError extends Error {
  override name = "SkillError";
  readonly code: ErrorCode;
  readonly reason: ErrorReason = "provider";
  /** It is false only if the call certainly did not start the skill, so that calling again cannot run it twice. */
  readonly mayHaveRun: boolean = false;
  /** The HTTP status of the reply at fault. */
  declare readonly status?: number;
  declare readonly url?: string;
  /** The wait that the reply's `Retry-After` header asked for. */
  declare readonly retryAfterMs?: number;
  /** Diagnostics, or what the provider had to say. */
  declare readonly details?: unknown;
  /** The provider's advice on trying again. */
  declare readonly retry?: RetryHint;
  /** Set once the provider has accepted the call. Pass it to `waitFor`, `getStatus` or `cancel`. */
  declare readonly execution?: Execution;

  constructor(
    code: ErrorCode,
    message: string,
    options: { details?: unknown; retry?: RetryHint; cause?: unknown } = {},
  ) {
    super(message, options.cause === undefined ? {} : { cause: options.cause });
    this.code = code;
    if (options.details !== undefined) this.details = options.details;
    if (options.retry !== undefined) this.retry = options.retry;
  }

  /** The protocol's error envelope. */
  toJSON(): { error: { code: ErrorCode; message: string; details?: unknown; retry?: RetryHint } } {
    const { code, message, details, retry } = this;
    return { error: { code, message, ...(details !== undefined && { details }), ...(retry && { retry }) } };
  }
}

/** Turns an error that the core has thrown into a `SkillError` or a `TypeError`. Anything else is returned as it is. */
export function fromCore(thrown: unknown): unknown {
  const { skillError, cause }: Partial<ThrownError> = Object(thrown);
  if (!skillError) return thrown;
  const { code, message, details, retry, execution, isMisuse, ...plainMembers } = skillError;
  if (isMisuse) return new TypeError(message);
  return Object.assign(
    new SkillError(code, message, { cause }),
    plainMembers,
    details && { details: JSON.parse(details) },
    retry && { retry: JSON.parse(retry) },
    execution && { execution: JSON.parse(execution) },
  );
}

export function inCore<T>(run: () => T): T {
  try {
    return run();
  } catch (thrown) {
    throw fromCore(thrown);
  }
}
