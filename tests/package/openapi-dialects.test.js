// Documents in the ways that frameworks and people write them, and what OpenAPI 3.2 has added.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  API,
  KEY,
  STRING,
  bodyOf,
  documentOf,
  fromOpenApi,
  importing,
  operationOf,
  plain,
  ref,
  securedBy,
} from "../harness/openapi.js";

const FORM = "application/x-www-form-urlencoded";

const queryOf = ({ url }) => new URL(url).search;
const yamlWith = (parameter) =>
  `openapi: 3.0.3\nservers: [url: "${API}"]\npaths: { /a: { get: { parameters: [{ name: a, in: query, ${parameter} }] } } }`;

test("an array in an exploded object repeats its key, as Spring's Pageable needs", async () => {
  const schema = { properties: { page: { type: "integer" }, sort: { type: "array", items: STRING } } };
  const api = importing(operationOf("get /a", { parameters: [{ name: "pageable", in: "query", schema }] }));
  const request = await api.sent({ pageable: { page: 1, sort: ["name,asc", "id"] } });
  assert.equal(queryOf(request), "?page=1&sort=name%2Casc&sort=id");
  await assert.rejects(api.call({ pageable: { ["a".repeat(100_000)]: Array(100_000).fill(1) } }), /larger than 8 MiB/);
});

test("a body with a discriminator is one input, so that it can hold the properties of a subtype", async () => {
  const schemas = {
    Pet: { required: ["kind"], properties: { kind: STRING }, discriminator: { propertyName: "kind" } },
    Cat: { allOf: [ref("Pet"), { properties: { lives: { type: "integer" } } }] },
  };
  const cat = { kind: "Cat", lives: 9 };
  for (const [schema, inputs] of [
    [ref("Pet"), { body: cat }],
    [{ allOf: [ref("Pet")], description: "Any pet" }, { body: cat }],
    [ref("Cat"), cat],
  ]) {
    const api = importing(operationOf("post /a", bodyOf(schema), { components: { schemas } }));
    assert.deepEqual(JSON.parse((await api.sent(inputs)).text), cat);
  }
});

test("a document that never says where its scheme applies gets the secret with each call", async () => {
  const { components } = securedBy({ type: "http", scheme: "bearer" });
  const headersWith = async (security) => {
    const paths = { "/a": { get: { operationId: "plain" }, put: { operationId: "marked", security } } };
    const api = importing(documentOf(paths, { components }), { secrets: { key: KEY } });
    return [await api.sent({}, "plain"), await api.sent({}, "marked")].map(({ headers }) => headers.authorization);
  };
  assert.deepEqual(await headersWith([]), [`Bearer ${KEY}`, undefined]);
  assert.deepEqual(await headersWith([{ key: [] }]), [undefined, `Bearer ${KEY}`]);
  assert.deepEqual(await headersWith([{ other: [] }]), [undefined, undefined]);
});

test("a router's placeholder in a path stands for the parameter that is declared", async () => {
  const parameters = [{ name: "id", in: "path", schema: { type: "integer" } }];
  for (const [path, sent] of [
    ["/a/:id", "/a/7"],
    ["/:id.json", "/7.json"],
    ["/<id>/b", "/7/b"],
    ["/<int:id>", "/7"],
    ["/{id:int}", "/7"],
    ["/{*id}/{id+}", "/7/7"],
    ["/{id}:id/:idle", "/7:id/:idle"],
  ]) {
    assert.equal((await importing(operationOf(`get ${path}`, { parameters })).sent({ id: 7 })).url, `${API}/v1${sent}`);
  }
});

test("a number in quotes, or in one of YAML's other spellings, is a number where a schema needs one", () => {
  const schemaOf = (schema) => fromOpenApi(yamlWith(`schema: { type: number, ${schema} }`)).skills[0].inputs[0].schema;
  assert.deepEqual(schemaOf("minimum: '1', maximum: +90, multipleOf: 01, default: 0x1F, enum: [0o17, '31']"), {
    type: "number",
    minimum: 1,
    maximum: 90,
    multipleOf: 1,
    default: 31,
    enum: [15, 31],
  });
  assert.equal(schemaOf("maximum: '1e999', enum: ['1e999']"), undefined);
});

test("an unquoted code in YAML keeps its spelling, and yes and no are flags", async () => {
  for (const [parameter, value, query] of [
    ["schema: { type: string, enum: ['07', 08, 10] }", "08", "?a=08"],
    ["schema: { type: string, enum: [+1, +44] }", "+44", "?a=%2B44"],
    ["schema: { type: integer, enum: [08, 10] }", 8, "?a=8"],
    ["explode: no, schema: { type: array }", [1, 2], "?a=1,2"],
  ]) {
    assert.equal(queryOf(await importing(yamlWith(parameter)).sent({ a: value })), query);
  }
  assert.equal(fromOpenApi(yamlWith("required: yes")).skills[0].inputs[0].required, true);
});

test("a media type may be a reference", () => {
  const media = { schema: { type: "object", required: ["a"], properties: { a: STRING } } };
  const skillsWith = (written) => {
    const content = { "application/json": written };
    const operation = {
      parameters: [{ name: "filter", in: "query", content }],
      requestBody: { content },
      responses: { 200: { content } },
    };
    return plain(fromOpenApi(operationOf("post /a", operation, { components: { mediaTypes: { media } } })).skills);
  };
  assert.deepEqual(skillsWith({ $ref: "#/components/mediaTypes/media" }), skillsWith(media));
});

test("a querystring parameter is the whole query, and cannot hide a secret that is in it", async () => {
  const apiWith = (type, options) => {
    const parameters = [{ name: "key", in: "querystring", content: { [type]: { schema: {} } } }];
    const scheme = { type: "apiKey", in: "query", name: "key" };
    return importing(operationOf("get /a", { parameters }, securedBy(scheme)), options);
  };
  for (const [type, value, query] of [
    [FORM, { a: "b + c", d: true }, "?a=b%20%2B%20c&d=true"],
    ["application/json", { a: [1] }, "?%7B%22a%22%3A%5B1%5D%7D"],
    ["application/jsonpath", "$.a[1:1]&b", "?%24.a%5B1%3A1%5D%26b"],
  ]) {
    assert.equal(queryOf(await apiWith(type).sent({ key: value })), query);
  }
  const options = { secrets: { key: KEY } };
  await assert.rejects(apiWith(FORM, options).call({ key: { key: "a" } }), /name of another parameter/);
  await assert.rejects(apiWith("text/plain", options).call({ key: "key" }), /name of another parameter/);
});

test("the style cookie escapes only what a cookie cannot hold", async () => {
  const api = importing(operationOf("get /a", { parameters: [{ name: "a", in: "cookie", style: "cookie" }] }));
  assert.equal((await api.sent({ a: 'b/c%2C==; d="e"' })).headers.cookie, "a=b/c%2C==%3B%20d=%22e%22");
});

test("QUERY and additional operations are sent with their methods", async () => {
  const body = bodyOf({ properties: { a: STRING } });
  const item = { query: { operationId: "a", ...body }, additionalOperations: { COPY: { operationId: "b", ...body } } };
  const api = importing(documentOf({ "/a": item }, { openapi: "3.2.0" }));
  for (const name of ["a", "b"]) await api.call({ a: name }, name);
  assert.deepEqual(
    api.requests.map(({ method, text }) => `${method} ${text}`),
    ['QUERY {"a":"a"}', 'COPY {"a":"b"}'],
  );
});
