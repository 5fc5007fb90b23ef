// Which kinds of JSON value a schema allows, and whether the compiler could work its type out.
import type { Schema } from "../tools/keywords.js";
import type { SchemaGraph } from "./schema-graph.js";

export const KINDS = ["string", "number", "boolean", "object", "array", "null"] as const;
export type Kinds = readonly (typeof KINDS)[number][];

/** The compiler multiplies an intersection of unions out, and refuses the whole file at 100,000 members. */
const WIDEST_INTERSECTION = 10_000;
const DEEPEST_COMPOSITION = 100;

/** A schema whose type would not compile. */
export class NoType extends Error {}

interface Shape {
  kinds: Kinds;
  /** About how many members its type has, as a union. */
  width: number;
}

export const common = (one: Kinds, other: Kinds): Kinds => one.filter((kind) => other.includes(kind));
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function kindOf(value: unknown): Kinds[number] {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (typeof value as Kinds[number]);
}

/** The only values that a schema allows, if it lists them. */
export function constantsOf(keywords: Schema): unknown[] | undefined {
  if ("const" in keywords) return [keywords.const];
  return Array.isArray(keywords.enum) ? keywords.enum : undefined;
}

export const describesObject = (keywords: Schema): boolean =>
  ["properties", "required", "additionalProperties", "patternProperties"].some((keyword) => keyword in keywords);

export const describesArray = (keywords: Schema): boolean => "items" in keywords || "prefixItems" in keywords;

/** Those of `allowed` that the schema's own keywords allow too. */
export function ownKinds(keywords: Schema, allowed: Kinds = KINDS): Kinds {
  const names = [keywords.type].flat().map((name) => (name === "integer" ? "number" : name));
  const named = KINDS.filter((kind) => names.includes(kind));
  const declared = named.length > 0 ? common(named, allowed) : allowed;
  const constants = constantsOf(keywords);
  if (constants) return common(declared, constants.map(kindOf));
  if (declared.length < KINDS.length) return declared;
  // Strictly, `properties` with no `type` allows any string too. But its author means an object.
  const implied = KINDS.filter(
    (kind) => (kind === "object" && describesObject(keywords)) || (kind === "array" && describesArray(keywords)),
  );
  return implied.length > 0 ? implied : KINDS;
}

export class Shapes {
  readonly #known = new Map<unknown, Shape>();
  readonly #open = new Set<unknown>();

  constructor(private readonly graph: SchemaGraph) {}

  /** Throws `NoType`. */
  of(schema: unknown): Shape {
    const known = this.#known.get(schema);
    if (known) return known;
    // Recursion through a property or an item is fine, and is not followed here. Any other describes no value.
    if (this.#open.has(schema)) throw new NoType("A schema is defined as itself.");
    if (this.#open.size >= DEEPEST_COMPOSITION) throw new NoType("Its references are chained too deeply.");
    this.#open.add(schema);
    const shape = this.#measure(schema);
    this.#open.delete(schema);
    this.#known.set(schema, shape);
    return shape;
  }

  #measure(schema: unknown): Shape {
    if (schema === false) return { kinds: [], width: 1 };
    const keywords = this.graph.keywordsOf(schema);
    const target = this.graph.targetOf(schema);
    const kinds = ownKinds(keywords);
    const factors = [
      { kinds, width: constantsOf(keywords)?.length ?? (kinds === KINDS ? 1 : kinds.length) },
      ...[...listOf(keywords.allOf), ...(target === undefined ? [] : [target])].map((part) => this.of(part)),
      ...[keywords.anyOf, keywords.oneOf].filter(Array.isArray).map((branches) => this.#ofUnion(branches)),
    ];
    const width = factors.reduce((product, factor) => product * Math.max(1, factor.width), 1);
    const isProduct = factors.filter((factor) => factor.width > 1).length > 1;
    if (isProduct && width > WIDEST_INTERSECTION) {
      throw new NoType("It combines more unions than the compiler can.");
    }
    return { kinds: factors.map((factor) => factor.kinds).reduce(common), width };
  }

  #ofUnion(branches: unknown[]): Shape {
    const shapes = branches.map((branch) => this.of(branch));
    return {
      kinds: KINDS.filter((kind) => shapes.some(({ kinds }) => kinds.includes(kind))),
      width: shapes.reduce((sum, { width }) => sum + width, 0),
    };
  }
}
