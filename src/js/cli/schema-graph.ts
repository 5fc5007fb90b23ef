// A JSON Schema as a graph: each subschema in 2020-12's spelling, with its reference followed. Nothing is fetched.
import { HOLDS_A_LIST, HOLDS_A_MAP, HOLDS_A_SCHEMA, type Schema, isObject, upgrade } from "../tools/keywords.js";
import { ROOT_SCOPE, References, type Scope } from "../tools/references.js";

export class SchemaGraph {
  /** The references that lead outside the schema, or nowhere. */
  readonly unresolved = new Set<string>();
  readonly #references: References;
  readonly #subschemas = new Map<Schema, { keywords: Schema; scope: Scope }>();
  readonly #targets = new Map<Schema, unknown>();
  readonly #labels = new Map<unknown, string>();

  /** Throws a `URIError` for a malformed id or reference. */
  constructor(root: Schema) {
    this.#references = new References(root);
    this.#visit(root, ROOT_SCOPE);
    // The map grows during the loop, as a target may lie under a keyword that is not visited, such as `components`.
    for (const [schema, { scope }] of this.#subschemas) {
      const reference = schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
      if (reference !== undefined) this.#follow(schema, reference, scope);
    }
  }

  /** Anything but an object has no keywords. */
  keywordsOf(schema: unknown): Schema {
    return this.#subschemas.get(schema as Schema)?.keywords ?? {};
  }

  /** What the schema's own reference leads to, if it has one that leads anywhere. */
  targetOf(schema: unknown): unknown {
    return this.#targets.get(schema as Schema);
  }

  /** For a schema that is referred to, the last part of the reference: `Node` for `#/$defs/Node`. */
  labelOf(schema: unknown): string | undefined {
    return this.#labels.get(schema);
  }

  #follow(schema: Schema, reference: unknown, scope: Scope): void {
    const target = this.#references.resolve(reference, scope);
    if (!isObject(target.schema) && typeof target.schema !== "boolean") {
      this.unresolved.add(String(reference));
      return;
    }
    this.#targets.set(schema, target.schema);
    if (isObject(target.schema)) this.#labels.set(target.schema, String(reference).split(/[/#]/).at(-1) ?? "");
    this.#visit(target.schema, target.scope);
  }

  /** Its recursion is as deep as the document, which the validator has limited. */
  #visit(schema: unknown, outer: Scope): void {
    if (!isObject(schema) || this.#subschemas.has(schema)) return;
    const scope = this.#references.enter(schema, outer);
    const keywords = upgrade(schema, scope.draft);
    this.#subschemas.set(schema, { keywords, scope });
    for (const [keyword, value] of Object.entries(keywords)) {
      if (HOLDS_A_SCHEMA.has(keyword)) this.#visit(value, scope);
      if (!HOLDS_A_LIST.has(keyword) && !HOLDS_A_MAP.has(keyword)) continue;
      for (const subschema of Object.values(Object(value))) this.#visit(subschema, scope);
    }
  }
}
