// Prints diagnostics as text, or as GitHub annotations.
import type { Diagnostic, Discovery, Trust } from "../load-inline.js";
import type { Excerpt } from "./excerpt.js";
import { type Writer, stderr, clipped, counted, stdout, printable } from "./terminal.js";

export type Problem<D = Diagnostic> = D & { severity: "error" | "warning" };

export function problemsOf<D extends Diagnostic>({ errors, warnings }: { errors: D[]; warnings: D[] }): Problem<D>[] {
  const marked = (list: D[], severity: Problem["severity"]) => list.map((one) => ({ ...one, severity }));
  return [...marked(errors, "error"), ...marked(warnings, "warning")];
}

export function countProblems(found: { errors: unknown[]; warnings: unknown[]; truncated?: true }): string {
  const counts = `${counted(found.errors.length, "error")}, ${counted(found.warnings.length, "warning")}`;
  return found.truncated ? `${counts}, and more that are not listed` : counts;
}

/** Prints an indented list, without line numbers. */
export function printProblems(writer: Writer, problems: Diagnostic[]): void {
  for (const { message, hint = "" } of problems) writer.line(`  ${printable(`${message} ${hint}`.trimEnd())}`);
}

export function printWarning(message: string): void {
  stderr.line(`${stderr.colors.yellow("warning:")} ${printable(message)}`);
}

export function printWarnings(warnings: Diagnostic[]): void {
  if (warnings.length > 0) stderr.line(stderr.colors.yellow(`${counted(warnings.length, "warning")}:`));
  printProblems(stderr, warnings);
}

export function printRejected(writer: Writer, { rejected }: Pick<Discovery, "rejected">): void {
  for (const { id = "(no id)", errors } of rejected) {
    writer.line(`${writer.colors.red("rejected:")} ${printable(clipped(id, 300))}`);
    printProblems(writer, errors);
  }
}

export function printSkipped(what: string, reason: string): void {
  stderr.line(printable(`skipped: ${clipped(what, 300)}: ${reason}`));
}

export function describeTrust({ status, kid, reason, message }: Trust): string {
  return printable(
    status === "verified" ? `verified, by the key ${kid}` : reason ? `${status} (${reason}): ${message}` : status,
  );
}

export function printProblem(place: string, problem: Problem, excerpt?: Excerpt): void {
  const { severity, code, message, hint, location } = problem;
  const { bold, dim, red, yellow } = stdout.colors;
  const where = location ? `:${location.line}:${location.column}` : "";
  const color = severity === "error" ? red : yellow;
  stdout.line(`${bold(printable(place) + where)}: ${color(severity)}: ${printable(message)} ${dim(`[${code}]`)}`);
  if (excerpt && location) {
    stdout.line(`${dim(`  ${location.line} |`)} ${excerpt.line}`);
    stdout.line(`${dim(`  ${" ".repeat(String(location.line).length)} |`)} ${color(excerpt.carets)}`);
  }
  if (hint) stdout.line(`  hint: ${printable(hint)}`);
}

/** A workflow command, in which GitHub gives a meaning to "%", and in a property to ":" and "," too. */
export function printAnnotation(
  file: string,
  problem: Pick<Problem, "severity" | "code" | "message"> & Partial<Problem>,
) {
  const { severity, code, message, hint = "", location } = problem;
  const properties = Object.entries({ file, line: location?.line, col: location?.column, title: code })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`);
  stdout.line(
    `::${severity} ${properties.join(",")}::${printable(`${message} ${hint}`.trimEnd()).replaceAll("%", "%25")}`,
  );
}
