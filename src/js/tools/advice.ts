// A failed call, in words for a model: what happened, and whether to call again.
import { SkillError } from "../error.js";
import type { Diagnostic } from "../types.js";

const LISTED_PROBLEMS = 20;
const LONGEST_DETAILS = 4000;
const MAY_HAVE_RUN = "It may have run, or be running still, so do not call it again without asking the user.";
const DID_NOT_RUN = "The skill did not run.";
const ASK_THE_USER = "Calling again will not help. Tell the user.";

/** The core hides the secrets that it knows. It does not know those of the provider, or of the caller's own `fetch`. */
const SECRET_NAME = /(authorization|cookie|credential|passw(or)?d|secret|token|(api|access|private|secret).?key)s?$/i;

/** Real names, each with the alias that the model knows it by. */
type AliasPairs = [string, string][];

/** Returns a copy of the error whose message is written for a model. */
export function explainToModel(error: SkillError, aliases: AliasPairs = []): SkillError {
  const lines = error.reason === "invalid-inputs" ? listProblems(error) : [adviceFor(error), ...detailsOf(error)];
  const text = lines.join("\n");
  // A message names a property in quotes, or as a part of a path.
  const notes = aliases
    .filter(([name]) => text.includes(JSON.stringify(name)) || text.includes(`/${name}`))
    .slice(0, LISTED_PROBLEMS)
    .map(([name, alias]) => `In this tool's arguments, ${JSON.stringify(name)} is written "${alias}".`);
  return reworded(error, [text, ...notes].join("\n"));
}

/** Returns a copy of the error with another message. */
export function reworded(error: SkillError, message: string): SkillError {
  return Object.assign(new SkillError(error.code, message, { cause: error }), error);
}

/** The error for arguments that are refused before the call is made. */
export function invalidArgument(problem: Diagnostic): SkillError {
  const error = new SkillError("VALIDATION_ERROR", problem.message, { details: [problem] });
  return Object.assign(error, { reason: "invalid-inputs" });
}

function listProblems({ details }: SkillError): string[] {
  const problems = (details as Diagnostic[]).slice(0, LISTED_PROBLEMS);
  const lines = problems.map((problem) => `- ${problem.message} ${problem.hint ?? ""}`.trimEnd());
  return ["The arguments are not valid, so nothing ran. Correct them, and call again.", ...lines];
}

function adviceFor(error: SkillError): string {
  const { code, reason, mayHaveRun } = error;
  // The model cannot look at the error's members, so it is given the details instead of this pointer to them.
  const message = error.message.replace(/ See details\.$/, "");
  if (code === "EXECUTION_FAILED")
    return `${message} Change the arguments if they are the cause, or else tell the user.`;
  if (mayHaveRun) return `${reason === "deadline" ? "The skill did not finish in time." : message} ${MAY_HAVE_RUN}`;
  return `${message} ${DID_NOT_RUN} ${nextStep(error)}`;
}

/** What to do about a call that did not run. */
function nextStep(error: SkillError): string {
  const { code, reason } = error;
  if (isAboutAccess(error)) return `${ASK_THE_USER} Only they can grant access; never put a secret in the arguments.`;
  if (code === "VALIDATION_ERROR" && reason === "http") return "Correct the arguments, and call again.";
  return code === "ENDPOINT_UNREACHABLE" || code === "INVOCATION_TIMEOUT" ? "You may call again later." : ASK_THE_USER;
}

const isAboutAccess = ({ code }: SkillError) => code === "AUTH_REQUIRED" || code === "PERMISSION_DENIED";

/** Returns a line with what the provider had to say, if that may help the model. */
function detailsOf(error: SkillError): string[] {
  // A refusal of credentials is where servers echo them, and the model can do nothing about it.
  if (error.details === undefined || isAboutAccess(error)) return [];
  const text = JSON.stringify(error.details, (name, value) => {
    if (SECRET_NAME.test(name) && typeof value !== "number" && typeof value !== "boolean") return "[redacted]";
    // Its last digits may have been lost when it was parsed, so the model must not take it for an id.
    return Number.isInteger(value) && !Number.isSafeInteger(value) ? `about ${value.toExponential(3)}` : value;
  });
  return [`Details: ${text.length > LONGEST_DETAILS ? `${text.slice(0, LONGEST_DETAILS)}… (cut)` : text}`];
}
