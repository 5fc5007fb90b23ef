import { SkillError } from "../error.js";
import type { Diagnostic } from "../types.js";

/** The answer to a request that cannot be handed on as it was sent, in the protocol's error envelope. */
export function refusal(status: number, message: string, details?: Diagnostic[]): Response {
  const error = new SkillError(status === 500 ? "ENDPOINT_UNREACHABLE" : "VALIDATION_ERROR", message, { details });
  return Response.json(error, { status, headers: { "cache-control": "no-store" } });
}
