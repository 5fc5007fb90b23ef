// Reduces a tool's schema to what OpenAI's strict mode can say: scalars, lists, closed objects, and unions of those.
// Any other value is asked for as JSON text, so that the skill stays callable. `strict-schema.ts` writes the shapes as a
// schema, and `strict-arguments.ts` reads a model's arguments by them.
import { SkillError } from "../error.js";
import type { InputSchema } from "../types.js";
import { Combinations, LONGEST_EXCERPT, TooComplex, namesUnderConditions, typesOf, valuesOf } from "./combinations.js";
import { type Schema, isObject } from "./keywords.js";
import { constraintsOf, noteOn } from "./strict-keywords.js";

/** The values that may stand in one place. A recursive schema gives shapes that contain themselves. */
export interface Shape {
  variants: Variant[];
  /** Set if the value is written as JSON text. The only variant is then a string. */
  textOf?: ReadonlySet<string>;
  /** How many places have this shape. */
  uses: number;
}

export interface Variant {
  type: string;
  description: string;
  /** The keywords that strict mode enforces. */
  constraints: Schema;
  values?: unknown[];
  items?: Place;
  properties?: Map<string, Place>;
}

/** A property, or the items of an array. */
export interface Place {
  shape: Shape;
  description: string;
  isOptional: boolean;
}

/** OpenAI's limits for one schema. The characters are those of property names, definition names and enum values. */
const LIMITS = { properties: 5000, characters: 120_000, enumValues: 1000 };
const MOST_LEVELS = 10;
const LONG_ENUM = { values: 250, characters: 15_000 };
/** What is set aside for the name of a shape, in case it moves to `$defs`. */
const DEFINITION_CHARACTERS = 12;
/** These two are ours. Unions and references repeat what they share, so a small schema could give a huge one. */
const MOST_OBJECT_VARIANTS = 100;
const DESCRIPTION_CHARACTERS = 1_000_000;

/** Keywords that say nothing of a value themselves. */
const NEUTRAL = /^(\$ref|allOf|\$defs|definitions|title|description|default|examples|deprecated|\$comment|x-.*)$/;
const saysSomething = (schema: Schema) => Object.keys(schema).some((keyword) => !NEUTRAL.test(keyword));

/** A variant whose members are still schemas. */
interface Outline {
  type: string;
  /** All of these hold for the value. */
  schemas: Schema[];
  values: unknown[] | undefined;
  members: Member[];
  /** It is a container that strict mode cannot describe. */
  needsText: boolean;
}

interface Member {
  name: string;
  schemas: unknown[];
  isOptional: boolean;
}

/** `root` is in the form that `toolSchema` gives. It throws a `SkillError` if the inputs alone pass a limit. */
export function shapeOf(root: InputSchema): Shape {
  const shape = new ShapeBuilder(root).build();
  if (!shape.textOf) return shape;
  const message = `The skill has more inputs than OpenAI's strict mode takes. Leave dialect out, or use search: true.`;
  throw Object.assign(new SkillError("VALIDATION_ERROR", message), { reason: "too-large" });
}

class ShapeBuilder {
  readonly #combinations: Combinations;
  readonly #shapes = new Map<string, Shape>();
  readonly #numbers = new Map<Schema, number>();
  readonly #unfilled: { shape: Shape; schemas: Schema[] | undefined; level: number }[] = [];
  readonly #left = { ...LIMITS, descriptions: DESCRIPTION_CHARACTERS };

  constructor(private readonly root: InputSchema) {
    this.#combinations = new Combinations(root);
  }

