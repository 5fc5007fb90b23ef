// The keywords of JSON Schema 2020-12, and how earlier drafts and OpenAPI spell them.
import { tagOf } from "../values.js";

export type Schema = Record<string, unknown>;

/** A draft's number, or from 2019 on its year. */
export type Draft = 4 | 6 | 7 | 2019 | 2020;

export const isObject = (value: unknown): value is Schema => tagOf(value) === "Object";

const setOf = (keywords: string) => new Set(keywords.split(" "));

export const HOLDS_A_SCHEMA = setOf(
  "items contains additionalProperties propertyNames if then else not unevaluatedItems unevaluatedProperties contentSchema",
);
export const HOLDS_A_LIST = setOf("allOf anyOf oneOf prefixItems");
export const HOLDS_A_MAP = setOf("properties patternProperties dependentSchemas $defs definitions");
/** Their values are instances, and not schemas. */
export const HOLDS_DATA = setOf("const default enum examples");

const TYPES = setOf("string number integer boolean object array null");

const isString = (value: unknown) => typeof value === "string";
const isSet = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every(isString) && new Set(value).size === value.length;
const isTypeList = (types: unknown) => isSet(types) && types.length > 0 && types.every((type) => TYPES.has(type));

/** The pattern is only parsed. It is a stranger's, so it must never be run here. */
export function isPattern(pattern: unknown): boolean {
  return ["u", ""].some((flags) => {
    try {
      return isString(pattern) && Boolean(new RegExp(pattern, flags));
    } catch {
      return false;
    }
  });
}

const RULES: [string, (value: unknown) => boolean][] = [
  ["type", (value) => isTypeList(isString(value) ? [value] : value)],
  ["const default", () => true],
  ["enum", (value) => Array.isArray(value) && value.length > 0],
  ["examples", Array.isArray],
  ["required", isSet],
  ["dependentRequired", (value) => isObject(value) && Object.values(value).every(isSet)],
  ["pattern", isPattern],
  ["minimum maximum exclusiveMinimum exclusiveMaximum", Number.isFinite],
  ["multipleOf", (value) => Number.isFinite(value) && (value as number) > 0],
  [
    "minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains",
    (value) => Number.isInteger(value) && (value as number) >= 0,
  ],
  ["uniqueItems deprecated readOnly writeOnly", (value) => typeof value === "boolean"],
  ["title description $comment format contentEncoding contentMediaType", isString],
];

/** For each keyword that holds no schema, whether a value is well formed. */
export const VALUE_RULES = new Map(
  RULES.flatMap(([keywords, rule]) => keywords.split(" ").map((keyword) => [keyword, rule] as const)),
);

/** The keywords that each draft added. In an earlier draft they mean nothing. */
const ADDED_IN: [Draft, Set<string>][] = [
  [6, setOf("const contains propertyNames")],
  [7, setOf("if then else")],
  [2019, setOf("dependentRequired dependentSchemas minContains maxContains unevaluatedItems unevaluatedProperties")],
  [2020, setOf("prefixItems")],
];

/** Up to draft 7 a `$ref` hides the keywords beside it, so only those that assert nothing are kept there. */
const KEPT_BESIDE_A_REF = setOf("$defs definitions title description default examples");

export function draftOf({ $schema }: Schema, inherited: Draft): Draft {
  const named = isString($schema) && /json-schema\.org\/draft(?:-0([467])|\/(2019|2020))/.exec($schema);
  return named ? (Number(named[1] ?? named[2]) as Draft) : inherited;
}

/** Returns a copy whose own keywords are spelt as in 2020-12. The schemas inside it are not touched. */
export function upgrade(original: Schema, draft: Draft): Schema {
  const isHidden = (keyword: string) => draft < 2019 && "$ref" in original && !KEPT_BESIDE_A_REF.has(keyword);
  const isTooNew = (keyword: string) => ADDED_IN.some(([since, added]) => draft < since && added.has(keyword));
  const schema = Object.fromEntries(Object.entries(original).filter(([key]) => !isHidden(key) && !isTooNew(key)));

  if (draft < 2020 && Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = schema.additionalItems ?? {};
  }
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
    if (draft !== 4 || typeof schema[flag] !== "boolean") continue;
    if (schema[flag] && bound in schema) {
      schema[flag] = schema[bound];
      delete schema[bound];
    } else delete schema[flag];
  }
  if (isObject(schema.dependencies)) {
    const dependencies = Object.entries(schema.dependencies);
    const lists = dependencies.filter(([, dependency]) => Array.isArray(dependency));
    const schemas = dependencies.filter(([, dependency]) => !Array.isArray(dependency));
    if (lists.length > 0) schema.dependentRequired ??= Object.fromEntries(lists);
    if (schemas.length > 0) schema.dependentSchemas ??= Object.fromEntries(schemas);
  }

  // These two are OpenAPI's.
  if (schema.nullable === true && "type" in schema) schema.type = [...new Set([schema.type, "null"].flat())];
  if ("example" in schema) schema.examples ??= [schema.example];
  return schema;
}
