// The request that an imported skill sends, and what it makes of the reply.
import assert from "node:assert/strict";
import { test } from "node:test";
import swagger from "@fastify/swagger";
import Fastify from "fastify";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { API, KEY, STRING, bodyOf, documentOf, importing, operationOf, replyOf } from "../harness/openapi.js";
import { sampleInputs } from "../harness/sample-inputs.js";

const FILE = { type: "string", format: "binary" };
const FORM = "application/x-www-form-urlencoded";
const VALUES = ["", "blue", ["blue", "black", "brown"], { R: 100, G: 200, B: 150 }];
const COLOR = { type: ["string", "array", "object"], properties: { R: {}, G: {}, B: {} } };

/** The style examples of OpenAPI 3.1.1, and the style `cookie` of 3.2, for each of `VALUES`. Null is where it has none, or where we refuse the value. */
const STYLES = [
  ["path", "matrix", false, ";color", ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"],
  ["path", "matrix", true, ";color", ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"],
  ["path", "label", false, null, ".blue", ".blue,black,brown", ".R,100,G,200,B,150"],
  ["path", "label", true, null, ".blue", ".blue.black.brown", ".R=100.G=200.B=150"],
  ["path", "simple", false, null, "blue", "blue,black,brown", "R,100,G,200,B,150"],
  ["path", "simple", true, null, "blue", "blue,black,brown", "R=100,G=200,B=150"],
  ["header", "simple", false, "", "blue", "blue,black,brown", "R,100,G,200,B,150"],
  ["header", "simple", true, "", "blue", "blue,black,brown", "R=100,G=200,B=150"],
  ["query", "form", false, "color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"],
  ["query", "form", true, "color=", "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"],
  ["query", "spaceDelimited", false, null, null, "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"],
  ["query", "pipeDelimited", false, null, null, "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"],
  ["query", "deepObject", true, null, null, null, "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"],
  ["cookie", "form", false, "color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"],
  ["cookie", "cookie", false, "color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"],
  ["cookie", "cookie", true, "color=", "color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"],
  // The table joins these with "&", which its appendix on cookies says is wrong for them.
  ["cookie", "form", true, "color=", "color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"],
];

async function written(parameter, value, more) {
  const route = parameter.in === "path" ? "get /{color}" : "get /";
  const api = importing(operationOf(route, { parameters: [{ name: "color", ...parameter }] }, more));
  const { url, headers } = await api.sent({ color: value });
  return { header: headers.color, cookie: headers.cookie }[parameter.in] ?? url.replace(/^.*?\/v1\/\??/, "");
}

const partsOf = async ({ bytes, headers }) => [...(await new Response(bytes, { headers }).formData())];
const SWAGGER = { openapi: undefined, swagger: "2.0", host: "api.example.com", basePath: "/v1" };

test("every style, exploded or not, is written as the specification's table has it", async () => {
  for (const [place, style, explode, ...texts] of STYLES) {
    for (const [index, value] of VALUES.entries()) {
      if (texts[index] === null) continue;
      const label = `${place} ${style} ${explode}`;
      assert.equal(await written({ in: place, style, explode, schema: COLOR }, value), texts[index], label);
      const isDefault = ["form", "simple"].includes(style) && explode === (style === "form");
      if (isDefault) assert.equal(await written({ in: place, schema: COLOR }, value), texts[index], label);
      if (place !== "query") continue;
      const form = bodyOf({ properties: { color: COLOR } }, FORM, { encoding: { color: { style, explode } } });
      assert.equal((await importing(operationOf("post /", form)).sent({ color: value })).text, texts[index], label);
    }
  }
});

test("Swagger's collection formats, reserved characters, JSON content, nesting and null", async () => {
  const formats = { undefined: "a,b", csv: "a,b", ssv: "a%20b", tsv: "a%09b", pipes: "a%7Cb", multi: "a&color=b" };
  for (const [collectionFormat, text] of Object.entries(formats)) {
    assert.equal(await written({ in: "query", type: "array", collectionFormat }, ["a", "b"], SWAGGER), `color=${text}`);
  }
  const query = { in: "query", schema: {} };
  for (const [parameter, value, text] of [
    [query, "a/b?&=+ é", "color=a%2Fb%3F%26%3D%2B%20%C3%A9"],
    [{ ...query, allowReserved: true }, "a/b:c?&#+%2F%z", "color=a/b:c?%26%23%2B%2F%25z"],
    [{ ...query, explode: false }, ["a,b", "c"], "color=a%2Cb,c"],
    [{ in: "query", content: { "application/json": { schema: {} } } }, { a: [1] }, "color=%7B%22a%22%3A%5B1%5D%7D"],
    [{ ...query, style: "deepObject" }, { a: [{ b: true }] }, "color%5Ba%5D%5B0%5D%5Bb%5D=true"],
    [query, null, ""],
    [query, [], ""],
  ]) {
    assert.equal(await written(parameter, value), text);
  }
});

test("a call goes to the nearest server, and baseUrl replaces them all", async () => {
  const servers = (...urls) => ({ servers: urls.map((url) => ({ url })) });
  const paths = {
    "/a?v=2#one": { get: { operationId: "a" } },
    "/b c": {
      ...servers("http://b.example/", "https://b.example/"),
      get: { operationId: "b" },
      put: { operationId: "c", ...servers("/x", "//c.example") },
    },
  };
  const urlsWith = async (options) => {
    const api = importing(documentOf(paths), options);
    return Promise.all(["a", "b", "c"].map((name) => api.call({}, name))).then(() =>
      api.requests.map(({ url }) => url).toSorted(),
    );
  };
  assert.deepEqual(await urlsWith(), [`${API}/v1/a?v=2`, "https://b.example/b%20c", "https://c.example/b%20c"]);
  assert.deepEqual(
    await urlsWith({ baseUrl: new URL("https://d.example/e/") }),
    ["a?v=2", "b%20c", "b%20c"].map((end) => `https://d.example/e/${end}`),
  );
});

test("a JSON body has what the caller gave, null included, and no default", async () => {
  const schema = {
    required: ["name"],
    properties: { name: STRING, size: { type: "integer", default: 1 }, tag: { type: "string", nullable: true } },
  };
  const api = importing(
    operationOf("patch /a", {
      requestBody: { content: { "application/xml": {}, "application/merge-patch+json": { schema } } },
    }),
  );
  const { method, text, headers } = await api.sent({ name: "a", tag: null, size: null });
  assert.deepEqual(
    [method, text, headers["content-type"]],
    ["PATCH", '{"name":"a","tag":null}', "application/merge-patch+json"],
  );
  assert.deepEqual([(await api.sent({})).text, api.requests.at(-1).headers["content-type"]], ["", undefined]);
  await assert.rejects(
    api.call({ tag: "b" }),
    ({ details }) => details.code === "VALIDATION_ERROR" && /"name" is required/.test(details.message),
  );
  assert.match(api.skills[0].inputs[0].description, /Required if any field/);
  assert.equal((await importing(operationOf("post /a", bodyOf({ properties: { a: STRING } }))).sent({})).text, "{}");
});

test("a body is sent as a form, as parts, as text or as bytes", async () => {
  const send = (operation, inputs, more) => importing(operationOf("post /a", operation, more)).sent(inputs);
  const schema = { properties: { tags: { items: STRING }, owner: { type: "object" }, files: { items: FILE } } };
  const inputs = { tags: ["a b", "c"], owner: { id: 1 } };
  assert.equal((await send(bodyOf(schema, FORM), inputs)).text, "tags=a%20b&tags=c&owner=%7B%22id%22%3A1%7D");

  const encoding = { files: { contentType: "image/*, image/png" } };
  const both = { requestBody: { content: { [FORM]: { schema }, "multipart/form-data": { schema, encoding } } } };
  const parts = await partsOf(await send(both, { ...inputs, files: ["AP8=", "-_8"] }));
  assert.deepEqual(parts.slice(0, 3), [
    ["tags", "a b"],
    ["tags", "c"],
    ["owner", '{"id":1}'],
  ]);
  const files = await Promise.all(
    parts.slice(3).map(async ([, file]) => [file.type, ...new Uint8Array(await file.arrayBuffer())]),
  );
  assert.deepEqual(files, [
    ["image/png", 0, 255],
    ["image/png", 251, 255],
  ]);

  const xml = await send(bodyOf({ type: "object" }, "application/xml"), { body: "<é/>" });
  assert.deepEqual([xml.text, xml.headers["content-type"]], ["<é/>", "application/xml"]);
  assert.deepEqual((await send(bodyOf(FILE, "image/png"), { body: "AP8=" })).bytes, Uint8Array.of(0, 255));
  await assert.rejects(send(bodyOf(FILE, "image/png"), { body: "not base64!" }), /must be base64 text/);

  const field = (name, type) => ({ name, in: "formData", type });
  assert.equal((await send({ parameters: [field("a", "array")] }, { a: [1, 2] }, SWAGGER)).text, "a=1,2");
  const [[, text], [, file]] = await partsOf(
    await send({ parameters: [field("a", "string"), field("b", "file")] }, { a: "x", b: "eQ==" }, SWAGGER),
  );
  assert.deepEqual([text, await file.text()], ["x", "y"]);
});

test("a reply is a JSON value, text, a file or null", async () => {
  const reply = (body, type, status) => () =>
    new Response(body, { status, headers: type ? { "content-type": type } : {} });
  const outputOf = async (declared, ...args) =>
    (await importing(operationOf("get /a", declared && replyOf(declared)), { reply: reply(...args) }).call()).output;
  const bytes = Uint8Array.of(255, 0);
  assert.equal(await outputOf(undefined, null, undefined, 204), null);
  assert.deepEqual(await outputOf(undefined, "\uFEFF[1]", "application/vnd.a+json"), [1]);
  assert.deepEqual(await outputOf(undefined, Buffer.from("[1]")), [1]);
  assert.equal(await outputOf(undefined, "{oops", "application/json"), "{oops");
  assert.equal(await outputOf("text/plain", "12", "text/plain"), "12");
  assert.equal(await outputOf("text/csv", Uint8Array.of(233), "text/csv; charset=ISO-8859-1"), "é");
  assert.deepEqual(await outputOf("application/pdf", bytes, "application/pdf"), bytes);
  assert.deepEqual(await outputOf(undefined, bytes, "image/png"), { contentType: "image/png", base64: "/wA=" });

  const api = importing(operationOf("get /a"), { reply: reply('{"id":9007199254740993}', "application/json") });
  const body = JSON.stringify({ caller: { id: "ifay_a", type: "ifay" }, skill_id: api.skills[0].id, inputs: {} });
  const envelope = await api.handler.fetch(new Request(`${api.urlOf()}/invoke`, { method: "POST", body }));
  assert.match(await envelope.text(), /"output":\{"id":9007199254740993\}/);
  await assert.rejects(
    outputOf(undefined, "a".repeat(10 ** 5), "text/html", 404),
    ({ details: { details } }) => details.status === 404 && details.body.length < 66_000,
  );
});

test("run's signal stops the request, even if fetch takes no notice", async () => {
  const controller = new AbortController();
  let signal;
  const reply = (request) => new Promise(() => ((signal = request.signal), controller.abort(new Error("Cancelled"))));
  const { skills, requests } = importing(operationOf("post /a"), { reply });
  for (const _ of [1, 2]) await assert.rejects(skills[0].run({}, { signal: controller.signal }), /Cancelled/);
  assert.deepEqual([signal.aborted, requests.length], [true, 1]);
});

test("timeoutMs stops a run that no provider watches", async () => {
  const { skills } = importing(operationOf("get /a"), { timeoutMs: 1, reply: () => new Promise(() => {}) });
  await assert.rejects(skills[0].run({}, {}), { code: "INVOCATION_TIMEOUT" });
});

test("Fastify accepts generated calls to the document that it wrote, and sees the values that were given", async (t) => {
  const object = (properties, required) => ({ type: "object", properties, required });
  const count = { type: "integer", minimum: 1, maximum: 50 };
  const echo = ({ params, query, headers, body }) => ({
    ...params,
    ...query,
    ...body,
    ...(headers["x-mode"] && { "x-mode": headers["x-mode"] }),
  });
  const securitySchemes = { key: { type: "apiKey", in: "header", name: "x-key" } };
  for (const settings of [
    { openapi: { components: { securitySchemes }, security: [{ key: [] }] } },
    { swagger: { securityDefinitions: securitySchemes, security: [{ key: [] }] } },
  ]) {
    const app = Fastify({ ajv: { customOptions: { useDefaults: false } } });
    t.after(() => app.close());
    await app.register(swagger, settings);
    app.addHook("onRequest", async ({ headers }) => assert.equal(headers["x-key"], KEY));
    app.addSchema({ $id: "line", ...object({ sku: { type: "string", minLength: 2 }, count }, ["sku"]) });
    const params = object({ shop: STRING, id: count });
    const headers = object({ "x-mode": { type: "string", enum: ["live", "test"] } }, ["x-mode"]);
    const querystring = object(
      {
        text: STRING,
        tags: { type: "array", items: STRING },
        all: { type: "boolean" },
        limit: { ...count, default: 5 },
      },
      ["text"],
    );
    // Fastify's Swagger leaves out `collectionFormat`, whose default is not how it reads an array.
    if (settings.swagger) delete querystring.properties.tags;
    const body = object(
      {
        lines: { type: "array", minItems: 1, items: { $ref: "line#" } },
        note: STRING,
        due: { type: "string", format: "date" },
      },
      ["lines"],
    );
    app.get("/shops/:shop/orders/:id", { schema: { params, querystring, headers } }, echo);
    app.put("/shops/:shop/orders/:id", { schema: { params, body } }, echo);
    app.delete("/shops/:shop/orders/:id", { schema: { params, headers } }, echo);
    app.post("/orders", { schema: { querystring, body } }, echo);
    const baseUrl = await app.listen({ host: "127.0.0.1", port: 0 });

    const api = importing(app.swagger(), { baseUrl, idPrefix: "shop", secrets: { key: KEY }, fetch: undefined });
    assert.deepEqual([api.skills.length, api.skipped], [4, []]);
    const random = xoroshiro128plus(1);
    for (let round = 0; round < 100; round++) {
      const skill = api.skills[round % 4];
      // Its Swagger does not say that a body is required.
      const needed = skill.inputs.map((input) => ({ ...input, required: input.required || input.name === "lines" }));
      const inputs = sampleInputs({ inputs: needed }, (values) => values[uniformInt(random, 0, values.length - 1)]);
      assert.deepEqual((await api.call(inputs, skill.id.slice("shop.".length))).output, inputs);
    }
  }
});