  /** It goes level by level, so that a limit costs the deepest values their schemas, and not the last inputs. */
  build(): Shape {
    const { shape: root } = this.#place([this.root], false, 1);
    for (const { shape, schemas, level } of this.#unfilled) {
      const outlines = schemas && this.#outlines(schemas, level);
      if (outlines && this.#reserve(outlines)) {
        const shared = new Set(schemas);
        shape.variants = outlines.map((outline) => this.#variant(outline, shared, level));
      } else this.#fillAsText(shape, schemas ?? [], outlines);
    }
    return root;
  }

  #place(direct: unknown[], isOptional: boolean, level: number): Place {
    const all = orUndefined(() => this.#combinations.withParts(direct));
    const schemas = all?.filter(saysSomething);
    const key = String(schemas?.map((schema) => this.#numberOf(schema)));
    let shape = this.#shapes.get(key);
    if (!shape) {
      this.#shapes.set(key, (shape = { variants: [], uses: 0 }));
      this.#unfilled.push({ shape, schemas, level });
    }
    shape.uses++;
    return { shape, isOptional, description: this.#describe(annotationsOf(all ?? direct.filter(isObject))) };
  }

  #numberOf(schema: Schema): number {
    if (!this.#numbers.has(schema)) this.#numbers.set(schema, this.#numbers.size);
    return this.#numbers.get(schema) as number;
  }

  /** Returns `undefined` if there is too much to work out. */
  #outlines(schemas: Schema[], level: number): Outline[] | undefined {
    const outlinesOf = (choice: Schema[]) => {
      const allowed = valuesOf(choice);
      return typesOf(choice, allowed).map((type) => {
        const values = allowed?.get(type);
        const members = level > MOST_LEVELS || values ? undefined : this.#members(type, choice);
        const needsText = (type === "object" || type === "array") && !members;
        return { type, schemas: choice, values, members: members ?? [], needsText };
      });
    };
    return orUndefined(() => this.#combinations.choices(schemas).flatMap(outlinesOf));
  }

  /** Returns `undefined` for a container that strict mode cannot describe. */
  #members(type: string, schemas: Schema[]): Member[] | undefined {
    if (type === "object") return this.#properties(schemas);
    if (type !== "array" || schemas.some((schema) => schema.prefixItems)) return undefined;
    const items = schemas.map((schema) => schema.items).filter(isFilled);
    return items.length > 0 ? [{ name: "", schemas: items, isOptional: false }] : undefined;
  }

  #properties(schemas: Schema[]): Member[] | undefined {
    const listed = schemas.map(({ properties }) => (properties ?? {}) as Schema);
    const required = new Set(schemas.flatMap((schema) => (schema.required ?? []) as string[]));
    const names = new Set([...listed.flatMap(Object.keys), ...required]);
    this.#combinations.spend(names.size * schemas.length);

    const isClosed = schemas.some((schema) => schema.additionalProperties === false);
    const needsOtherKeys = (schema: Schema) =>
      isFilled(schema.patternProperties) ||
      (!isClosed && (isFilled(schema.additionalProperties) || isFilled(schema.unevaluatedProperties))) ||
      Number(schema.minProperties) > names.size;
    if (schemas.some(needsOtherKeys)) return undefined;
    if (!isClosed) {
      const listsNone = listed.every((properties) => !isFilled(properties));
      if (listsNone || namesUnderConditions(schemas, this.#combinations).some((name) => !names.has(name)))
        return undefined;
    }

    const schemasOf = (name: string) =>
      listed.map((own, index) => (Object.hasOwn(own, name) ? own[name] : schemas[index]?.additionalProperties));
    return Array.from(names, (name) => ({ name, schemas: schemasOf(name), isOptional: !required.has(name) })).filter(
      (member) => !member.schemas.includes(false),
    );
  }

  /** Takes the properties from what is left of the limits. Returns false if the value has to be JSON text. */
  #reserve(outlines: Outline[]): boolean {
    const objects = outlines.filter(({ type }) => type === "object");
    if (objects.length > MOST_OBJECT_VARIANTS || outlines.some(({ needsText }) => needsText)) return false;
    const members = outlines.flatMap((outline) => outline.members);
    const properties = objects.reduce((count, object) => count + object.members.length, 0);
    const characters = members.reduce((count, { name }) => count + name.length + DEFINITION_CHARACTERS, 0);
    if (properties > this.#left.properties || characters > this.#left.characters) return false;
    this.#left.properties -= properties;
    this.#left.characters -= characters;
    return true;
  }

  /** `shared` are the schemas that hold for every variant. Their annotations belong to the place. */
  #variant({ type, schemas, values, members }: Outline, shared: Set<Schema>, level: number): Variant {
    const { constraints, notes } = values ? { constraints: {}, notes: [] } : constraintsOf(type, schemas);
    const variant: Variant = { type, constraints, description: "" };
    if (values && type !== "null") {
      if (this.#reserveEnum(values)) variant.values = values;
      else notes.push(noteOn("enum", values));
    }
    variant.description = this.#describe([...annotationsOf(schemas.filter((schema) => !shared.has(schema))), ...notes]);
    const places = new Map(members.map((one) => [one.name, this.#place(one.schemas, one.isOptional, level + 1)]));
    if (type === "array") variant.items = places.get("") as Place;
    if (type === "object") variant.properties = places;
    return variant;
  }

  #reserveEnum(values: unknown[]): boolean {
    // An optional property adds `null` to the list.
    const count = values.length + 1;
    if (count > this.#left.enumValues) return false;
    const text = values.join("");
    const characters = text.length + "null".length;
    const isTooLong = count > LONG_ENUM.values && characters > LONG_ENUM.characters;
    // The API refuses a literal that JSON has to escape, such as one with a quote or a line break.
    if (isTooLong || characters > this.#left.characters || JSON.stringify(text) !== `"${text}"`) return false;
    this.#left.enumValues -= count;
    this.#left.characters -= characters;
    return true;
  }

  #fillAsText(shape: Shape, schemas: Schema[], outlines: Outline[] | undefined): void {
    shape.textOf = new Set(outlines?.map(({ type }) => type) ?? typesOf(schemas, undefined));
    const [first, ...others] = shape.textOf;
    const what = others.length === 0 ? `this ${first}` : "this value";
    const guide = this.#left.descriptions > 2 * LONGEST_EXCERPT ? this.#combinations.excerptOf(schemas) : undefined;
    const notes = guide ? this.#describe([`Its schema: ${guide}`]) : "";
    const description = `Write ${what} as JSON text.${notes && `\n${notes}`}`;
    shape.variants = [{ type: "string", constraints: {}, description }];
  }

  #describe(lines: string[]): string {
    const length = lines.reduce((sum, line) => sum + line.length, 0);
    if (length > this.#left.descriptions) return "";
    this.#left.descriptions -= length;
    return lines.join("\n");
  }
}

const isFilled = (value: unknown) => isObject(value) && Object.keys(value).length > 0;

/** The first schema that has an annotation wins, as it is the nearest to the place. */
function annotationsOf(schemas: Schema[]): string[] {
  const textOf = (keyword: string) => schemas.find((schema) => schema[keyword])?.[keyword] as string | undefined;
  const fallback = schemas.find((schema) => "default" in schema);
  const lines = [textOf("title"), textOf("description"), fallback && noteOn("default", fallback.default)];
  return lines.filter((line) => line !== undefined);
}

function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooComplex) return undefined;
    throw error;
  }
}
