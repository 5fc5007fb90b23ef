// `skill-sharing validate`
import { download, review } from "../audit.js";
import { SkillError } from "../load-inline.js";
import { originOf } from "../wasm/core.js";
import { excerptOf } from "./excerpt.js";
import { EXIT, UsageError, errorAsJson, printError } from "./failure.js";
import { DOCUMENT_BYTES, readBytes } from "./files.js";
import { expand } from "./globs.js";
import { type NetworkFlags, optionsFor } from "./network.js";
import { printAnnotation, printProblem, problemsOf, countProblems } from "./problems.js";
import { warnOfSharedSecrets } from "./secrets.js";
import { stdout, printable, toJson } from "./terminal.js";

interface Flags extends NetworkFlags {
  format: "text" | "github";
  strict?: boolean;
}

const BOM = Buffer.from("\ufeff");

const isUrl = (name: string) => /^https?:\/\//i.test(name);

async function read(name: string, flags: Flags): Promise<Uint8Array> {
  const bytes = await (isUrl(name) ? download(name, optionsFor([name], flags)) : readBytes(name, DOCUMENT_BYTES));
  // The byte order mark is dropped, because an editor does not count it as a column.
  return BOM.equals(bytes.subarray(0, BOM.length)) ? bytes.subarray(BOM.length) : bytes;
}

/** Returns its exit code, and its entry for `--json`. */
async function validateOne(name: string, flags: Flags): Promise<[number, object]> {
  const file = name.replace(/^(https?:\/\/)[^/]*@/i, "$1");
  let bytes: Uint8Array;
  try {
    bytes = await read(name, flags);
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof SkillError)) throw error;
    if (flags.format === "github")
      printAnnotation(file, { severity: "error", code: "unreadable", message: error.message });
    else if (!flags.json) printError(error);
    return [EXIT.usage, { file, valid: false, errors: [], warnings: [], error: errorAsJson(error) }];
  }

  const { kind, validation } = await review(bytes);
  const fails = !validation.valid || (flags.strict && validation.warnings.length > 0);
  if (!flags.json) {
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    const place = file === "-" ? "<stdin>" : file;
    const problems = problemsOf(validation).toSorted((a, b) => (a.location?.offset ?? 0) - (b.location?.offset ?? 0));
    for (const problem of problems) {
      if (flags.format === "github") printAnnotation(place, problem);
      else printProblem(place, problem, excerptOf(text, problem));
    }
    const verdict = validation.valid ? `valid ${kind}` : kind ? `invalid ${kind}` : "not JSON that can be read";
    const summary = [
      verdict,
      kind && `edition ${validation.edition}`,
      problems.length > 0 && countProblems(validation),
    ];
    stdout.line(
      `${fails ? stdout.colors.red("✗") : stdout.colors.green("✓")} ${printable(place)}: ${summary.filter(Boolean).join(", ")}`,
    );
  }
  return [fails ? EXIT.failed : 0, { file, kind, ...validation }];
}

export async function validate(names: string[], flags: Flags): Promise<void> {
  if (names.filter((name) => name === "-").length > 1) throw new UsageError("Standard input can be read only once.");
  // A malformed URL is reported in its turn, as a file that cannot be read.
  warnOfSharedSecrets([...new Set(names.filter(isUrl).flatMap((url) => originOf(url) ?? []))]);
  const expanded = await Promise.all(names.map((name) => (isUrl(name) ? [name] : expand(name))));
  const files: object[] = [];
  const codes = new Set<number>();
  for (const name of expanded.flat()) {
    const [code, entry] = await validateOne(name, flags);
    codes.add(code);
    if (flags.json) files.push(entry);
  }
  process.exitCode = Math.max(...codes);
  if (flags.json) stdout.line(toJson({ ok: process.exitCode === 0, files }));
}
