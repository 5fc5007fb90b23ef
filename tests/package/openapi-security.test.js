// An imported skill puts the operator's secrets behind a public door. A caller must neither steer nor read them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { API, KEY, bodyOf, documentOf, importing, operationOf, replyOf, securedBy } from "../harness/openapi.js";

const SCHEMES = {
  query: { type: "apiKey", in: "query", name: "api_key" },
  header: { type: "apiKey", in: "header", name: "X-Key" },
  cookie: { type: "apiKey", in: "cookie", name: "session" },
  basic: { type: "http", scheme: "Basic" },
  bearer: { type: "oauth2" },
};
const PIECES = [
  "|.|..|%2e|%2E%2e|/|\\|//b.example|@b.example|?|#|&|=|;|,| |\t|%|{id}|\0|é|\ud800",
  "\r\n|\r\nX-Key: a|; session=a|&api_key=a|api_key|API.KEY[]|session|other",
  '"|"; name="other|\r\n--|a|b|c|d|e|f|g|h',
].flatMap((list) => list.split("|"));
const base64 = (text) => Buffer.from(text).toString("base64");

function chooser(seed) {
  const random = xoroshiro128plus(seed);
  return (values) => values[uniformInt(random, 0, values.length - 1)];
}

test("no input changes the host, the rest of the path, or another parameter, header, cookie or part", async () => {
  const counts = { sent: 0, refused: 0 };
  for (let seed = 0; seed < 60; seed++) {
    const pick = chooser(seed);
    const text = () => Array.from({ length: pick([1, 1, 2, 3]) }, () => pick(PIECES)).join("");
    const value = () =>
      pick([
        text,
        text,
        () => [text(), text()],
        () => ({ [text()]: text() }),
        () => ({ [text()]: [text(), text()] }),
        () => ({ [text()]: { [text()]: [text()] } }),
      ])();
    const parameter = (name, place, ...styles) => ({
      name,
      in: place,
      style: pick(styles),
      explode: pick([true, false]),
      allowReserved: pick([true, false]),
      schema: {},
    });
    const parameters = [
      parameter("id", "path", "simple", "label", "matrix"),
      parameter("q", "query", "form", "spaceDelimited", "pipeDelimited", "deepObject"),
      parameter("other", "query", "form"),
      parameter("x-note", "header", "simple"),
      parameter("theme", "cookie", "form", "cookie"),
    ];
    const type = pick(["multipart/form-data", "application/x-www-form-urlencoded"]);
    const security = [{ query: [], header: [], cookie: [] }];
    const operation = { parameters, ...bodyOf({ properties: { field: {}, last: {} } }, type) };
    const document = operationOf(pick(["post /a/{id}/b", "post /a/.{id}/b", "post /a/{id}{id}/b"]), operation, {
      security,
      components: { securitySchemes: SCHEMES },
    });
    const api = importing(document, { secrets: { query: KEY, header: KEY, cookie: KEY } });

    for (let round = 0; round < 40; round++) {
      const inputs = {
        id: "1",
        other: "1",
        field: "1",
        last: "1",
        [pick(["id", "id", "q", "x-note", "theme", "field"])]: value(),
      };
      const label = `seed ${seed}: ${JSON.stringify(inputs)}`;
      const refusal = await api.skills[0].run(inputs, {}).then(
        () => undefined,
        (error) => error,
      );
      counts[refusal ? "refused" : "sent"]++;
      assert.equal(refusal?.code, api.requests.length === 0 ? "VALIDATION_ERROR" : undefined, label);
      if (refusal) continue;
      const { url, headers, bytes } = api.requests.pop();
      const { origin, pathname, searchParams, hash } = new URL(url);
      assert.deepEqual([origin, hash], [API, ""], label);
      assert.match(pathname, /^\/v1\/a\/[^/]+\/b$/, label);
      assert.doesNotMatch(decodeURIComponent(pathname), /[/\\]\.\.[/\\]/, label);
      const valuesOf = (pattern) => [...searchParams].filter(([name]) => pattern.test(name)).map(([, one]) => one);
      assert.deepEqual([valuesOf(/^api[_.]key(\[|$)/i), valuesOf(/^other$/)], [[KEY], ["1"]], label);
      const { "x-note": _, "content-type": contentType, cookie, ...others } = headers;
      assert.deepEqual(others, { "x-key": KEY }, label);
      assert.deepEqual(
        cookie.split(/; */).filter((pair) => !pair.startsWith("theme=")),
        [`session=${KEY}`],
        label,
      );
      const fields = [...(await new Response(bytes, { headers: { "content-type": contentType } }).formData())];
      assert.deepEqual(
        fields.filter(([name]) => name !== "field"),
        [["last", "1"]],
        label,
      );
    }
  }
  assert.ok(counts.sent > 1500 && counts.refused > 200, inspect(counts));
});

test("a key of a whole multipart body, or the boundary of an earlier call, adds no part", async () => {
  const api = importing(operationOf("post /a", bodyOf({ type: "object" }, "multipart/form-data")));
  const boundary = (await api.sent({ body: { a: "" } })).headers["content-type"].split("=")[1];
  const forged = `\r\n--${boundary}\r\nContent-Disposition: form-data; name="admin"\r\n\r\n1`;
  for (const body of [{ a: forged }, { [forged]: "" }, { 'a"; name="admin': "" }]) {
    const { bytes, headers } = await api.sent({ body });
    assert.deepEqual([...(await new Response(bytes, { headers }).formData())], Object.entries(body));
  }
});

test("a small input cannot make a huge request by having its name repeated", async () => {
  const api = importing(
    operationOf("get /a", { parameters: [{ name: "q", in: "query", style: "deepObject", schema: {} }] }),
  );
  await assert.rejects(api.call({ q: { ["a".repeat(100_000)]: Array(100_000).fill(1) } }), /larger than 8 MiB/);
  const encoding = { q: { style: "deepObject" } };
  const form = importing(
    operationOf("post /a", bodyOf({ properties: { q: {} } }, "multipart/form-data", { encoding })),
  );
  await assert.rejects(form.call({ q: { a: Array(10_001).fill(1) } }), /too many items/);
});

test("no secret appears in an output, an error, what onError hears or a descriptor", async () => {
  const spellings = [
    (text) => text,
    encodeURIComponent,
    (text) => encodeURIComponent(encodeURIComponent(text)),
    (text) => encodeURIComponent(text).replace(/%../g, (escape) => escape.toLowerCase()),
    (text) => JSON.stringify(text).replaceAll("/", "\\/").replaceAll("+", "\\u002B"),
    base64,
    (text) => base64(`a${text}b`),
    (text) => Buffer.from(`ab${text}c`).toString("base64url"),
  ];
  const typed = (body, type, status) => new Response(body, { status, headers: { "content-type": type } });
  const replies = [
    (text) => Response.json({ [text]: [text] }),
    (text) =>
      typed(
        JSON.stringify(text).replace(/(?<!\\)[k-q]/g, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`),
        "application/json",
      ),
    (text) => typed(text, "text/html"),
    (text) => typed(text, "application/octet-stream"),
    (text) => typed(Buffer.from(text, "utf16le"), "text/plain; charset=utf-16le"),
    (text) => Response.json({ text }, { status: 403 }),
    (text) => typed(text, "text/plain", 400),
    (text) => typed(text, "text/plain", 500),
    (text) => new Response(null, { status: 302, headers: { location: `https://b.example/?${text}` } }),
    (text) => Promise.reject(new TypeError("fetch failed", { cause: new Error(text) })),
  ];
  for (let seed = 0; seed < 300; seed++) {
    const pick = chooser(seed);
    const secret = Array.from({ length: 20 }, () => pick([..."abcklmnopq0123XYZ/+=_~"])).join("");
    const [source, spell, reply] = [
      pick([...Object.keys(SCHEMES), "headers", "function"]),
      pick(spellings),
      pick(replies),
    ];
    const own = { Authorization: `Token ${secret}` };
    const options = { headers: { headers: own }, function: { headers: () => own } }[source] ?? {
      secrets: { key: source === "basic" ? `ann:${secret}` : secret },
    };
    const quoted = source === "function" ? "" : secret;
    const schema = { description: quoted, default: quoted, example: [quoted], enum: [quoted] };
    const operation = {
      summary: quoted,
      parameters: [{ name: "a", in: "query", schema }],
      ...replyOf(pick(["application/json", "application/zip"])),
    };
    const api = importing(operationOf("get /a", operation, securedBy(SCHEMES[source])), {
      ...options,
      reply: () => reply(`<${spell(secret)}>`),
    });
    const result = await api.call().then(
      ({ output }) => (output instanceof Uint8Array ? Buffer.from(output).toString() : output),
      (error) => error,
    );

    const seen = inspect([result, api.errors], { depth: null });
    assert.match(seen, /\[redacted\]/, `seed ${seed}`);
    const middle = spell(secret).slice(6, 16);
    assert.ok(!(seen + JSON.stringify(api.skills)).includes(middle), `seed ${seed}: ${seen}`);
  }
});

test("a secret in a binary file is overwritten, and the file keeps its length", async () => {
  const file = (text) => new Uint8Array([255, ...Buffer.from(text), 0]);
  const document = operationOf("get /a", replyOf("application/pdf"), securedBy(SCHEMES.header));
  const api = importing(document, { secrets: { key: KEY }, reply: () => new Response(file(KEY)) });
  assert.deepEqual((await api.call()).output, file("*".repeat(KEY.length)));
});

test("a header that is plainly no secret is left in replies", async () => {
  const headers = { Accept: "application/json", "X-Api-Version": "2024-01-31" };
  const api = importing(operationOf("get /a"), { headers, reply: () => Response.json(headers) });
  assert.deepEqual((await api.call()).output, headers);
});

test("a secret goes only where the operation's security asks for it", async () => {
  const secrets = { query: "q1", header: "h1", cookie: "c1", basic: "ann:pé", bearer: "t1\n" };
  for (const [security, expected] of [
    [undefined, { authorization: "Bearer t1" }],
    [[], {}],
    [[{ other: [] }], {}],
    [[{}, { basic: [] }], { authorization: `Basic ${base64("ann:pé")}` }],
    [
      [{ header: [], other: [] }, { cookie: [], query: [] }, { bearer: [] }],
      { cookie: "session=c1", search: "?api_key=q1" },
    ],
  ]) {
    const more = { security: [{ bearer: [] }], components: { securitySchemes: SCHEMES } };
    const { url, headers } = await importing(operationOf("get /a", { security }, more), { secrets }).sent();
    assert.deepEqual({ ...headers, search: new URL(url).search }, { search: "", ...expected });
  }
});

test("a function gives headers for each call, and no input overrides them", async () => {
  const parameters = [
    { name: "X-Tenant", in: "header" },
    { name: "user", in: "cookie" },
    { name: "theme", in: "cookie" },
  ];
  const headers = async ({ principal }) => new Headers({ "x-tenant": principal.id, cookie: `user=${principal.id}` });
  const api = importing(operationOf("get /a", { parameters }), { headers });
  await api.skills[0].run({ "X-Tenant": "bob", user: "bob", theme: "dark" }, { principal: { id: "ann" } });
  assert.deepEqual(api.requests[0].headers, { "x-tenant": "ann", cookie: "user=ann; theme=dark" });
});

test("a redirect is followed only on the same origin, and never sends a write again", async () => {
  const paths = {
    "/a": { get: { operationId: "get" }, post: { operationId: "post", ...bodyOf({ properties: { a: {} } }) } },
  };
  for (const [name, status, location, expected] of [
    ["get", 301, "/b", ["GET /v1/a", "GET /b"]],
    ["post", 303, `${API}/b`, ["POST /v1/a", "GET /b"]],
    ["get", 307, "a", Array(6).fill("GET /v1/a")],
    ...[301, 302, 307, 308].map((code) => ["post", code, "/b", ["POST /v1/a"]]),
    ...[
      "https://b.example/b",
      "//b.example/b",
      "http://api.example.com/b",
      `${API}:8443/b`,
      "https://a@api.example.com/b",
    ].map((url) => ["get", 302, url, ["GET /v1/a"]]),
  ]) {
    const reply = ({ url, redirect }) =>
      url.endsWith("/b") ? Response.json(redirect) : new Response(null, { status, headers: { location } });
    const api = importing(documentOf(paths, securedBy(SCHEMES.header)), { secrets: { key: KEY }, reply });
    const { output, details } = await api.call({}, name).catch((error) => error);
    assert.deepEqual(
      api.requests.map(({ method, url }) => `${method} ${url.replace(API, "")}`),
      expected,
    );
    assert.deepEqual(output ?? details.details, expected.length === 2 ? "manual" : { status, body: null, location });
  }
});
