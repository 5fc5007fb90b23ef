// A call's inputs, from `--input` and `--inputs`.
import type { SkillDescriptor } from "../load-inline.js";
import { UsageError } from "./failure.js";
import { DOCUMENT_BYTES, readObject } from "./files.js";

export interface InputFlags {
  input?: string[];
  inputs?: string;
}

/** Text that is not JSON stays a string, so that the library reports which type it expected. */
function parseInput(name: string, text: string, type: string | undefined): unknown {
  if (type === undefined || type === "string") return text;
  if (/^\s*-?\d+\s*$/.test(text) && BigInt(text) !== BigInt(Math.min(Math.max(Number(text), -1e308), 1e308))) {
    throw new UsageError(`--input ${name} is a number that would be rounded on its way.`);
  }
  try {
    return JSON.parse(type === "boolean" ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}

/** Checks the flags before any request is made. Returns a function that types the inputs by a descriptor. */
export async function readInputs(flags: InputFlags): Promise<(descriptor: SkillDescriptor) => object> {
  const written = new Map<string, string>();
  for (const pair of flags.input ?? []) {
    const name = pair.slice(0, Math.max(0, pair.indexOf("=")));
    if (!name) throw new UsageError("Each --input must be name=value, such as --input text=Hello.");
    if (written.has(name)) throw new UsageError(`--input ${name} is given twice. Write a list as JSON, such as [1,2].`);
    written.set(name, pair.slice(name.length + 1));
  }
  const fromFile = flags.inputs === undefined ? {} : await readObject(flags.inputs, DOCUMENT_BYTES);
  return ({ inputs }) => {
    const typeOf = (name: string) => inputs.find((input) => input.name === name)?.type;
    const members = Array.from(written, ([name, text]) => [name, parseInput(name, text, typeOf(name))]);
    return { ...fromFile, ...Object.fromEntries(members) };
  };
}
