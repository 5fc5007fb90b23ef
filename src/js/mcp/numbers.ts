// Refuses the numbers in an MCP call that may have lost digits. The arguments have been parsed by the time we see them.
import type { InputSchema } from "../types.js";
import { explainToModel, invalidArgument } from "../tools/advice.js";
import { significantDigits } from "../tools/digits.js";
import { type Schema, isObject } from "../tools/keywords.js";
import { References, ROOT_SCOPE } from "../tools/references.js";

/** Any decimal of up to this many digits prints as it was written. */
const DIGITS_OF_A_DOUBLE = 15;

/** `root` is a tool's schema, in which every reference is a JSON Pointer. */
export function refuseLostDigits(inputs: object, root: InputSchema): void {
  const [name] = Object.entries(inputs).find(([key, value]) => mayHaveLostDigits({ [key]: value }, root)) ?? [];
  if (name === undefined) return;
  const problem = {
    code: "unsafe-integer",
    path: "",
    message: `The input ${JSON.stringify(name.slice(0, 200))} holds an integer too large for MCP to carry exactly.`,
    hint: "Send its digits as a string. If the skill takes no string there, tell the user, and do not round it.",
  };
  throw explainToModel(invalidArgument(problem));
}

const isUnsafeInteger = (value: unknown) => Number.isInteger(value) && !Number.isSafeInteger(value);
const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

/** It does not recurse, because nothing has limited the depth yet. */
function mayHaveLostDigits(inputs: object, root: InputSchema): boolean {
  const references = new References(root);
  const places: [value: unknown, schemas: unknown[]][] = [[inputs, [root]]];
  for (const [value, direct] of places) {
    const schemas = withBranches(direct, references);
    if (!isContainer(value)) {
      if (!isShortQuantity(value, schemas)) return true;
      continue;
    }
    for (const [key, member] of Object.entries(value)) {
      if (!isContainer(member) && !isUnsafeInteger(member)) continue;
      places.push([member, schemas.map((schema) => schemaOfMember(schema, key, Array.isArray(value)))]);
    }
  }
  return false;
}

/** A long id can round to few digits by chance, so few digits are trusted only where the skill asks for a `number`. */
function isShortQuantity(value: unknown, schemas: Schema[]): boolean {
  const types = schemas.flatMap(({ type }) => type);
  const isShort = significantDigits(String(value)).length <= DIGITS_OF_A_DOUBLE;
  return isShort && types.includes("number") && !types.includes("integer");
}

/** Adds the schemas that these refer to or combine. */
function withBranches(direct: unknown[], references: References): Schema[] {
  const schemas = new Set(direct.filter(isObject));
  for (const { $ref, allOf, anyOf, oneOf } of schemas) {
    const target = $ref && references.resolve($ref, ROOT_SCOPE).schema;
    for (const branch of [target, allOf, anyOf, oneOf].flat()) if (isObject(branch)) schemas.add(branch);
  }
  return [...schemas];
}

function schemaOfMember(schema: Schema, key: string, isItem: boolean): unknown {
  const [named, others] = isItem
    ? [schema.prefixItems, schema.items]
    : [schema.properties, schema.additionalProperties];
  return isContainer(named) && Object.hasOwn(named, key) ? (named as Schema)[key] : others;
}
