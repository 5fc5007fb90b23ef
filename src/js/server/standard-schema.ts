// What we use of Standard Schema and Standard JSON Schema (standardschema.dev), which Zod, Valibot and ArkType implement.
import type { InputIssue } from "./own-checks.js";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Verdict = { readonly value: unknown; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

type Converter = (options: {
  readonly target: "draft-2020-12";
  readonly libraryOptions?: Record<string, unknown> | undefined;
}) => Record<string, unknown>;

/** A schema that can check a value, and describe itself as JSON Schema. */
export interface StandardSchema {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => Verdict | Promise<Verdict>;
    /** A Valibot schema gets this from `toStandardJsonSchema`. */
    readonly jsonSchema: { readonly input: Converter; readonly output: Converter };
    readonly types?: { readonly input: unknown; readonly output: unknown } | undefined;
  };
}

/** A schema's `input` is what it takes, and its `output` is what it makes of that with its transforms and defaults. */
export type Side = "input" | "output";

export type TypeOf<Schema extends StandardSchema, S extends Side> = NonNullable<Schema["~standard"]["types"]>[S];

interface ZodSchema {
  safeParseAsync?(value: unknown): Promise<{ data?: unknown; error?: { issues: Issue[] } }>;
}

const ADVICE_BY_VENDOR = new Map([
  ["valibot", 'Pass it through toStandardJsonSchema, from "@valibot/to-json-schema".'],
  ["zod", 'Use Zod 4.2 or later, imported from "zod". Zod 3 and Zod Mini lack it.'],
]);

/** An ArkType schema is a function. */
export function isSchema(value: unknown): value is StandardSchema {
  return typeof Object(value)["~standard"]?.validate === "function";
}

export function requireJsonSchema(schema: StandardSchema, subject: string): void {
  const { vendor, jsonSchema } = schema["~standard"];
  if (typeof jsonSchema?.input === "function") return;
  const advice = ADVICE_BY_VENDOR.get(vendor) ?? "Use a version of its library that does, or Zod, Valibot or ArkType.";
  throw new TypeError(`${subject} does not implement Standard JSON Schema, so it cannot be published. ${advice}`);
}

export async function validate(
  schema: StandardSchema,
  value: unknown,
): Promise<{ value: unknown } | { issues: InputIssue[] }> {
  const verdict = await verdictOn(schema, value);
  if (!verdict.issues) return { value: verdict.value };
  // ArkType's lists are subclasses of Array, whose `map` would make more of their own kind.
  const issues = Array.from(verdict.issues, ({ path, message }) => ({
    path: Array.from(path ?? [], (segment) => String(typeof segment === "object" ? segment.key : segment)),
    message: String(message),
  }));
  return { issues };
}

async function verdictOn(schema: StandardSchema & ZodSchema, value: unknown): Promise<Verdict> {
  // Zod's `validate` starts an async refinement, abandons it and starts it again. If the first one rejects, Node exits.
  if (schema["~standard"].vendor === "zod" && schema.safeParseAsync) {
    const { data, error } = await schema.safeParseAsync(value);
    return error ? { issues: error.issues } : { value: data };
  }
  return schema["~standard"].validate(value);
}
