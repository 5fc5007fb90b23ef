// Makes up inputs that fit a skill's descriptor. It knows the keywords that `fromOpenApi` writes.

/** Texts of the kinds that real patterns ask for. */
const TEXTS = [
  "a",
  "A",
  "1",
  "ab",
  "AB",
  "abc",
  "ABC",
  "abcd1234",
  "2024-01-31",
  "a@example.com",
  "https://example.com/",
];
const FORMATS = { date: "2024-01-31", "date-time": "2024-01-31T10:00:00Z", email: "a@example.com" };

/** `pick` chooses one of several values, and by default the first. It also decides whether to give what is optional. */
export function sampleInputs({ inputs }, pick = (values) => values[0]) {
  const given = inputs.filter(({ required }) => required || pick([false, true]));
  return Object.fromEntries(
    given.map(({ name, type, schema = { type } }) => [name, sample(schema, { root: schema, pick, depth: 0 })]),
  );
}

function sample(schema, context) {
  const { root, pick, depth } = context;
  if (schema.$ref) return sample(root.$defs[schema.$ref.slice("#/$defs/".length)], context);
  if (schema.anyOf) {
    const { anyOf, ...outer } = schema;
    const branch = pick(anyOf);
    const required = [...(outer.required ?? []), ...(branch.required ?? [])];
    return sample(
      { ...outer, ...branch, required, properties: { ...branch.properties, ...outer.properties } },
      context,
    );
  }
  const types = [schema.type ?? (schema.properties ? "object" : "string")].flat();
  const values = schema.enum?.filter((value) => value !== null && value !== "");
  if (values?.length > 0) return pick(values);
  const deeper = (child) => (depth > 20 ? null : sample(child ?? {}, { ...context, depth: depth + 1 }));
  switch (types[0]) {
    case "string":
      return sampleText(schema, pick);
    case "integer":
    case "number":
      return sampleNumber(schema, pick);
    case "boolean":
      return pick([true, false]);
    case "array": {
      const length = Math.min(
        Math.max(schema.minItems ?? 0, depth < 3 ? pick([1, 2]) : 0),
        schema.maxItems ?? Infinity,
      );
      return Array.from({ length: schema.uniqueItems ? Math.min(length, 1) : length }, () => deeper(schema.items));
    }
    case "object": {
      const optional = Object.keys(schema.properties ?? {}).filter(
        (_, index) => index < (schema.minProperties ?? (depth === 0 ? 1 : 0)) || (depth < 3 && pick([false, true])),
      );
      const names = [...(schema.required ?? []), ...optional];
      return Object.fromEntries(names.map((name) => [name, deeper(schema.properties?.[name])]));
    }
    default:
      return null;
  }
}

function sampleText({ pattern, format, contentEncoding, minLength = 0, maxLength = Infinity, ...notes }, pick) {
  if (contentEncoding === "base64") return "aGVsbG8=";
  const fit = (text) => text.padEnd(minLength, text.at(-1)).slice(0, maxLength);
  if (!pattern)
    return FORMATS[format] ?? fit(pick(["a", "x y", "é&=+/?#%", "🙂".repeat(maxLength > 9 && !minLength) || "b"]));
  const candidates = [notes.examples?.[0], notes.default, ...TEXTS].filter((text) => typeof text === "string" && text);
  return candidates.map(fit).find((text) => new RegExp(pattern).test(text)) ?? fit("a");
}

function sampleNumber({ minimum, exclusiveMinimum, maximum, exclusiveMaximum, multipleOf = 1 }, pick) {
  const least = minimum ?? (exclusiveMinimum ?? -Infinity) + 1;
  const most = maximum ?? (exclusiveMaximum ?? Infinity) - 1;
  return Math.min(Math.ceil(Math.max(pick([1, 7]), least) / multipleOf) * multipleOf, most);
}
