// The TypeScript type of a JSON Schema. What a type cannot say, such as a pattern or a `not`, is left out.
import { type Schema, isObject } from "../tools/keywords.js";
import { SchemaGraph } from "./schema-graph.js";
import {
  KINDS,
  type Kinds,
  NoType,
  Shapes,
  common,
  constantsOf,
  describesArray,
  describesObject,
  kindOf,
  listOf,
  ownKinds,
} from "./schema-shapes.js";
import {
  NEVER,
  type Names,
  type TypeText,
  UNKNOWN,
  atom,
  block,
  comment,
  compound,
  grouped,
  intersection,
  literal,
  member,
  pascalCase,
  union,
} from "./type-syntax.js";

/** The compiler refuses a tuple of 10,000 elements. */
const LONGEST_TUPLE = 1000;

/** Any JSON value. Unlike `unknown`, it takes `undefined` out of a member that another part of the type has as optional. */
const PRESENT = compound("{} | null");

export interface Naming {
  /** What the names of its aliases start with. */
  prefix: string;
  names: Names;
}

export interface SchemaType {
  type: TypeText;
  /** An alias for each schema that is referred to. */
  declarations: string[];
  /** The references that became `unknown`. */
  unresolved: string[];
}

/**
 * A caller may send a readonly array, or `undefined` for an optional member, so an input's type allows those.
 * Throws `NoType`, or a `URIError` for a malformed reference.
 */
export function typeOfSchema(root: Schema, side: "input" | "output", naming: Naming): SchemaType {
  return new Converter(new SchemaGraph(root), side === "input", naming).convert(root);
}

/** Each subschema is written once, as one that is referred to is written only as an alias. */
class Converter {
  readonly #shapes: Shapes;
  readonly #aliases = new Map<unknown, string>();

  constructor(
    private readonly graph: SchemaGraph,
    private readonly isInput: boolean,
    private readonly naming: Naming,
  ) {
    this.#shapes = new Shapes(graph);
  }

  convert(root: Schema): SchemaType {
    const type = this.#type(root, KINDS);
    const declarations = [];
    // The map grows during the loop, as an alias may use others.
    for (const [schema, name] of this.#aliases) {
      const { text } = this.#spelledOut(schema, KINDS);
      declarations.push(`${comment(this.#descriptionOf(schema))}export type ${name} = ${text};`);
    }
    return { type, declarations, unresolved: [...this.graph.unresolved] };
  }

  /** `allowed` is what the schemas around this one leave possible. */
  #type(schema: unknown, allowed: Kinds): TypeText {
    const { kinds } = this.#shapes.of(schema);
    const label = this.graph.labelOf(schema);
    if (label === undefined) return schema === false ? NEVER : this.#spelledOut(schema, allowed);
    const possible = common(kinds, allowed);
    const name = this.#aliases.get(schema) ?? this.naming.names.take(this.naming.prefix + pascalCase(label));
    this.#aliases.set(schema, name);
    return possible.length === kinds.length ? atom(name) : intersection([atom(name), this.#ofKinds({}, possible)]);
  }

  #spelledOut(schema: unknown, allowed: Kinds): TypeText {
    const keywords = this.graph.keywordsOf(schema);
    const target = this.graph.targetOf(schema);
    const kinds = ownKinds(keywords, allowed);
    const unionOf = (branches: unknown[]) => union(branches.map((branch) => this.#type(branch, kinds)));
    const parts = [
      ...[...(target === undefined ? [] : [target]), ...listOf(keywords.allOf)].map((part) => this.#type(part, kinds)),
      ...[keywords.anyOf, keywords.oneOf].filter(Array.isArray).map(unionOf),
    ];
    const constants = constantsOf(keywords)?.filter((value) => kinds.includes(kindOf(value)));
    if (constants) return intersection([union(constants.map(literal)), ...parts]);
    // The parts have been narrowed to these kinds, so a bare `type` beside them would add only noise.
    if (parts.length > 0 && !describesObject(keywords) && !describesArray(keywords)) return intersection(parts);
    const anyOfItsKind = this.#ofKinds({}, kinds).text;
    return intersection([this.#ofKinds(keywords, kinds), ...parts.filter(({ text }) => text !== anyOfItsKind)]);
  }

  #ofKinds(keywords: Schema, kinds: Kinds): TypeText {
    if (kinds.length === KINDS.length && !describesObject(keywords) && !describesArray(keywords)) return UNKNOWN;
    const typeOfKind = (kind: Kinds[number]) => {
      if (kind === "object") return this.#object(keywords);
      return kind === "array" ? this.#array(keywords) : atom(kind);
    };
    return union(kinds.map(typeOfKind));
  }

  #object({ properties, required, additionalProperties, patternProperties }: Schema): TypeText {
    const requiredNames = new Set(listOf(required).filter((name) => typeof name === "string"));
    const named = new Map(Object.entries(isObject(properties) ? properties : {}));
    for (const name of requiredNames) if (!named.has(name)) named.set(name, undefined);
    const patterned = Object.values(isObject(patternProperties) ? patternProperties : {});
    if (named.size === 0) {
      const values = [...patterned, additionalProperties].map((schema) => this.#type(schema, KINDS));
      // Unlike `Record`, an index signature may refer to the alias that it is part of.
      return atom(`{ [key: string]: ${union(values).text} }`);
    }

    const members = Array.from(named, ([name, schema]) => {
      const isOptional = !requiredNames.has(name);
      const type = schema === undefined ? PRESENT : this.#type(schema, KINDS);
      const sent = isOptional && this.isInput ? union([type, atom("undefined")]) : type;
      return member(name, sent, { isOptional, description: this.#descriptionOf(schema) });
    });
    // Other members are allowed only where the schema says so, so that the compiler catches a misspelt name. Their
    // type must cover the named members too, which leaves `unknown`.
    if (additionalProperties || patterned.length > 0) members.push("[key: string]: unknown;");
    return block(members);
  }

  #array({ prefixItems, items, minItems, maxItems }: Schema): TypeText {
    const leading = listOf(prefixItems);
    if (leading.length > LONGEST_TUPLE) throw new NoType("A tuple is longer than the compiler allows.");
    const isClosed = items === false || (typeof maxItems === "number" && maxItems <= leading.length);
    const rest = isClosed ? [] : [`${grouped(this.#type(items, KINDS))}[]`];
    const elements = leading.map((schema, index) => {
      const type = this.#type(schema, KINDS);
      return index < Number(minItems) ? type.text : `${grouped(type)}?`;
    });
    const isPlain = leading.length === 0 && !isClosed;
    const text = isPlain ? rest.join("") : `[${[...elements, ...rest.map((array) => `...${array}`)].join(", ")}]`;
    return this.isInput ? compound(`readonly ${text}`) : atom(text);
  }

  #descriptionOf(schema: unknown): string {
    const { description, title } = this.graph.keywordsOf(schema);
    return [description, title].find((text): text is string => typeof text === "string" && text !== "") ?? "";
  }
}
