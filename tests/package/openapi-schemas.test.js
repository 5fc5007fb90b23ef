// What `fromOpenApi` makes of a document's schemas, and how it keeps them within limits.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  STRING,
  bodyOf,
  client,
  documentOf,
  fromOpenApi,
  importing,
  inputsOf,
  operationOf,
  range,
  ref,
  replyOf,
  withInput,
} from "../harness/openapi.js";

const EVERY_TYPE = ["string", "number", "integer", "boolean", "object", "array", "null"];

const named = (length, make) => Object.fromEntries(range(length, (index) => [`n${index}`, make(index)]));
const schemaOf = (...args) => inputsOf(withInput(...args))[0].schema;

async function assertSound({ handler, skills }) {
  for (const { id } of skills) {
    const text = await (await handler.fetch(new Request(`https://a.example/skills/${id}`))).text();
    assert.ok(Buffer.byteLength(text) < 2 ** 20);
    assert.deepEqual((await client.checkSchemas(text)).errors, []);
  }
}

test("schemas become 2020-12, and a malformed keyword is left out", () => {
  for (const [written, expected] of [
    [{}, { type: EVERY_TYPE }],
    [
      { type: "string", nullable: true, enum: ["a"] },
      { type: ["string", "null"], enum: ["a", null] },
    ],
    [{ anyOf: [ref("Name"), { type: "null" }] }, { type: ["string", "null"], maxLength: 9 }],
    [
      { allOf: [ref("Name"), { maxLength: 5 }, { maxLength: 7 }], "x-nullable": true },
      { type: ["string", "null"], maxLength: 5 },
    ],
    [{ oneOf: [STRING, { type: "integer" }] }, { type: ["string", "integer"] }],
    [
      { oneOf: [ref("Name"), { type: "integer", minimum: 1 }] },
      {
        type: ["string", "integer"],
        anyOf: [
          { type: "string", maxLength: 9 },
          { type: "integer", minimum: 1 },
        ],
      },
    ],
    [
      { type: "number", maximum: 5, exclusiveMaximum: true, minimum: 1, exclusiveMinimum: false },
      { type: "number", exclusiveMaximum: 5, minimum: 1 },
    ],
    [
      { type: "array", items: [STRING], xml: {}, "x-a": 1 },
      { type: "array", prefixItems: [STRING] },
    ],
    [
      { type: "string", enum: [1, true] },
      { type: "string", enum: ["1", "true"] },
    ],
    [
      { const: 1, not: { enum: [2] } },
      { type: "integer", enum: [1], not: { enum: [2] } },
    ],
    [{ type: "string", not: { pattern: "(?i)a" } }, undefined],
    [
      { type: "string", pattern: "^\\d\\-$" },
      { type: "string", pattern: "^\\d\\-$" },
    ],
    ...["(?i)a", "\\Aa\\z", "/^a$/", "\\p{Alnum}", 1].map((pattern) => [{ type: "string", pattern }, undefined]),
    [
      { type: "integer", enum: ["a"], minimum: "one", multipleOf: 0, maxLength: -1, required: true, properties: [] },
      undefined,
    ],
    [
      { required: ["a", "a", "b"], properties: { a: { type: "text" }, b: { readOnly: true } } },
      { type: "object", properties: { a: {} }, required: ["a"] },
    ],
  ]) {
    assert.deepEqual(schemaOf(written, { Name: { type: "string", maxLength: 9 } }), expected, JSON.stringify(written));
  }
});

test("a recursive schema is checked at any depth, and a subtype does not loop through its base", async () => {
  const Tree = {
    type: "object",
    properties: { size: { type: "integer" }, children: { type: "array", items: ref("Tree") } },
  };
  const api = importing(withInput(ref("Tree"), { Tree }));
  const deep = (size) => range(30, () => 0).reduce((child) => ({ children: [child] }), { size });
  await api.call({ value: deep(1) });
  await assert.rejects(api.call({ value: deep("1") }), { reason: "invalid-inputs" });

  const subtype = (name) => ({ allOf: [ref("Pet"), { required: [name] }] });
  const Pet = { type: "object", oneOf: [ref("Cat"), ref("Dog")], discriminator: { propertyName: "kind" } };
  assert.deepEqual(schemaOf(ref("Pet"), { Pet, Cat: subtype("lives"), Dog: subtype("bark") }).anyOf, [
    { type: "object", required: ["lives"] },
    { type: "object", required: ["bark"] },
  ]);
});

