// Asks a schema library for the JSON Schema of one of its schemas.
//
// Left to themselves, the libraries disagree on what JSON Schema cannot say: Valibot throws for a refinement, Zod throws
// for a transform in an output, and ArkType lets a Date through. Their options give them all one rule here. A refinement
// or a transform is left out, as the library still applies it, and a type that JSON cannot carry is refused.
import type { Side, StandardSchema } from "./standard-schema.js";

type JsonSchema = Record<string, unknown>;

/** Stands where a type has no JSON form, and holds that type's name, so that its place can be found. */
const MARK = "x-skill-sharing-no-json-form";
const NOT_JSON = new Set("bigint blob custom date file function instance map nan promise set symbol".split(" "));
/** After these Valibot actions, a string is still a string. */
const STRING_ACTIONS = /^(trim|normalize|to_\w+_case)/;

/** A caller cannot send `undefined`. In an output it is left out, so it rules nothing out. */
const forUndefined = (side: Side): JsonSchema => (side === "input" ? { not: {} } : {});

function forType(type: string, side: Side): JsonSchema | undefined {
  if (NOT_JSON.has(type)) return { [MARK]: type };
  return type === "undefined" || type === "void" ? forUndefined(side) : undefined;
}

interface ZodNode {
  zodSchema: { _zod: { def: { type: string; format?: string; values?: unknown } } };
  jsonSchema: JsonSchema;
}

const zodOptions = (side: Side) => ({
  unrepresentable: "any",
  override({ zodSchema, jsonSchema }: ZodNode) {
    // oxlint-disable-next-line no-underscore-dangle -- Zod's documentation gives this as the way to tell a schema's type
    const { type, format, values } = zodSchema._zod.def;
    const isBigInt = Array.isArray(values) && values.some((value) => typeof value === "bigint");
    Object.assign(jsonSchema, forType(isBigInt ? "bigint" : type, side));
    // Zod checks these with the URL parser. Its pattern for them would make consumers refuse "::ffff:192.0.2.1".
    if (format === "ipv6" || format === "cidrv6") delete jsonSchema["pattern"];
  },
});

interface ValibotNode {
  valibotSchema: { type: string; literal?: unknown };
  valibotAction: { type: string; kind: string };
  jsonSchema: JsonSchema;
  errors?: string[];
}

const valibotOptions = (side: Side) => ({
  overrideSchema({ valibotSchema: { type, literal }, jsonSchema, errors }: ValibotNode) {
    return errors && (forType(type === "literal" ? typeof literal : type, side) ?? jsonSchema);
  },
  overrideAction({ valibotAction: { type, kind }, jsonSchema, errors }: ValibotNode) {
    if (!errors || side === "input" || kind !== "transformation") return errors && jsonSchema;
    // What was known of the value before the transform may not hold after it.
    return STRING_ACTIONS.test(type) ? { type: "string" } : {};
  },
});

const arkTypeOptions = (side: Side) => ({
  fallback: {
    date: () => ({ [MARK]: "date" }),
    proto: ({ proto }: { proto: { name: string } }) => ({ [MARK]: proto.name }),
    domain: ({ domain }: { domain: string }) => ({ [MARK]: domain }),
    unit: ({ unit }: { unit: unknown }) => (unit === undefined ? forUndefined(side) : { [MARK]: typeof unit }),
  },
});

const OPTIONS_BY_VENDOR = new Map<string, (side: Side) => Record<string, unknown>>([
  ["zod", zodOptions],
  ["valibot", valibotOptions],
  ["arktype", arkTypeOptions],
]);

/** It throws if the schema has no JSON form. */
export function jsonFormOf(schema: StandardSchema, side: Side): JsonSchema {
  const { vendor, jsonSchema } = schema["~standard"];
  const form = jsonSchema[side]({ target: "draft-2020-12", libraryOptions: OPTIONS_BY_VENDOR.get(vendor)?.(side) });
  refuseMarks(form, side);
  return form;
}

/** `place` is written as a path into the value, such as `input.items[].when`. */
function refuseMarks(schema: unknown, place: string): void {
  if (typeof schema !== "object" || schema === null) return;
  if (MARK in schema) {
    throw new TypeError(
      `${place} has the type ${JSON.stringify(schema[MARK])}, which has no JSON form. ` +
        "Use a type that has one, such as a string for a date or an array for a set, and convert it with a transform." +
        (place === "output" ? ' For a file, write output: { content_type: "application/pdf" } or the like.' : ""),
    );
  }
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === "properties" || keyword === "$defs") {
      // A definition is not in one place, so its own name starts the path.
      const start = keyword === "properties" ? `${place}.` : "The definition ";
      for (const [name, member] of Object.entries(value ?? {})) refuseMarks(member, start + name);
    } else {
      refuseMarks(value, /^(items|prefixItems|additionalProperties)$/.test(keyword) ? `${place}[]` : place);
    }
  }
}
