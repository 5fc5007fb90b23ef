// What `fromOpenApi` makes of a document and its options: ids, inputs, schemas, skipped operations and refusals.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  API,
  KEY,
  bodyOf,
  client,
  consumer,
  documentOf,
  fromOpenApi,
  importing,
  operationOf,
  plain,
  ref,
  replyOf,
  securedBy,
} from "../harness/openapi.js";

const SAMPLE = readFileSync(new URL("../samples/openapi.yaml", import.meta.url), "utf8");
const STRING = { type: "string" };
const EVERY_TYPE = ["string", "number", "integer", "boolean", "object", "array", "null"];

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const named = (length, make) => Object.fromEntries(range(length, (index) => [`n${index}`, make(index)]));
const inputsOf = (document, options) => fromOpenApi(document, options).skills[0].inputs;
const namesOf = (...args) => inputsOf(...args).map(({ name, required }) => (required ? `${name}!` : name));
const withInput = (schema, schemas) =>
  operationOf("post /a", bodyOf({ properties: { value: schema } }), { components: { schemas } });
const schemaOf = (...args) => inputsOf(withInput(...args))[0].schema;

async function assertSound({ handler, skills }) {
  for (const { id } of skills) {
    const text = await (await handler.fetch(new Request(`https://a.example/skills/${id}`))).text();
    assert.ok(Buffer.byteLength(text) < 2 ** 20);
    assert.deepEqual((await client.checkSchemas(text)).errors, []);
  }
}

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

test("a mistake costs only its own operation, and the reason says what it is", () => {
  const cases = {
    "post /file": [
      bodyOf({ properties: { a: { items: { $ref: "pet.yaml#/Pet" } } } }),
      /"pet.yaml#\/Pet" leads to another file\. Bundle/,
    ],
    "post /gone": [bodyOf(ref("Gone")), /leads to nothing/],
    "get /circle": [{ parameters: [{ $ref: "#/paths/~1circle/get/parameters/0" }] }, /in a circle/],
    "get /body": [bodyOf({ properties: { a: STRING } }), /cannot send with GET/],
    "trace /a": [{}, /fetch cannot send/],
    "get /{open": [{}, /never closed/],
    "get /a/%2E./b": [{}, /segment/],
    "get /header": [
      { parameters: [{ name: "a b", in: "header", required: true }] },
      /"a b" has a name that HTTP does not allow/,
    ],
    "get /place": [{ parameters: [{ name: "a", in: "qeury" }] }, /"a" is not in the path, the query/],
    "get /server": [{ servers: [{ url: "/relative" }] }, /"\/relative" is not a whole http\(s\) URL/],
    "get /text": ["words", /not an object/],
  };
  const paths = {
    "/other": { $ref: "paths.yaml" },
    "x-note": 1,
    "/ok": { get: { requestBody: { content: bodyOf(STRING).requestBody.content } }, head: bodyOf({ type: "object" }) },
  };
  for (const [route, [operation]] of Object.entries(cases))
    paths[route.split(" ")[1]] = { [route.split(" ")[0]]: operation };
  const { skills, skipped } = fromOpenApi(documentOf(paths));
  assert.deepEqual(
    skills.map(({ name, inputs }) => [name, inputs]),
    [
      ["GET /ok", []],
      ["HEAD /ok", []],
    ],
  );
  assert.deepEqual(
    skipped.map(({ method, path }) => `${method.toLowerCase()} ${path}`),
    [...Object.keys(cases), "* /other"],
  );
  Object.values(cases).forEach(([, reason], index) => assert.match(skipped[index].reason, reason));
});

