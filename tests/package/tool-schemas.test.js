// Seeded skills and inputs: Ajv, given a tool's schema, must judge as `validateInputs` does.
// The schema must also keep to the rules of model APIs.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { discover, inputSchema as realSchemaOf, validateInputs } from "skill-sharing";
import { toTools } from "skill-sharing/tools";
import { constrained, descriptorAt } from "../behaviour/fixtures.js";

const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
const DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema";
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const NAMES = ["text", "a/b", "a~b", "é 1", "100%", "$defs", "type", "a_b", "名前", "x".repeat(65)];
const VALUES = {
  string: ["", "a", "abc", "😀😀", "b1"],
  integer: [-1, 0, 3, 10],
  number: [-0.5, 2, 7.25],
  boolean: [true, false],
  array: [[], [1, 1], ["a", 1], [[], [[]]], [3], [{ "@id": 1 }], [{ "@id": "x" }]],
  object: [
    {},
    { n: 3 },
    { n: "x" },
    { next: { next: {} } },
    { next: 1 },
    { "@id": 1 },
    { "@id": "x", n: 3 },
    { n: { "@id": 1 } },
  ],
};
const referring = (schema) => ({ $defs: { it: schema }, $ref: "#/$defs/it" });
const SCHEMAS = {
  string: [{ minLength: 1, maxLength: 2 }, { enum: ["a", 1] }, referring({ pattern: "^a" }), { type: "integer" }],
  integer: [
    { minimum: 0, exclusiveMaximum: 10 },
    referring({ multipleOf: 3 }),
    { type: "number" },
    { $schema: DRAFT_4, minimum: 0, exclusiveMinimum: true, maximum: 10, exclusiveMaximum: false },
    { $schema: DRAFT_7, $ref: "#it", maximum: 0, definitions: { it: { $id: "#it", minimum: 3 } } },
    {
      $ref: "#/components/schemas/it",
      components: { schemas: { it: { $ref: "#/components/least" } }, least: { minimum: 3 } },
    },
    {
      $id: "https://a.example/root",
      $ref: "it",
      $defs: { it: { $id: "it", $ref: "#/$defs/it", $defs: { it: { minimum: 3 } } } },
    },
  ],
  number: [{ maximum: 2 }, { type: "integer" }, { anyOf: [{ maximum: 0 }, { minimum: 7 }] }],
  boolean: [{ const: true }, { not: { const: true } }],
  array: [
    { items: { $ref: "#" }, type: "array" },
    { uniqueItems: true, minItems: 1 },
    { $schema: DRAFT_7, items: [{ type: "string" }], additionalItems: { type: "integer" } },
    { $schema: DRAFT_4, items: [{ type: "string" }, { $ref: "#/items/0" }], additionalItems: false },
    { prefixItems: [{ type: ["array", "integer"] }], items: false },
    { items: { anyOf: [{ type: "array", items: true }, { properties: { "@id": { type: "integer" } } }] } },
  ],
  object: [
    { type: "object", properties: { next: { $ref: "#" } } },
    { properties: { n: { $ref: "#/definitions/it" } }, definitions: { it: { type: "integer" } }, required: ["n"] },
    { $defs: { it: { $anchor: "it", type: "integer" } }, additionalProperties: { $ref: "#it" } },
    { properties: { "@id": { type: "integer" }, n: { $ref: "#/properties/@id" } }, required: ["@id"] },
    { properties: { "@id": {}, n: { type: "array" } }, additionalProperties: false, enum: [{ "@id": 1 }, {}] },
    { $schema: DRAFT_7, properties: { "@id": {} }, dependencies: { "@id": ["n"], next: { required: ["n"] } } },
    { $schema: DRAFT_2019, $recursiveAnchor: true, type: "object", additionalProperties: { $recursiveRef: "#" } },
  ],
};

async function schemaOf(descriptor) {
  const [tool] = await toTools(await discover("a.example/skill", { fetch: () => Response.json(descriptor) }));
  return tool.inputSchema;
}

const metaSchema = new Ajv();

/** Returns the aliases of nested properties, by their real names. */
function assertAcceptable(inputSchema) {
  assert.ok(metaSchema.validateSchema(inputSchema), metaSchema.errorsText());
  const aliases = {};
  JSON.stringify(inputSchema, (key, value) => {
    if ([value?.type].flat().includes("array")) assert.equal(value.items?.constructor, Object, JSON.stringify(value));
    for (const [name, { title }] of Object.entries(key === "properties" ? value : {})) {
      assert.match(name, /^[a-zA-Z0-9_.-]{1,64}$/);
      if (title && value !== inputSchema.properties) aliases[title] = name;
    }
    return value;
  });
  return aliases;
}

