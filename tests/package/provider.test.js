// A provider's HTTP manners, its refusals, and the mistakes that it names at construction.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createConsumer } from "../harness/consumer.js";

let consumer, client, createProvider, memoryStore, SkillError;
let DEFERRED, ID, INDEX, ORIGIN, RESTRICTED, authenticate, callBody, providing, read, shout;
before(async () => {
  client = await (consumer = await createConsumer()).load();
  ({ createProvider, memoryStore, SkillError } = await consumer.load("provider.js"));
  ({ DEFERRED, ID, INDEX, ORIGIN, RESTRICTED, authenticate, callBody, providing, read, shout } =
    await consumer.load("behaviour/server/fixtures.js"));
});
after(() => consumer.remove());

const withSchema = (schema) => ({ inputs: [{ ...shout().inputs[0], schema }] });
const post = (ask, body, headers) => ask(`/skills/${ID}/invoke`, { method: "POST", body, headers, duplex: "half" });

test("construction names each mistake", () => {
  for (const [skill, options, message] of [
    [{ version: "1.0" }, {}, /"com.example.shout-v1", at skills\[0\].*\/version/],
    [{ acces: "private" }, {}, /"acces"/],
    [{ access: null }, {}, /\/access must be/],
    [{ timeout_ms: 0 }, {}, /timeout_ms must be at least 1/],
    [{ timeout_ms: Infinity }, {}, /holds Infinity/],
    [{ id: ".." }, {}, /cannot be part of a URL/],
    [withSchema({ maxLength: "5" }), {}, /maxLength/],
    [{ run: undefined }, {}, /skills\[0\].run must be a function/],
    [{ scopes: "read" }, {}, /scopes must be an array/],
    [{ scopes: ["read"] }, {}, /has scopes, but is public/],
    [{ access: "private" }, { authenticate }, /needs auth/],
    [RESTRICTED, {}, /needs an authenticate function/],
    [{ auth: { type: "api_key", header: "Host" } }, {}, /HTTP needs for itself/],
    [DEFERRED, {}, /needs a store/],
    [{ deferred: true }, { store: memoryStore() }, /needs a timeout_ms/],
    [{}, { skills: [shout(), shout()] }, /is there twice/],
    [{}, { skills: [], provider: {} }, /provider is not valid.*name/],
    [{}, { baseUrl: "a.example" }, /baseUrl must be/],
    [{}, { baseUrl: "https://a.example/?x" }, /baseUrl must be/],
    [{}, { cors: ["https://a.example/app"] }, /cors must be/],
    [{}, { store: new Map() }, /store must be a store/],
    [{}, { authenticte: authenticate }, /no member "authenticte"/],
  ]) {
    assert.throws(() => providing(skill, options), { message });
  }
});

test("a bad request gets a 4xx that names the cause, and runs nothing", async () => {
  let runs = 0;
  const { ask, call, errors } = providing({ run: () => ++runs });
  for (const [asking, status, message] of [
    [post(ask), 400, /cannot be read/],
    [post(ask, '{"a":1,}'), 400, /comma/],
    [post(ask, Buffer.from("\ufeff{}", "utf16le")), 400, /not UTF-8/],
    [post(ask, "[".repeat(100_000)), 400, /nested more than 100/],
    [post(ask, "null"), 400, /must be an object/],
    [post(ask, new ReadableStream({ pull: (stream) => stream.error(new Error("Cut")) })), 400, /broke off/],
    [post(ask, " ".repeat(8 * 2 ** 20 + 1)), 413, /8 MiB/],
    [call({ caller: undefined }), 400, /caller/],
    [call({ inputs: [] }), 400, /inputs must be an object/],
    [call({ inputs: {} }), 400, /"text" is required/],
    [call({ inputs: { text: 1 } }), 400, /must be a string/],
    [call({ inputs: { text: "", loud: true } }), 400, /"loud" is not one/],
    [
      post(ask, JSON.stringify(callBody()).replace('"hi"', "[-1e999]")),
      400,
      /-1e999, which a JavaScript number cannot hold/,
    ],
    [call({ skill_id: "other" }), 400, /skill_id is "other"/],
    [call({ context: { timeout_ms: 0 } }), 400, /at least 1/],
    [call({}, { "content-encoding": "gzip" }), 415, /compressed/],
    [call({}, { origin: "https://b.example" }), 415, /application\/json/],
    [ask(`${INDEX}?type=API`), 400, /"api".*not "API"/],
    [ask(`${INDEX}?type=api&type=task`), 400, /several types/],
    [ask("/skills/%ff"), 400, /escapes/],
    [ask("/skills/%zz"), 404, /no such skill/],
    [ask("/invocations/é"), 404, /no such execution/],
    [ask("/"), 404, /well-known/],
  ]) {
    const { status: actual, body, headers } = await asking;
    assert.match(body.error.message, message);
    assert.deepEqual([actual, body.error.code], [status, status === 404 ? "SKILL_NOT_FOUND" : "VALIDATION_ERROR"]);
    assert.deepEqual([headers["cache-control"], headers["access-control-allow-origin"]], ["no-store", "*"]);
  }
  assert.deepEqual([runs, errors], [0, []]);
});

