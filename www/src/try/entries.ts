// From what is typed in a skill's form to its inputs.
import { visit } from "jsonc-parser";
import { type Parameter, type SkillDescriptor, validateInputs } from "skill-sharing";
import { isRoundedInteger } from "../../../src/js/tools/digits.js";

export type Control = "choice" | "switch" | "number" | "text" | "json";

export interface CheckedForm {
  inputs: object;
  /** The messages for each input that has errors, by its name. */
  problems: ReadonlyMap<string, string[]>;
  /** Whether any schema could not be applied, so that a value may be wrong all the same. */
  isPartial: boolean;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const TOO_LONG = "has too many digits to be sent exactly.";

const isUnsafe = (value: unknown) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

export function choicesOf({ schema }: Parameter): unknown[] | undefined {
  const choices = schema?.["enum"];
  // A long integer among them has been rounded already, so the visitor must type one.
  return Array.isArray(choices) && choices.length > 0 && !choices.some(isUnsafe) ? choices : undefined;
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

function readJson(entry: string): { value?: unknown; problem?: string } {
  try {
    const value = JSON.parse(entry);
    let rounded: string | undefined;
    visit(entry, {
      onLiteralValue(literal, offset, length) {
        const written = entry.slice(offset, offset + length);
        if (typeof literal === "number" && isRoundedInteger(written)) rounded ??= written;
      },
    });
    return rounded
      ? { problem: `${rounded.slice(0, 50)} ${TOO_LONG} Put it in quotes, if the skill takes that.` }
      : { value };
  } catch (error) {
    return { problem: `This is not JSON. ${(error as Error).message}` };
  }
}

/**
 * `entry` is a control's text, a choice as JSON, or "true" or "false". An empty field is left out, so that its
 * default applies. Only a required string or switch has an empty value.
 */
function read(input: Parameter, entry: string): { value?: unknown; problem?: string } {
  const control = controlOf(input);
  if (control === "text") return entry || input.required ? { value: entry } : {};
  if (control === "switch")
    return entry || input.required ? { value: entry ? entry === "true" : input.default === true } : {};
  const written = entry.trim();
  if (!written) return {};
  if (control === "choice" || control === "json") return readJson(written);
  if (!DECIMAL.test(written)) return { problem: "This is not a number. Write it as 1234.5, with no comma or space." };
  return isRoundedInteger(written) ? { problem: `This ${TOO_LONG}` } : { value: Number(written) };
}

export async function checkForm(skill: SkillDescriptor, entries: ReadonlyMap<string, string>): Promise<CheckedForm> {
  const values = new Map<string, unknown>();
  const unreadable = new Map<string, string[]>();
  for (const input of skill.inputs) {
    const { value, problem } = read(input, entries.get(input.name) ?? "");
    if (problem) unreadable.set(input.name, [problem]);
    if (value !== undefined) values.set(input.name, value);
  }

  const inputs = Object.fromEntries(values);
  const { errors, warnings } = await validateInputs(skill, inputs);
  const problems = new Map(unreadable);
  for (const { path, message, code, hint } of errors) {
    const name = (path.split("/")[1] ?? "").replaceAll("~1", "/").replaceAll("~0", "~");
    const text =
      code === "missing-input" ? "This is required." : hint?.startsWith("Did you") ? `${message} ${hint}` : message;
    if (!unreadable.has(name)) problems.set(name, [...(problems.get(name) ?? []), text]);
  }
  return { inputs, problems, isPartial: warnings.some(({ code }) => code === "schema-skipped") };
}
