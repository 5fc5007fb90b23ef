// Rewrites a skill's input schema into one that model APIs accept. They refuse a whole request for one tool's schema.
// The result is plain 2020-12, whose only references are JSON Pointers. It guides the model, and checks nothing: a call
// is still checked against the skill's own schemas.
import type { InputSchema } from "../types.js";
import type { Aliases } from "./aliases.js";
import {
  HOLDS_A_LIST,
  HOLDS_A_MAP,
  HOLDS_A_SCHEMA,
  HOLDS_DATA,
  type Schema,
  VALUE_RULES,
  isObject,
  isPattern,
  upgrade,
} from "./keywords.js";
import { LONGEST_URI, ROOT_SCOPE, References, type Scope, pointerTo } from "./references.js";

class Malformed extends Error {}

export function toolSchema(root: InputSchema, aliases: Aliases): InputSchema {
  const written: Schema[] = [];
  const properties = Object.entries(root.properties).map(([name, schema]) => {
    const alias = aliases.ofInput(name);
    const rewrite = (input: Schema) => new InputRewriter(root, aliases, written).rewrite(input, alias);
    try {
      return [alias, titled(rewrite(schema), name, alias)];
    } catch (error) {
      if (!(error instanceof Malformed || error instanceof URIError)) throw error;
      // A call skips such a schema too. Leaving out only the bad keyword could turn a `not` or a `oneOf` around.
      const parameter = Object.entries(schema).filter(([key]) => ["type", "description", "default"].includes(key));
      return [alias, titled(rewrite(Object.fromEntries(parameter)), name, alias)];
    }
  });
  // This comes last, because only then are all the aliases known.
  for (const schema of written) {
    for (const keyword of HOLDS_DATA) if (keyword in schema) schema[keyword] = aliases.applyTo(schema[keyword]);
  }
  const required = root.required.map((name) => aliases.ofInput(name));
  return { ...root, properties: Object.fromEntries(properties), required };
}

/** An alias may have lost all of its name's meaning, so the model is shown the name too. */
function titled(schema: unknown, name: string, alias: string): unknown {
  if (alias !== name && isObject(schema)) schema.title ??= name;
  return schema;
}

/** Rewrites the schema of one input. Each has its own, because two inputs may use the same `$id`. */
class InputRewriter {
  readonly #references: References;
  /** Where each original schema stands in the result. */
  readonly #pointers = new Map<unknown, string>();
  readonly #unresolved: { schema: Schema; reference: unknown; scope: Scope }[] = [];

  /** Each schema that it writes is added to `written`. */
  constructor(
    root: InputSchema,
    private readonly aliases: Aliases,
    private readonly written: Schema[],
  ) {
    this.#references = new References(root);
  }

  rewrite(original: Schema, alias: string): Schema {
    const pointer = pointerTo("#/properties", alias);
    const input = this.#schema(original, pointer, ROOT_SCOPE) as Schema;
    let moved = 0;
    // The list grows during the loop, as a schema that is moved may have references of its own.
    for (const { schema, reference, scope } of this.#unresolved) {
      const target = this.#references.resolve(reference, scope);
      let targetPointer = this.#pointers.get(target.schema);
      // The target is under a keyword that is left out, such as OpenAPI's `components`, so it moves to `$defs`.
      if (!targetPointer) {
        const definitions = (input.$defs ??= {}) as Schema;
        while (`schema${moved}` in definitions) moved++;
        targetPointer = `${pointer}/$defs/schema${moved}`;
        definitions[`schema${moved}`] = this.#schema(target.schema, targetPointer, target.scope);
      }
      if (targetPointer.length > LONGEST_URI) throw new Malformed();
      schema.$ref = targetPointer;
    }
    return input;
  }

  #schema(original: unknown, pointer: string, outer: Scope): Schema | boolean {
    if (typeof original === "boolean") return original;
    if (!isObject(original)) throw new Malformed();
    if (this.#pointers.has(original)) return { $ref: this.#pointers.get(original) };
    this.#pointers.set(original, pointer);

    const scope = this.#references.enter(original, outer);
    const schema: Schema = {};
    for (const [keyword, value] of Object.entries(upgrade(original, scope.draft))) {
      const rewritten = this.#keyword(keyword, value, pointer, scope);
      if (rewritten !== undefined) schema[keyword] = rewritten;
    }
    // A dynamic reference leads where a plain one would, unless another schema resource extends this one.
    const reference = original.$ref ?? original.$dynamicRef ?? original.$recursiveRef;
    if (reference !== undefined) this.#unresolved.push({ schema, reference, scope });
    // A rule for the real names might refuse their aliases.
    if (Object.keys(original.properties ?? {}).some((name) => this.aliases.ofNested(name) !== name)) {
      delete schema.propertyNames;
    }
    addItems(schema);
    this.written.push(schema);
    return schema;
  }

  /** Returns `undefined` for a keyword that is left out. */
  #keyword(keyword: string, value: unknown, parent: string, scope: Scope): unknown {
    const pointer = `${parent}/${keyword}`;
    if (HOLDS_A_SCHEMA.has(keyword)) return this.#schema(value, pointer, scope);
    if (HOLDS_A_MAP.has(keyword)) return this.#map(keyword, value, pointer, scope);
    if (HOLDS_A_LIST.has(keyword)) {
      if (!Array.isArray(value) || value.length === 0) throw new Malformed();
      return value.map((item, index) => this.#schema(item, pointerTo(pointer, index), scope));
    }
    const isWellFormed = VALUE_RULES.get(keyword);
    if (!isWellFormed) return keyword.startsWith("x-") ? value : undefined;
    if (!isWellFormed(value)) throw new Malformed();

    const aliasesOf = (names: unknown) => (names as string[]).map((name) => this.aliases.ofNested(name));
    if (keyword === "required") return aliasesOf(value);
    if (keyword !== "dependentRequired") return value;
    const dependencies = Object.entries(value as Schema);
    return Object.fromEntries(dependencies.map(([name, names]) => [this.aliases.ofNested(name), aliasesOf(names)]));
  }

  #map(keyword: string, map: unknown, pointer: string, scope: Scope): Schema {
    if (!isObject(map)) throw new Malformed();
    if (keyword === "patternProperties" && !Object.keys(map).every(isPattern)) throw new Malformed();
    const namesProperties = keyword === "properties" || keyword === "dependentSchemas";
    const members = Object.entries(map).map(([name, member]) => {
      const alias = namesProperties ? this.aliases.ofNested(name) : name;
      return [alias, titled(this.#schema(member, pointerTo(pointer, alias), scope), name, alias)];
    });
    return Object.fromEntries(members);
  }
}

/** OpenAI wants every array to have `items`, as an object. */
function addItems(schema: Schema): void {
  if (![schema.type].flat().includes("array") || isObject(schema.items)) return;
  if (schema.items === false) {
    const { prefixItems = [], maxItems = Infinity } = schema as { prefixItems?: unknown[]; maxItems?: number };
    schema.maxItems = Math.min(maxItems, prefixItems.length);
  }
  schema.items = {};
}
