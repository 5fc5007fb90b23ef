// From what is typed in a skill's form to its inputs.
import type { Parameter } from "skill-sharing";

export type Control = "choice" | "switch" | "number" | "text" | "json";

/** What a control holds: its text, a choice's position, or "true" or "false". `null` is an invalid number. */
export type Entry = string | null;

export function choicesOf({ schema }: Parameter): unknown[] | undefined {
  const choices = schema?.["enum"];
  return Array.isArray(choices) && choices.length > 0 ? choices : undefined;
}

export function controlOf(input: Parameter): Control {
  if (choicesOf(input)) return "choice";
  const controls: Partial<Record<Parameter["type"], Control>> = {
    boolean: "switch",
    number: "number",
    integer: "number",
    string: "text",
  };
  return controls[input.type] ?? "json";
}

/** An empty field is left out, so that its default applies. Only a required string or switch has an empty value. */
function read(input: Parameter, entry: Entry): { value?: unknown; problem?: string } {
  const control = controlOf(input);
  if (entry === null) return { problem: "This is not a number." };
  if (control === "text") return entry || input.required ? { value: entry } : {};
  if (control === "switch")
    return entry || input.required ? { value: entry ? entry === "true" : input.default === true } : {};
  if (!entry.trim()) return {};
  if (control === "choice") return { value: choicesOf(input)?.[Number(entry)] };
  if (control === "number") {
    const isRounded = /^-?\d+$/.test(entry) && !Number.isSafeInteger(Number(entry));
    return isRounded ? { problem: "This has too many digits to be sent exactly." } : { value: Number(entry) };
  }
  try {
    return { value: JSON.parse(entry) };
  } catch (error) {
    return { problem: `This is not JSON. ${(error as Error).message}` };
  }
}

/** Also gives, by name, what is wrong with each entry that could not become a value. */
export function inputsOf(parameters: Parameter[], entries: ReadonlyMap<string, Entry>) {
  const values = new Map<string, unknown>();
  const problems = new Map<string, string[]>();
  for (const input of parameters) {
    const entry = entries.get(input.name);
    const { value, problem } = read(input, entry === undefined ? "" : entry);
    if (problem) problems.set(input.name, [problem]);
    if (value !== undefined) values.set(input.name, value);
  }
  return { inputs: Object.fromEntries(values), problems };
}
