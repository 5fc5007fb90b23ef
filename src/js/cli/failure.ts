// Reports a failed command, and sets its exit code.
import { type Diagnostic, SkillError } from "../load-inline.js";
import { printProblems } from "./problems.js";
import { stderr, stdout, printable, toJson } from "./terminal.js";

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** A wrong command line, or a file that cannot be read. */
export class UsageError extends Error {}

/** The library's messages name its own options, so these hints name the matching flag or variable. */
const FLAG_HINTS: [RegExp, string][] = [
  [/credentials\.origins/, "Secrets go only to the origin that you typed. Add another with --origin."],
  [/Pass credentials|None were given/, "Set SKILL_SHARING_API_KEY for a key, or SKILL_SHARING_TOKEN for a token."],
  [/allowHttp/, "Here allowHttp is --allow-http."],
  [/allowLocal/, "Here allowLocal is --allow-local."],
  [/timeoutMs/, "Here timeoutMs is --timeout, in seconds."],
  [/option caller/, "Here caller is --caller."],
  [/confirmUnverified/, "Here confirmUnverified is --allow-unverified."],
];

/** Advice that shows the library's `credentials` as code, which is of no use on a command line. */
const CREDENTIALS_AS_CODE = /( Pass|, so pass) credentials: \{.*?\.(?=\s|$)/;

/** Returns the message without that advice, and the hints that go with it. */
export function inCommandTerms({ message }: SkillError): { message: string; hints: string[] } {
  return {
    message: message.replace(CREDENTIALS_AS_CODE, (_, start) => (start === " Pass" ? "" : ".")),
    hints: FLAG_HINTS.filter(([words]) => words.test(message)).map(([, hint]) => hint),
  };
}

export function errorAsJson(error: Error): object {
  if (!(error instanceof SkillError)) return { code: "USAGE_ERROR", message: error.message };
  const { code, reason, message, mayHaveRun, status, url, details, retry, execution } = error;
  return { code, reason, message, mayHaveRun, status, url, details, retry, execution };
}

export function printError(error: Error): void {
  const { message, hints } =
    error instanceof SkillError ? inCommandTerms(error) : { message: error.message, hints: [] };
  stderr.line(`${stderr.colors.red("error:")} ${printable(message.trimEnd())}`);
  if (!(error instanceof SkillError)) return;
  const hasDiagnostics = ["invalid-document", "invalid-inputs"].includes(error.reason) && Array.isArray(error.details);
  if (hasDiagnostics) printProblems(stderr, (error.details as Diagnostic[]).slice(1));
  else if (error.details !== undefined) stderr.line(`  details: ${toJson(error.details, 0).slice(0, 2000)}`);
  for (const hint of hints) stderr.line(`  hint: ${hint}`);
  if (error.execution && !["completed", "failed", "timeout"].includes(error.execution.status)) {
    stderr.line("It may still be running. To resume, save the next line and pass that file to: skill-sharing wait");
    stderr.line(toJson(error.execution, 0));
  }
}

/** For what a provider throws or reports, which may be any value. */
export function printAnyError(thrown: unknown): void {
  printError(thrown instanceof Error ? thrown : new Error(String(thrown)));
  const { cause } = Object(thrown);
  if (cause instanceof Error) stderr.line(`  cause: ${printable(cause.message)}`);
}

/** Reports a `SkillError` or a `UsageError`. Any other error is a bug, and is rethrown so that its stack is shown. */
export function fail(error: unknown, isJson: boolean): void {
  if (!(error instanceof SkillError || error instanceof UsageError)) throw error;
  process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  if (isJson) stdout.line(toJson({ error: errorAsJson(error) }));
  else printError(error);
}
