// A failed call, in words for a model: what happened, and whether to call again.
import { SkillError } from "../error.js";
import type { Diagnostic } from "../types.js";

const LISTED_PROBLEMS = 20;
const MAY_HAVE_RUN = "It may have run, or be running still, so do not call it again without asking the user.";
const ASK_THE_USER = "Calling again will not help. Tell the user.";

/** `mayHaveArrived` says whether the call's own request was ever sent. */
function adviceFor(error: SkillError, mayHaveArrived: boolean): string {
  const { code, reason, message, execution } = error;
  if (reason === "invalid-inputs") {
    const problems = (error.details as Diagnostic[]).slice(0, LISTED_PROBLEMS);
    const lines = problems.map((problem) => `- ${problem.message} ${problem.hint ?? ""}`.trimEnd());
    return ["The arguments are not valid, so nothing ran. Correct them, and call again.", ...lines].join("\n");
  }
  if (code === "EXECUTION_FAILED")
    return `${message} Change the arguments if they are the cause, or else tell the user.`;
  if (reason === "deadline" && mayHaveArrived) return `The skill did not finish in time. ${MAY_HAVE_RUN}`;
  const isRefused = error.status !== undefined && (error.status === 503 || (error.status >= 400 && error.status < 500));
  const didNotRun = !mayHaveArrived || reason === "network" || (isRefused && error.status !== 408);
  if (execution || !didNotRun) return `${message} ${MAY_HAVE_RUN}`;
  if (code === "AUTH_REQUIRED" || code === "PERMISSION_DENIED") {
    return `${message} ${ASK_THE_USER} Only they can grant access; never put a secret in the arguments.`;
  }
  if (code === "VALIDATION_ERROR" && reason === "http") return `${message} Correct the arguments, and call again.`;
  const isTemporary = code === "ENDPOINT_UNREACHABLE" || code === "INVOCATION_TIMEOUT";
  return `${message} ${isTemporary ? "You may call again later." : ASK_THE_USER}`;
}

/** Returns a copy of the error whose message is written for a model. */
export function explainToModel(error: SkillError, mayHaveArrived: boolean): SkillError {
  return Object.assign(new SkillError(error.code, adviceFor(error, mayHaveArrived), { cause: error }), error);
}
