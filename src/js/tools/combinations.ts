// Works out what `$ref`, `allOf`, `anyOf` and `oneOf` add up to, in a schema of the form that `toolSchema` gives.
import type { InputSchema } from "../types.js";
import { type Schema, isObject } from "./keywords.js";
import { ROOT_SCOPE, References } from "./references.js";

/** Unions multiply, so the work is counted. A step is about one schema, property or listed value. */
const STEPS = 1_000_000;
const MOST_CHOICES = 1000;
const MOST_NESTED_UNIONS = 50;
export const LONGEST_EXCERPT = 2000;

const EVERY_TYPE = ["string", "number", "boolean", "object", "array", "null"];

export class TooComplex extends Error {}

/** Its methods throw `TooComplex` when the work is more than any ordinary schema needs. */
export class Combinations {
  readonly #references: References;
  #stepsLeft = STEPS;

  constructor(root: InputSchema) {
    this.#references = new References(root);
  }

  spend(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft < 0) throw new TooComplex();
  }

  targetOf({ $ref }: Schema): unknown {
    return $ref && this.#references.resolve($ref, ROOT_SCOPE).schema;
  }

  /** Returns these schemas, and all that hold with them through `$ref` and `allOf`. */
  withParts(direct: unknown[]): Schema[] {
    const schemas = new Set(direct.map(asObject).filter(isObject));
    for (const schema of schemas) {
      const parts = [this.targetOf(schema), schema.allOf].flat();
      this.spend(parts.length + Object.keys(schema).length + ((schema.enum as unknown[] | undefined)?.length ?? 0));
      for (const part of parts.map(asObject)) if (isObject(part)) schemas.add(part);
    }
    return [...schemas];
  }

  /** Returns, for each way to choose a branch of every union, the schemas that then hold. */
  choices(schemas: Schema[]): Schema[][] {
    const choices: Schema[][] = [];
    const choose = (chosen: Schema[], settled: unknown[]) => {
      if (choices.length >= MOST_CHOICES || settled.length > MOST_NESTED_UNIONS) throw new TooComplex();
      const unions = chosen.flatMap(({ anyOf, oneOf }) => [anyOf, oneOf]).filter(Array.isArray);
      const union = unions.find((branches) => !settled.includes(branches) && !branches.every(onlyRequires));
      if (!union) choices.push(chosen);
      for (const branch of union ?? []) choose(this.withParts([...chosen, branch]), [...settled, union]);
    };
    choose(schemas, []);
    return choices;
  }

  /** Returns the start of the schemas as text for a model, or `undefined` if they name only a type. */
  excerptOf(schemas: Schema[]): string | undefined {
    const isBare = (schema: Schema) => Object.keys(schema).every((key) => /^(type|title|description)$/.test(key));
    if (schemas.every(isBare)) return undefined;
    // The place has the description, and what `$ref` and `allOf` lead to is in the list already.
    const own = schemas.map((schema) => without(schema, "description", "$ref", "allOf"));
    let text = "";
    const targets = new Set<unknown>();
    const write = (value: unknown, isMapOfNames = false): void => {
      if (typeof value !== "object" || !value) return void (text += JSON.stringify(value));
      const isList = Array.isArray(value);
      const start = (text += isList ? "[" : "{").length;
      for (const [key, member] of Object.entries(isList || isMapOfNames ? value : writtenOut(value as Schema))) {
        if (text.length > LONGEST_EXCERPT) return;
        text += `${text.length > start ? "," : ""}${isList ? "" : `${JSON.stringify(key)}:`}`;
        write(member, !isMapOfNames && key === "properties");
      }
      text += isList ? "]" : "}";
    };
    // A pointer would lead nowhere in the strict schema, so its target is shown in its place, once.
    const writtenOut = (schema: Schema): Schema => {
      const target = isPointer(schema.$ref) && this.targetOf(schema);
      const shown = isObject(target) && !targets.has(target) ? target : {};
      targets.add(target);
      return without({ ...shown, ...schema }, "$ref", "$defs", "definitions");
    };
    write(own.length === 1 ? own[0] : { allOf: own });
    return text.length > LONGEST_EXCERPT ? `${text.slice(0, LONGEST_EXCERPT)}… (cut)` : text;
  }
}

