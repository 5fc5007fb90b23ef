// The skills that `fromOpenApi` makes of a document: their ids, members and inputs.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  KEY,
  SAMPLE,
  STRING,
  bodyOf,
  consumer,
  documentOf,
  fromOpenApi,
  inputsOf,
  operationOf,
  plain,
  securedBy,
  withInput,
} from "../harness/openapi.js";

const namesOf = (...args) => inputsOf(...args).map(({ name, required }) => (required ? `${name}!` : name));

test("the sample document gives these skills", () => {
  const { provider, skills, skipped } = plain(fromOpenApi(SAMPLE));
  assert.deepEqual([provider, skipped], [{ name: "Pet shelter" }, []]);
  const names = ["listPets", "addPet", "changePet", "delete-pets-id", "getPhoto", "setPhoto"];
  assert.deepEqual(
    skills.map(({ id }) => id),
    names.map((name) => `example.pets.api.${name}`),
  );
  assert.deepEqual(skills[1], {
    id: "example.pets.api.addPet",
    name: "Add a pet",
    version: "2.1.0",
    capability_type: "api",
    description: "Add a pet\n\nThe pet is listed at once.\nIts name may have accents, as in Chloé.",
    inputs: [
      {
        name: "name",
        type: "string",
        description: "What the pet is called",
        required: true,
        schema: { type: "string", minLength: 1 },
      },
      {
        name: "born",
        type: "string",
        description: "The body's field born.",
        required: false,
        schema: { type: ["string", "null"], format: "date", examples: ["2020-05-17"] },
      },
      {
        name: "weight",
        type: "number",
        description: "The body's field weight.",
        required: false,
        schema: { type: "number", exclusiveMinimum: 0 },
      },
    ],
    output: { content_type: "application/json", description: "Added" },
    access: "public",
  });
  assert.deepEqual(
    skills[0].inputs.map(({ schema, default: value }) => [schema, value]),
    [
      [{ type: "integer", minimum: 1, maximum: 100, default: 20 }, undefined],
      [{ type: "array", items: { type: "string", enum: ["no", "se", "dk"] } }, undefined],
    ],
  );
  assert.deepEqual(skills[0].output.schema.items.required, ["id", "name"]);
  assert.equal(skills[3].description, "Deprecated. DELETE /pets/{id}");
  assert.equal(skills[4].output.content_type, "image/png");
});

test("a file as people save it gives the same skills as a clean one", () => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const quoted = SAMPLE.replace("2.1", '"2.1"').replaceAll(/(20\d):/g, '"$1":');
  for (const variant of [saved(SAMPLE), Buffer.from(saved(SAMPLE)), quoted, `# Ours\n---\n${SAMPLE}...\n`]) {
    assert.deepEqual(plain(fromOpenApi(variant)), plain(fromOpenApi(SAMPLE)));
  }
  const value = withInput({ type: "string", description: "é" });
  const text = JSON.stringify(value, null, "\t");
  const repeated = text.replace('"paths"', '"paths": {"/b": {"get": {}}}, "paths"');
  for (const variant of [
    text,
    saved(text),
    new TextEncoder().encode(text).buffer,
    Buffer.from(`..${text}`).subarray(2),
    repeated,
  ]) {
    assert.deepEqual(plain(fromOpenApi(variant)), plain(fromOpenApi(value)));
  }
});

test("ids are unique, and depend neither on the order of the document nor on include", () => {
  const paths = [
    ["/b", "get/it"],
    ["/c", "get-it"],
    ["/a", "get it"],
    ["/d", "獲得"],
    ["/e", "x".repeat(300)],
    ["/f", "x".repeat(301)],
  ];
  const idsOf = (list, options) => {
    const document = documentOf(
      Object.fromEntries(list.map(([path, operationId]) => [path, { get: { operationId } }])),
    );
    return fromOpenApi(document, { idPrefix: "p", ...options }).skills.map(({ id }) => id);
  };
  const ids = idsOf(paths);
  assert.match(ids.join(" "), /^p\.get-it-\w{8} p\.get-it p\.get-it-\w{8} p\.get-d p\.x{234} p\.x{234}-\w{8}$/);
  assert.equal(new Set(ids).size, 6);
  assert.deepEqual(idsOf(paths.toReversed()), ids.toReversed());
  assert.deepEqual(idsOf(paths, { include: ({ path }) => path === "/a" }), [ids[2]]);
  const prefixWith = (baseUrl) => idsOf([["/a", "a"]], { idPrefix: undefined, baseUrl })[0];
  assert.deepEqual([undefined, "https://eu.shop.example", "http://127.0.0.1:80"].map(prefixWith), [
    "com.example.api.a",
    "example.shop.eu.a",
    "com.example.api.a",
  ]);
});