test("a BOM, CRLF and an unknown member in a request change nothing", async () => {
  const text = `\ufeff${JSON.stringify(callBody({ mandate_ref: "m" }), null, 2).replaceAll("\n", "\r\n")}`;
  assert.equal((await post(providing().ask, text)).body.output, "HI");
});

test("a body that never ends is refused while it streams, whatever length it claims", async () => {
  for (const headers of [{}, { "content-length": "10" }]) {
    let [sent, isCancelled] = [0, false];
    const body = new ReadableStream({
      pull: (stream) => stream.enqueue(new Uint8Array(100), (sent += 100)),
      cancel: () => void (isCancelled = true),
    });
    assert.equal((await post(providing({}, { maxBytes: 1000 }).ask, body, headers)).status, 413);
    assert.deepEqual([sent < 2000, isCancelled], [true, true]);
  }
});

test("an input that is too costly to check is refused, and a schema that cannot compile is reported", async () => {
  const costly = providing(withSchema({ pattern: "^(a|aa)+\\1b$" }));
  const { status, body } = await costly.call({ inputs: { text: `${"a".repeat(200)}!` } });
  assert.deepEqual([status, /too much work/.test(body.error.message)], [400, true]);

  const broken = providing(withSchema({ $ref: "#/nowhere" }));
  assert.equal((await broken.call()).body.output, "HI");
  assert.match(broken.errors[0].message, /"text" was not checked/);
});

test("HEAD, 405 and ETag", async () => {
  const { ask } = providing({}, { store: memoryStore() });
  for (const path of [INDEX, `/skills/${ID}`]) {
    const { headers, body } = await ask(path);
    assert.equal(headers["cache-control"], "public, max-age=60");
    const length = String(JSON.stringify(body).length);
    assert.deepEqual(await ask(path, { method: "HEAD" }), {
      status: 200,
      headers: { ...headers, "content-length": length },
      body: "",
    });
    for (const [held, status] of [
      [headers.etag, 304],
      [`"x", W/${headers.etag}`, 304],
      ["*", 304],
      ['"x"', 200],
    ]) {
      const again = await ask(path, { headers: { "if-none-match": held } });
      assert.deepEqual([again.status, again.headers.etag, again.body === ""], [status, headers.etag, status === 304]);
    }
  }
  assert.notEqual((await ask(INDEX)).headers.etag, (await ask(`${INDEX}?type=task`)).headers.etag);
  for (const path of [INDEX, `/skills/${ID}`, "/invocations/x", `/skills/${ID}/invoke`]) {
    const { status, headers } = await ask(path, { method: "PUT" });
    assert.deepEqual([status, headers.allow], [405, path.endsWith("invoke") ? "POST, OPTIONS" : "GET, HEAD, OPTIONS"]);
  }
});

test("a preflight is answered before anyone is authenticated, for the origins that cors allows", async () => {
  const asked = { origin: "https://b.example", "access-control-request-headers": "authorization,x-api-key" };
  for (const [cors, allowed, vary] of [
    [undefined, "*", undefined],
    [["https://B.example/"], "https://b.example", "Origin"],
    [["https://c.example"], undefined, "Origin"],
    [false, undefined, undefined],
  ]) {
    const { ask, errors } = providing(RESTRICTED, { cors, authenticate: assert.fail });
    const { status, headers } = await ask(`/skills/${ID}/invoke`, { method: "OPTIONS", headers: asked });
    assert.deepEqual([status, headers["access-control-allow-origin"], errors], [204, allowed, []]);
    assert.equal(headers["access-control-allow-headers"], allowed && "authorization,x-api-key");
    assert.equal(headers["access-control-allow-credentials"], undefined);
    const index = await providing({}, { cors }).ask(INDEX, { headers: asked });
    assert.deepEqual([index.headers["access-control-allow-origin"], index.headers.vary], [allowed, vary]);
  }
});