test("a schema that loops, multiplies or is huge keeps its operation, and gives a sound descriptor", async () => {
  const next = (index) => ref(`n${index + 1}`);
  const chain = (length, make) => ({ ...named(length, make), [`n${length}`]: STRING });
  for (const [schemas, value] of [
    [{ n0: ref("n1"), n1: ref("n0") }, 1],
    [{ n0: { anyOf: [ref("n1"), STRING] }, n1: { anyOf: [ref("n0"), { not: ref("n0") }] } }, "a"],
    [chain(60, (index) => ({ allOf: [next(index), next(index)] })), "a"],
    [chain(60, (index) => ({ oneOf: [next(index), next(index), next(index)] })), "a"],
    [chain(60, (index) => ({ if: next(index), else: next(index), not: { not: next(index) } })), "a"],
    [chain(60, (index) => ({ properties: named(9, () => next(index)) })), { n1: { n2: {} } }],
    [chain(20_000, next), "a"],
    [chain(5000, (index) => ({ type: "array", items: next(index) })), [[[]]]],
    [{ n0: { enum: range(200_000, (index) => `value ${index}`) } }, "value 7"],
    [
      { n0: { properties: named(5000, (index) => ({ pattern: `^a{${index}}$`, description: "b".repeat(300) })) } },
      { n1: "a" },
    ],
    [{ n0: { properties: named(300, () => ({ properties: named(100, () => ({ minimum: 1 })) })) } }, {}],
  ]) {
    const api = importing(withInput(ref("n0"), schemas));
    await assertSound(api);
    assert.equal((await api.sent({ value })).text, JSON.stringify({ value }));
  }
  const text = { type: "string", description: "\u0001é".repeat(2000), pattern: "^[a-z]+$" };
  const wide = importing(
    operationOf("post /a", bodyOf({ properties: named(999, () => ref("text")) }), {
      components: { schemas: { text } },
    }),
  );
  await assertSound(wide);
  assert.equal(wide.skills[0].inputs.length, 999);
});

test("where every operation reaches a large schema, each gets less of it", () => {
  const large = {
    properties: named(1500, () => ({ properties: named(4, () => ({ description: "Some words", minimum: 1 })) })),
  };
  const paths = Object.fromEntries(
    range(400, (index) => [`/${index}`, { post: bodyOf({ type: "array", items: ref("large") }) }]),
  );
  const { skills } = fromOpenApi(documentOf(paths, { components: { schemas: { large } } }));
  assert.equal(skills.length, 400);
  assert.ok(JSON.stringify(skills).length < 25 * 2 ** 20);
});

test("an output's schema covers every successful response, or is left out", () => {
  const json = (schema) => ({ content: { "application/json": { schema } } });
  const object = { type: "object", properties: { a: STRING, password: { writeOnly: true } } };
  const outputOf = (responses) => fromOpenApi(operationOf("get /a", { responses })).skills[0].output;
  assert.deepEqual(outputOf({ 200: json(object), 204: {}, 404: json(STRING) }).schema, {
    type: ["object", "null"],
    properties: { a: STRING },
  });
  assert.deepEqual(outputOf({ 200: json(STRING), 202: json({ type: "integer" }) }).schema.type, ["string", "integer"]);
  for (const responses of [
    { 200: json(object), 202: {} },
    { default: json(object) },
    { 200: { $ref: "other.yaml" } },
    { 200: json(ref("Gone")) },
  ]) {
    assert.deepEqual(outputOf(responses), { content_type: "application/json" });
  }
  const typeOf = (...args) => outputOf(replyOf(...args).responses).content_type;
  assert.deepEqual(
    [typeOf("*/*", object), typeOf("text/csv; charset=utf-8"), typeOf("image/*")],
    ["application/json", "text/csv", "application/octet-stream"],
  );
});