test("include is told of each operation, and what it leaves out is not listed as skipped", () => {
  const asked = [];
  const { skills, skipped } = fromOpenApi(SAMPLE, { include: (one) => asked.push(one) && one.method === "DELETE" });
  assert.deepEqual([skills.length, skipped, asked.length], [1, [], 6]);
  assert.deepEqual(asked[0], {
    method: "GET",
    path: "/pets",
    operationId: "listPets",
    tags: ["pets"],
    summary: "List pets",
    deprecated: false,
  });
  assert.equal(asked[3].deprecated, true);
});

test("parameters keep their names, and a later one of the same name gets its place in front", () => {
  const parameter = (name, place, more) => ({ name, in: place, schema: STRING, ...more });
  const shared = [parameter("id", "path"), parameter("page", "query")];
  const own = [
    parameter("id", "query"),
    parameter("page", "query", { required: true }),
    parameter("id", "cookie"),
    parameter("unused", "path"),
    parameter("", "query"),
    parameter("host", "query"),
  ];
  const headers = ["Authorization", "cookie", "HOST", "Content-Length", "X-Tenant", "X-Key", "X-Trace"].map((name) =>
    parameter(name, "header", { required: true }),
  );
  const paths = { "/{id}/{forgotten}": { parameters: shared, get: { parameters: [...own, ...headers] } } };
  const document = documentOf(paths, securedBy({ type: "apiKey", in: "header", name: "x-key" }));
  const options = { access: "public", secrets: { key: KEY }, headers: { "x-tenant": "a" } };
  assert.deepEqual(namesOf(document, options), [
    "id!",
    "page!",
    "query_id",
    "cookie_id",
    "host",
    "X-Trace!",
    "forgotten!",
  ]);
});

test("an object body gives its properties as inputs, and any other is the input body", () => {
  const object = { type: "object", required: ["a", "z"], properties: { a: STRING, b: STRING, z: { readOnly: true } } };
  for (const [schema, expected, more] of [
    [object, ["a!", "b"]],
    [{ allOf: [object, { required: ["b", "c"] }] }, ["a!", "b!", "c!"]],
    [{ ...object, anyOf: [{ required: ["a"] }, { required: ["b"] }] }, ["a!", "b"]],
    [{ type: "object", additionalProperties: false }, []],
    [object, ["b", "body!"], { parameters: [{ name: "b", in: "query" }] }],
    [STRING, ["body", "body_body!"], { parameters: [{ name: "body", in: "query" }] }],
    [{ type: "array", items: object }, ["body!"]],
    [{ type: "object" }, ["body!"]],
    [{ ...object, additionalProperties: STRING }, ["body!"]],
    [{ oneOf: [object, { properties: { c: STRING } }] }, ["body!"]],
    [object, ["a", "b"], { requestBody: { content: { "application/json": { schema: object } } } }],
  ]) {
    assert.deepEqual(namesOf(operationOf("post /a", { ...bodyOf(schema), ...more })), expected, JSON.stringify(schema));
  }
});

test("importing again and again, and failing to, takes no more memory", async () => {
  const { memory } = (await consumer.load("node_modules/skill-sharing/dist/js/wasm/openapi.js")).initSync({});
  const document = `${SAMPLE}x-padding: ${"a".repeat(2 ** 20)}`;
  const before = memory.buffer.byteLength;
  const rounds = Math.ceil(before / 2 ** 20) + 20;
  const json = JSON.stringify({ ...operationOf("get /a"), padding: "a".repeat(2 ** 20) });
  fromOpenApi(document);
  for (let round = 0; round < rounds; round++) {
    fromOpenApi(json);
    assert.throws(() => fromOpenApi(json, { include: () => assert.fail("Stop") }), /Stop/);
  }
  assert.ok(memory.buffer.byteLength - before < 10 * 2 ** 20);
});
