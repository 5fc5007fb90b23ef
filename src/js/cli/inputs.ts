// A call's inputs, from `--input` and `--inputs`.
import { documentArgument } from "../arguments.js";
import type { SkillDescriptor } from "../load-inline.js";
import { findRoundedInteger } from "../wasm/core.js";
import { UsageError } from "./failure.js";
import { DOCUMENT_BYTES, parseObject, readBytes } from "./files.js";

export interface InputFlags {
  input?: string[];
  inputs?: string;
}

/** Inputs pass through JavaScript values, which cannot hold every integer. */
function refuseRounding(source: string, json: string | Uint8Array): void {
  const pointer = findRoundedInteger(documentArgument(json));
  if (pointer === undefined) return;
  const place = pointer ? `${source}, at ${pointer},` : source;
  throw new UsageError(`${place} has an integer that would be rounded. Send it as a string, if the skill takes one.`);
}

async function readInputsFile(file: string): Promise<object> {
  const bytes = await readBytes(file, DOCUMENT_BYTES);
  refuseRounding(file, bytes);
  return parseObject(file, bytes, DOCUMENT_BYTES);
}

/** Text that is not JSON stays a string, so that the library reports which type it expected. */
function parseInput(name: string, text: string, type: string | undefined): unknown {
  if (type === undefined || type === "string") return text;
  refuseRounding(`--input ${name}`, text);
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
  const fromFile = flags.inputs === undefined ? {} : await readInputsFile(flags.inputs);
  return ({ inputs }) => {
    const typeOf = (name: string) => inputs.find((input) => input.name === name)?.type;
    const members = Array.from(written, ([name, text]) => [name, parseInput(name, text, typeOf(name))]);
    return { ...fromFile, ...Object.fromEntries(members) };
  };
}