test("a schema that a call would skip leaves only the parameter's own type and description", async () => {
  for (const schema of [
    { oneOf: [{ $ref: "https://b.example/a" }, { $ref: "https://b.example/b" }] },
    { $ref: "#/$defs/absent" },
    { $ref: "#/%" },
    { anyOf: [] },
    { not: 1 },
    { uniqueItems: "yes" },
    { items: { multipleOf: 0 } },
    { items: { pattern: "(" } },
    { items: { patternProperties: { "(": {} } } },
    { $schema: DRAFT_4, items: { required: true } },
  ]) {
    const { properties } = await schemaOf(constrained(schema, []));
    assert.deepEqual(properties.value, { type: "array", description: "", items: {} }, JSON.stringify(schema));
  }
});

test("many references to a long name do not multiply a schema's size", async () => {
  const $defs = { ["x".repeat(100_000)]: { $anchor: "it" } };
  const schema = await schemaOf(
    constrained({ $defs, anyOf: Array.from({ length: 1000 }, () => ({ $ref: "#it" })) }, ""),
  );
  assert.ok(JSON.stringify(schema).length < 200_000);
});

test("OpenAPI's keywords are spelt as in 2020-12, and the inputSchema function keeps the real names", async () => {
  const properties = { "@id": { type: "string", nullable: true, example: "a", "x-unit": "m", xml: { name: "id" } } };
  const descriptor = constrained({ properties }, {});
  assert.deepEqual(Object.values((await schemaOf(descriptor)).properties.value.properties), [
    { type: ["string", "null"], examples: ["a"], "x-unit": "m", title: "@id" },
  ]);
  assert.deepEqual(Object.keys(realSchemaOf(descriptor).properties.value.properties), ["@id"]);
});

test("a tool's schema accepts what validateInputs accepts, and nothing else", async () => {
  const verdicts = [];
  for (let seed = 0; seed < 200; seed++) {
    const random = xoroshiro128plus(seed);
    const below = (count) => uniformInt(random, 0, count - 1);
    const pick = (values) => values[below(values.length)];
    const inputs = NAMES.filter(() => below(4) === 0).map((name) => {
      const type = pick(Object.keys(VALUES));
      const [schema, fallback] = [
        below(5) ? pick(SCHEMAS[type]) : undefined,
        below(2) ? pick(VALUES[type]) : undefined,
      ];
      return { name, type, description: name, required: below(2) === 0, schema, default: fallback };
    });
    const descriptor = descriptorAt("https://a.example", { inputs });
    const inputSchema = await schemaOf(descriptor);
    const nestedAliases = assertAcceptable(inputSchema);
    const aliases = Object.fromEntries(
      Object.entries(inputSchema.properties).map(([alias, { description }]) => [description, alias]),
    );
    const aliased = (value) => JSON.parse(JSON.stringify(value).replaceAll("@id", nestedAliases["@id"] ?? "@id"));
    for (const { name, type, default: fallback } of inputs) {
      const property = inputSchema.properties[aliases[name]];
      assert.deepEqual([property.type, property.default], [type, fallback && aliased(fallback)]);
    }
    const accepts = new Ajv({ strict: false, meta: false, validateSchema: false }).compile(inputSchema);
    for (let turn = 0; turn < 20; turn++) {
      const given = inputs
        .filter(() => below(6))
        .map(({ name, type }) => [name, pick(below(10) ? VALUES[type] : pick(Object.values(VALUES)))]);
      const values = Object.fromEntries(below(15) ? given : [...given, ["extra", 1]]);
      const { valid, warnings } = await validateInputs(descriptor, values);
      const written = Object.entries(values).map(([name, value]) => [aliases[name] ?? name, aliased(value)]);
      assert.deepEqual(
        [accepts(Object.fromEntries(written)), warnings],
        [valid, []],
        `seed ${seed}: ${JSON.stringify(values)}`,
      );
      verdicts.push(valid);
    }
  }
  assert.ok([true, false].every((verdict) => verdicts.filter((one) => one === verdict).length > 1000));
});
