// What `fromOpenApi` skips or refuses, in a document or in its options, and the reasons that it gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  API,
  KEY,
  SAMPLE,
  STRING,
  bodyOf,
  consumer,
  documentOf,
  fromOpenApi,
  operationOf,
  range,
  ref,
  securedBy,
} from "../harness/openapi.js";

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
