// Tells a descriptor from an index, and finds what is wrong with it.
import { type Diagnostic, type Validation, checkSchemas, validateDescriptor, validateIndex } from "skill-sharing";

export type Problem = Diagnostic & { severity: "error" | "warning" };

export interface Verdict {
  text: string;
  /** This is `undefined` if the text is not JSON. */
  kind: "descriptor" | "index" | undefined;
  isValid: boolean;
  isTruncated: boolean;
  problems: Problem[];
}

function problemsOf({ errors, warnings }: Validation): Problem[] {
  const marked = (list: Diagnostic[], severity: Problem["severity"]) => list.map((one) => ({ ...one, severity }));
  return [...marked(errors, "error"), ...marked(warnings, "warning")];
}

export function check(text: string): Verdict {
  const asDescriptor = validateDescriptor(text);
  const isIndex = asDescriptor.errors.some(({ code, actual }) => code === "wrong-document" && actual === "index");
  const validation = isIndex ? validateIndex(text) : asDescriptor;
  const kind = isIndex ? "index" : validation.edition ? "descriptor" : undefined;
  const isTruncated = Boolean(validation.truncated);
  return { text, kind, isValid: validation.valid, isTruncated, problems: problemsOf(validation) };
}

/** Also compiles a valid descriptor's schemas, which may have to load the engine. It rejects if that fails. */
export async function checkEmbeddedSchemas(verdict: Verdict): Promise<Verdict> {
  if (verdict.kind !== "descriptor" || !verdict.isValid) return verdict;
  const validation = await checkSchemas(verdict.text);
  const found = problemsOf(validation);
  if (found.some(({ code }) => code === "schema-skipped")) throw new Error("The schema engine did not load.");
  const others = verdict.problems.filter(({ path }) => !found.some((problem) => problem.path === path));
  const isTruncated = verdict.isTruncated || Boolean(validation.truncated);
  return { ...verdict, isValid: validation.valid, isTruncated, problems: [...found, ...others] };
}