test("a 401 says how to get in, and a 403 which scopes are missing", async () => {
  const keyed = providing(
    { ...RESTRICTED, auth: { type: "api_key", header: "X-Key" }, scopes: ["a", "b"] },
    { authenticate },
  );
  for (const reply of [await keyed.call(), await keyed.ask(INDEX, { headers: { "x-key": "wrong" } })]) {
    assert.equal(reply.headers["www-authenticate"], 'ApiKey realm="skills", header="X-Key"');
    assert.deepEqual(reply.body.error.details, { required_auth_type: "api_key", header: "X-Key" });
  }
  const { error } = (await keyed.call({}, { authorization: "Bearer ann:a" })).body;
  assert.deepEqual(
    [error.code, error.details],
    ["PERMISSION_DENIED", { required_scopes: ["a", "b"], missing_scopes: ["b"] }],
  );
});

test("our client renews an expired token on a provider's 401, even to discover", async () => {
  const oauth2 = { authorization_url: "https://id.example/a", token_url: "https://id.example/t", scopes: { read: "" } };
  const auth = { type: "oauth2", oauth2 };
  const skills = [
    shout({ access: "restricted", auth }),
    shout({ id: "com.example.hidden", access: "private", auth, scopes: ["read"] }),
  ];
  const provider = providing({}, { skills, authenticate });
  const fetch = async (request) =>
    request.url === oauth2.token_url
      ? Response.json({ access_token: `ann:${(await request.formData()).get("scope")}` })
      : provider.fetch(request);
  const credentials = { oauth2: { clientId: "app", clientSecret: "secret", tokens: { accessToken: "bad-token" } } };
  assert.equal((await client.discover(ORIGIN, { fetch, credentials })).skills.length, 2);
});