/** A `$ref` inside a default or an example may be any value. */
const isPointer = (value: unknown) => typeof value === "string" && /^#\/properties\/[\w./$~-]+$/.test(value);

const NOTHING: Schema = { type: [] };
const asObject = (schema: unknown) => (schema === false ? NOTHING : schema);

const without = (schema: Schema, ...keywords: string[]): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)));

/** A union of such branches is a rule about one object, and not a choice between several. */
const onlyRequires = (branch: unknown) =>
  isObject(branch) && Object.keys(branch).every((keyword) => /^(required|title|description)$/.test(keyword));

/** The type of a JSON value, in which an integer is a `number`. */
export function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/** Returns the values that every `enum` and `const` allows, by type, or `undefined` if there is no such list. */
export function valuesOf(schemas: Schema[]): Map<string, unknown[]> | undefined {
  const lists = schemas.flatMap((schema) => [schema.enum, "const" in schema && [schema.const]]).filter(Array.isArray);
  const [first, ...others] = lists.map((list) => new Set(list));
  if (!first) return undefined;
  const types = declaredTypes(schemas);
  const values = new Map<string, unknown[]>();
  for (const value of first) {
    const type = types?.includes("integer") && Number.isInteger(value) ? "integer" : typeOf(value);
    // Containers are not compared, as they are written as JSON text whatever they hold.
    const isListed = (value !== null && typeof value === "object") || others.every((list) => list.has(value));
    if (!isListed || (types && !types.includes(type))) continue;
    if (!values.has(type)) values.set(type, []);
    values.get(type)?.push(value);
  }
  return values;
}

/** Returns the types that a value may have if all the schemas hold. `values` is what `valuesOf` gave for them. */
export function typesOf(schemas: Schema[], values: Map<string, unknown[]> | undefined): string[] {
  if (values) return [...values.keys()];
  // Authors often leave the type out where the keywords make it plain.
  const implied = schemas.flatMap(({ properties, items }) => (properties ? "object" : items ? "array" : []));
  return declaredTypes(schemas) ?? (implied.length > 0 ? [...new Set(implied)] : EVERY_TYPE);
}

function declaredTypes(schemas: Schema[]): string[] | undefined {
  const lists = schemas.filter(({ type }) => type).map(({ type }) => [type].flat() as string[]);
  if (lists.length === 0) return undefined;
  const allows = (type: string) =>
    lists.every((list) => list.includes(type) || (type === "integer" && list.includes("number")));
  return [...new Set(lists.flat())].filter((type) => allows(type) && !(type === "integer" && allows("number")));
}

/** Returns the properties that are named only in some cases, such as under `then`. Closing must not shut them out. */
export function namesUnderConditions(schemas: Schema[], combinations: Combinations): string[] {
  const names: string[][] = [];
  const reached = new Set(schemas);
  for (const schema of reached) {
    const { properties = {}, required = [], dependentRequired = {}, dependentSchemas = {} } = schema as Conditions;
    const own = [...Object.keys(properties), ...required, ...Object.values(dependentRequired).flat()];
    // The branches of the object's other unions are variants of their own.
    const unions = [schema.anyOf, schema.oneOf].filter(Array.isArray);
    const open = schemas.includes(schema) ? unions.filter((branches) => branches.every(onlyRequires)) : unions;
    const inner = [schema.if, schema.then, schema.else, ...Object.values(dependentSchemas), ...open.flat()];
    combinations.spend(own.length + schemas.length);
    names.push(own);
    for (const part of combinations.withParts(inner)) reached.add(part);
  }
  return names.flat();
}

interface Conditions {
  properties?: Schema;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Schema;
}