test("what is not OpenAPI, or is past a limit, is refused with its cause", () => {
  const aliases = range(30, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}, *a${index}]`).join("\n");
  const cycle = documentOf({});
  cycle.paths = cycle;
  const parameter = { name: "a", in: "query", "x-a": "b".repeat(2 ** 20) };
  const repeats = operationOf("get /a", { parameters: range(1000, () => ({ $ref: "#/parameter" })) }, { parameter });
  for (const [document, reason, message] of [
    ["", "invalid-document", /is empty/],
    ["// Ours\n{}", "not-json", /comment/],
    ["```yaml\nopenapi: 3.0.0\n```", "not-json", /Markdown fence/],
    [{ name: "package" }, "invalid-document", /no "openapi" or "swagger" member/],
    ["./api.yaml", "invalid-document", /not its file name or URL/],
    [{ openapi: "4.0.0" }, "invalid-document", /not supported/],
    [{ swaggerVersion: "1.2" }, "invalid-document", /not supported/],
    ["<!doctype html><title>Docs</title>", "html-page", /HTML page/],
    ['{\n  // ours\n  "openapi": "3.0.0"\n}', "not-json", /line 2, column 3.*comment/],
    ["openapi: 3.0.0\ninfo:\n  title: a: b", "invalid-document", /YAML \(line 3, column 11\)/],
    [Buffer.from(`\uFEFF${SAMPLE}`, "utf16le"), "not-json", /not UTF-8/],
    [new Uint8Array(64 * 2 ** 20 + 1), "too-large", /64 MiB/],
    ["[".repeat(100_000), "too-deep", /200 levels/],
    [`a: ${"[".repeat(220)}${"]".repeat(220)}`, "too-deep", /200 levels/],
    [`openapi: 3.0.0\na0: &a0 lol\n${aliases}`, "too-large", /aliases multiply/],
    [
      { openapi: "3.0.0", a: range(40, () => 0).reduce((inner) => [inner, inner], "lol") },
      "too-large",
      /aliases that multiply/,
    ],
    [cycle, "too-deep", /cycle/],
    [repeats, "too-large", /\$refs that multiply/],
  ]) {
    assert.throws(() => fromOpenApi(document), { name: "SkillError", code: "VALIDATION_ERROR", reason, message });
  }
});

test("a misused option is a TypeError that says how to fix it, and shows no secret", () => {
  const secured = (scheme) => operationOf("get /a", {}, securedBy(scheme));
  const withKey = (key) => ({ access: "public", secrets: { key } });
  for (const [options, message, document = SAMPLE] of [
    [{ secrets: { bearerAuth: KEY } }, /access is required with options.secrets/],
    [{ headers: () => ({}) }, /access is required with options.headers/],
    [withKey(KEY), /"key", which is not one of the document's security schemes. Use "bearerAuth"/],
    [withKey(KEY), /has none, so send the secret with the option headers/, operationOf("get /a")],
    [withKey(undefined), /secrets.key must be a string that is not empty/],
    [withKey(KEY), /"user:password"/, secured({ type: "http", scheme: "basic" })],
    [withKey(KEY), /Send it with the option headers/, secured({ type: "http", scheme: "digest" })],
    [withKey(`${KEY}\r\nA: b`), /only printable ASCII/, secured({ type: "oauth2" })],
    [{ access: "public", headers: { "X-Key": `${KEY}\nb` } }, /headers.X-Key must be a string of printable ASCII/],
    [{ access: "public", headers: { Host: "b.example" } }, /cannot set Host/],
    [{ baseUrl: `https://a:${KEY}@b.example` }, /baseUrl must be/],
    [{ baseURL: API }, /no member "baseURL"/],
    [{ idPrefix: "a b" }, /idPrefix must be/],
    [{ include: async () => false }, /not a promise/],
    [{}, /names no server. Give the API's address as baseUrl/, { ...operationOf("get /a"), servers: [] }],
    [{}, /Read or await it first/, Promise.resolve(SAMPLE)],
  ]) {
    assert.throws(
      () => fromOpenApi(document, options),
      (error) => error instanceof TypeError && message.test(error.message) && !error.message.includes(KEY),
      String(message),
    );
  }
  const { access, auth, timeout_ms } = fromOpenApi(SAMPLE, { auth: { type: "api_key" }, timeoutMs: 5 }).skills[0];
  assert.deepEqual([access, auth, timeout_ms], ["restricted", { type: "api_key" }, 5]);
});

test("a document from a URL may name only its own origin, and the command line is asked for each secret", async () => {
  const { importOpenApi } = await consumer.load("node_modules/skill-sharing/dist/js/openapi/import.js");
  const [urls, asked] = [[], []];
  const options = {
    fetch: ({ url }) => (urls.push(url), new Response()),
    secrets: (scheme) => void asked.push(scheme),
  };
  const from = (servers, more) =>
    importOpenApi(
      { ...operationOf("get /a", {}, securedBy({})), servers },
      { ...options, ...more },
      { documentUrl: `${API}/docs/api.json` },
    );
  const foreign = { url: "https://other.example" };
  for (const servers of [undefined, [{ url: "../v2" }], [foreign, { url: `${API}/v3/` }]])
    await from(servers).skills[0].run({}, {});
  await from([foreign], { baseUrl: "https://mine.example" }).skills[0].run({}, {});
  assert.deepEqual(urls, [`${API}/a`, `${API}/v2/a`, `${API}/v3/a`, "https://mine.example/a"]);
  assert.deepEqual(asked, ["key", "key", "key", "key"]);
  for (const url of [foreign.url, "//other.example", "http://api.example.com", `${API}:8443`]) {
    assert.throws(() => from([{ url }]), { name: "TypeError", message: /is not on https:\/\/api.example.com/ });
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