test("a fault in authenticate lets nobody in, and is told only to the operator", async () => {
  for (const [faulty, told, expected = 503] of [
    [() => Promise.reject(new Error("hunter2")), /hunter2/],
    [() => true, /must give null, or \{ id/],
    [() => ({ id: "" }), /must give null, or \{ id/],
    [async (request) => ({ id: await request.text() }), /request\.clone\(\)/, 500],
  ]) {
    const { call, errors } = providing({ ...RESTRICTED, run: assert.fail }, { authenticate: faulty });
    const { status, body } = await call();
    assert.deepEqual([status, errors.length], [expected, 1]);
    assert.match(`${errors[0].message} ${errors[0].cause}`, told);
    assert.doesNotMatch(body.error.message, told);
  }
  const cloning = async (request) => ({ id: (await request.clone().json()).caller.id });
  assert.equal((await providing(RESTRICTED, { authenticate: cloning }).call()).body.output, "HI");
});

test("an idempotency key counts for one principal and one skill, and for the same inputs", async () => {
  let runs = 0;
  const skills = [shout({ run: () => ++runs }), shout({ id: "a.other", run: () => ++runs })];
  const { ask, call } = providing({}, { skills, authenticate, store: memoryStore() });
  const keyed = { "idempotency-key": "1" };
  for (const _ of [1, 2]) {
    for (const who of [{}, { "x-api-key": "ann" }, { "x-api-key": "bob" }]) await call({}, { ...keyed, ...who });
    await ask("/skills/a.other/invoke", {
      method: "POST",
      headers: keyed,
      body: JSON.stringify(callBody({ skill_id: "a.other" })),
    });
  }
  const { status, body } = await call({ inputs: { text: "other" } }, keyed);
  assert.deepEqual([runs, status, /other inputs/.test(body.error.message)], [4, 422, true]);
});

test("knowing an idempotency key does not give an execution's id", async () => {
  const providers = [1, 2].map(() => providing({}, { store: memoryStore() }));
  const ids = await Promise.all(
    providers.map(async ({ call }) => (await call({}, { "idempotency-key": "1" })).body.execution_id),
  );
  assert.deepEqual([(await providers[0].poll(ids[0])).status, (await providers[0].poll(ids[1])).status], [200, 404]);
});

test("deferred work is handed over before the 202, and has a Retry-After that grows and that pages can read", async (t) => {
  let isHandedOver = false;
  const run = async () => (isHandedOver = await sleep(30, true));
  const { call, poll, complete } = providing({ ...DEFERRED, run }, { store: memoryStore() });
  const { headers, body } = await call();
  assert.deepEqual([isHandedOver, headers["retry-after"]], [true, "1"]);
  assert.match(headers["access-control-expose-headers"], /Retry-After/);
  const later = Date.now() + 3_600_000;
  t.mock.method(Date, "now", () => later);
  assert.equal((await poll(body.execution_id)).headers["retry-after"], "30");
  await complete(body.execution_id);
  assert.equal((await poll(body.execution_id)).headers["retry-after"], undefined);
});

test("a deferred run can end its own execution, or fail it by throwing", async () => {
  const store = memoryStore();
  const own = providing({ ...DEFERRED, run: (_, { executionId }) => own.complete(executionId, "early") }, { store });
  const throwing = providing({ ...DEFERRED, run: () => Promise.reject(new Error("No queue")) }, { store });
  for (const [{ call, poll, idle }, status] of [
    [own, "completed"],
    [throwing, "failed"],
  ]) {
    const { body } = await call();
    await idle();
    assert.equal((await poll(body.execution_id)).body.status, status);
  }
});

test("fail tells the caller what was written for it, and not an exception", async () => {
  const { call, poll, fail, errors } = providing(DEFERRED, { store: memoryStore() });
  const caught = Object.assign(new Error("db:5432"), { code: "ECONNREFUSED" });
  for (const [error, told] of [
    ["Declined", { code: "EXECUTION_FAILED", message: "Declined" }],
    [
      { code: "DECLINED", message: "No", stack: "…", retry: {} },
      { code: "DECLINED", message: "No" },
    ],
    [
      new SkillError("VALIDATION_ERROR", "Bad", { details: [1] }),
      { code: "VALIDATION_ERROR", message: "Bad", details: [1] },
    ],
    [caught, { code: "EXECUTION_FAILED", message: "The skill failed. Its provider has the details." }],
  ]) {
    const id = (await call()).body.execution_id;
    assert.deepEqual([await fail(id, error), (await poll(id)).body.error], [true, told]);
  }
  assert.deepEqual(errors, [caught]);
  await assert.rejects(fail("exec_none", "No"), { code: "SKILL_NOT_FOUND" });
  await assert.rejects(providing().fail("exec_none", "No"), { name: "TypeError", message: /has a store/ });
});

test("options that are a function are built once for each env that differs", async () => {
  const names = [];
  const provider = createProvider(({ NAME }) => ({ provider: { name: (names.push(NAME), NAME) }, skills: [] }));
  const first = { NAME: "a" };
  const served = [];
  for (const env of [first, { NAME: "a", incoming: {} }, undefined, { NAME: "b" }, first]) {
    served.push((await read(await provider.fetch(new Request(ORIGIN + INDEX), env))).body.provider.name);
  }
  assert.deepEqual([served.join(""), names.join("")], ["aaaba", "ab"]);
});

test("envs that hide their values are not taken for one", async () => {
  const provider = createProvider((env) => ({ provider: { name: env.get("name") }, skills: [] }));
  for (const name of ["a", "b"]) {
    const response = await provider.fetch(new Request(ORIGIN + INDEX), new Map([["name", name]]));
    assert.equal((await response.json()).provider.name, name);
  }
});

test("a skill's inherited members count, its access above all", async () => {
  class Secret {
    get access() {
      return "private";
    }
    helper() {}
  }
  const own = shout({ auth: RESTRICTED.auth });
  for (const skill of [Object.assign(new Secret(), own), Object.create({ ...own, access: "private" })]) {
    const { call } = providing({}, { skills: [skill], authenticate });
    assert.deepEqual([(await call()).status, (await call({}, { "x-api-key": "ann" })).body.output], [404, "HI"]);
  }
});

test("a refusal is not much larger than the request, however long a name its problems share", async () => {
  const schema = { additionalProperties: { items: { type: "string" } } };
  const { call } = providing({ inputs: [{ name: "map", type: "object", description: "", required: true, schema }] });
  const { status, body } = await call({ inputs: { map: { ["k".repeat(200_000)]: Array(100).fill(0) } } });
  assert.deepEqual([status, JSON.stringify(body).length < 210_000], [400, true]);
});

test("a repeat's inputs may be spelled in another way", async () => {
  const inputs = [{ name: "text", type: "object", description: "", required: true }];
  const { ask } = providing({ inputs, run() {} }, { store: memoryStore() });
  const send = (text) => post(ask, JSON.stringify(callBody()).replace('"hi"', text), { "idempotency-key": "1" });
  assert.deepEqual((await send('{"a":1,"b":"é"}')).body, (await send('{ "b": "\\u00e9", "a": 1.0 }')).body);
});
