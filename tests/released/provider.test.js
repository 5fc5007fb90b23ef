// A provider's routes, access rules and options, seen over HTTP.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHas, assertLists, idsOf } from "./support/assertions.js";
import { ID, INDEX_PATH, KEYS_PATH, NEEDS_KEY, ORIGIN, entry, input, needsOAuth } from "./support/documents.js";
import { load } from "./support/installed.js";
import { ABOUT, ALICE, BOB, CALLER, ask, authenticate, call, skill } from "./support/serving.js";

const { SkillError, createProvider } = await load("skill-sharing/provider");

const DESCRIPTOR_PATH = `/skills/${ID}`;
const providing = (members, options) => createProvider({ provider: ABOUT, skills: [skill(members)], ...options });

test("the index lists the skills, and filters them by type", async () => {
  const provider = providing({}, { skills: [skill(), skill({ id: "example.a.task", capability_type: "task" })] });
  assertHas(await ask(provider, INDEX_PATH), {
    status: 200,
    headers: { "content-type": /^application\/json/, "cache-control": /public/ },
    body: {
      protocol: { version: "1.0.0" },
      provider: ABOUT,
      skills: [entry({ descriptor_url: ORIGIN + DESCRIPTOR_PATH }), { id: "example.a.task" }],
    },
  });
  assert.deepEqual(idsOf((await ask(provider, `${INDEX_PATH}?type=task`)).body.skills), ["example.a.task"]);
  assertHas(await ask(provider, `${INDEX_PATH}?type=no-such-type`), { status: 400 });
});

test("a descriptor has the skill's members, and defaults for those left out", async () => {
  assertHas((await ask(providing(), DESCRIPTOR_PATH)).body, {
    protocol: { version: "1.0.0" },
    id: ID,
    provider: ABOUT,
    inputs: skill().inputs,
    endpoint: { url: `${ORIGIN}${DESCRIPTOR_PATH}/invoke`, method: "POST", timeout_ms: 30_000 },
    output: { content_type: "application/json" },
    auth: { type: "none" },
    access: "public",
  });

  const members = {
    tags: ["text"],
    documentation_url: `${ORIGIN}/docs`,
    created_at: "2026-01-01T00:00:00Z",
    updated_at: "2026-01-02T00:00:00Z",
    output: { content_type: "application/json", description: "The text", schema: { type: "string" } },
  };
  const about = { ...ABOUT, contact: "help@a.example" };
  const kept = { timeout_ms: 5000, retry: { max_attempts: 2, backoff_ms: 10 } };
  const provider = providing({ ...members, endpoint: { ...kept, url: "https://b.example" } }, { provider: about });
  const endpoint = { ...kept, url: `${ORIGIN}${DESCRIPTOR_PATH}/invoke` };
  assertHas((await ask(provider, DESCRIPTOR_PATH)).body, { ...members, provider: about, endpoint });
});

test("documents answer HEAD and conditional requests", async () => {
  const provider = providing();
  for (const path of [INDEX_PATH, DESCRIPTOR_PATH]) {
    const head = await ask(provider, path, { method: "HEAD" });
    assertHas(head, { status: 200, headers: { etag: /"/ }, body: undefined });
    assertHas(await ask(provider, path, { headers: { "if-none-match": head.headers.etag } }), { status: 304 });
  }
});

test("without a store a call is answered at once, and run gets its inputs and context", async () => {
  let seen;
  function run(inputs, { principal, caller, context, signal, executionId }) {
    seen = { inputs, principal, caller, context, isAborted: signal.aborted, executionId };
    return { done: true };
  }
  const inputs = [input("text", "string"), input("count", "integer", { default: 3 }), input("tone", "string")];
  const context = { trace_id: "t1", priority: "low" };
  const reply = await call(providing({ inputs, run }), { inputs: { text: "hi", tone: null }, members: { context } });
  const timestamps = { created_at: /^\d{4}-/, updated_at: /^\d{4}-/, completed_at: /^\d{4}-/ };
  assertHas(reply, { status: 200, body: { skill_id: ID, status: "completed", output: { done: true }, timestamps } });
  assertHas(seen, { principal: null, caller: CALLER, context, isAborted: false, executionId: reply.body.execution_id });
  assert.deepEqual(seen.inputs, { text: "hi", count: 3 });
});

test("a string stays in the envelope, whatever the output's content type", async () => {
  assertHas(await call(providing({ output: { content_type: "text/plain" } })), { body: { output: "HI" } });
});

test("a thrown SkillError reaches the caller, and any other exception only onError", async () => {
  const members = { details: { plan: "free" }, retry: { suggested_delay_ms: 5, max_attempts: 2 } };
  const refusing = providing({ run: () => Promise.reject(new SkillError("PERMISSION_DENIED", "No", members)) });
  assertHas((await call(refusing)).body, {
    status: "failed",
    error: { code: "PERMISSION_DENIED", message: "No", ...members },
  });

  const heard = [];
  const crash = new Error("confidential");
  const onError = (error, about) => heard.push({ isCrash: error === crash, about });
  const { body } = await call(providing({ run: () => Promise.reject(crash) }, { onError }));
  assertHas(body, { status: "failed", error: { code: "EXECUTION_FAILED" } });
  assert.doesNotMatch(JSON.stringify(body), /confidential/);
  assertLists(heard, { isCrash: true, about: { executionId: body.execution_id } });
});

test("timeout_ms, or a caller's shorter one, ends a run and aborts its signal", async () => {
  for (const [timeout, context] of [
    [200, { timeout_ms: 3_600_000 }],
    [3_600_000, { timeout_ms: 200 }],
  ]) {
    let signal;
    function run(_inputs, given) {
      signal = given.signal;
      return new Promise((resolve) => setTimeout(resolve, 8000, "late").unref());
    }
    const { body } = await call(providing({ timeout_ms: timeout, run }), { members: { context } });
    assertHas(body, { status: "timeout", error: { code: "INVOCATION_TIMEOUT" } });
    assert.equal(signal.aborted, true);
  }
});

test("a bad request is refused with the protocol's envelope, and nothing runs", async () => {
  let runs = 0;
  const provider = providing({ inputs: [input("text", "string", { schema: { pattern: "^h" } })], run: () => ++runs });
  const path = `${DESCRIPTOR_PATH}/invoke`;
  const malformed = { method: "POST", body: "{ nope", headers: { "content-type": "application/json" } };
  const invalid = (details) => ({ status: 400, body: { error: { code: "VALIDATION_ERROR", ...details } } });
  const absent = { status: 404, body: { error: { code: "SKILL_NOT_FOUND" } } };
  for (const [reply, expected] of [
    [await call(provider, { inputs: { text: 1 } }), invalid({ details: [{ code: "wrong-type" }] })],
    [await call(provider, { inputs: { text: "x" } }), invalid({ details: [{ code: "pattern-mismatch" }] })],
    [await call(provider, { members: { caller: undefined } }), invalid()],
    [await ask(provider, path, malformed), invalid()],
    [await call(provider, { id: "example.a.absent" }), absent],
    [await ask(provider, "/skills/example.a.absent"), absent],
    [await ask(provider, "/invocations/absent"), absent],
    [await ask(provider, KEYS_PATH), absent],
    [await ask(provider, "/no/such/route"), absent],
    [await ask(provider, path), { status: 405, headers: { allow: /POST/ } }],
    [await ask(provider, INDEX_PATH, { json: {} }), { status: 405, headers: { allow: /GET/ } }],
    [await call(provider, { headers: { "content-encoding": "gzip" } }), { status: 415 }],
    [await call(provider, { headers: { "content-type": "text/plain", origin: "https://b.example" } }), { status: 415 }],
  ]) {
    assertHas(reply, expected);
    assertHas(reply.body, { error: { code: /^[A-Z_]+$/, message: /./ } });
  }
  assert.equal(runs, 0);
});

test("maxBytes limits a request and a result", async () => {
  const options = { maxBytes: 2000, onError() {} };
  assertHas(await call(providing({}, options)), { body: { output: "HI" } });
  assertHas(await call(providing({}, options), { inputs: { text: "x".repeat(3000) } }), { status: 413 });
  assertHas(await call(providing({ run: () => "x".repeat(3000) }, options)), { body: { status: "failed" } });
});

test("access and scopes decide who sees a skill and who calls it", async () => {
  for (const [access, headers, isListed, described, called] of [
    ["restricted", {}, true, 200, 401],
    ["restricted", BOB, true, 200, 403],
    ["restricted", ALICE, true, 200, 200],
    ["private", {}, false, 404, 404],
    ["private", BOB, false, 404, 404],
    ["private", ALICE, true, 200, 200],
  ]) {
    const provider = providing({ ...NEEDS_KEY, access, scopes: ["write"] }, { authenticate });
    assertHas(await ask(provider, INDEX_PATH, { headers }), {
      headers: { "cache-control": /private/ },
      body: { skills: isListed ? [{ id: ID, access }] : [] },
    });
    assertHas(await ask(provider, DESCRIPTOR_PATH, { headers }), { status: described });
    assertHas(await call(provider, { headers }), { status: called });
  }
});

test("a skill with auth and no access is public", async () => {
  const provider = providing({ auth: { type: "api_key" } }, { authenticate, onError() {} });
  assertHas(await call(provider), { status: 200, body: { output: "HI" } });
});

test("run gets the whole principal that authenticate gave", async () => {
  const run = (_inputs, { principal }) => principal;
  const provider = providing({ ...NEEDS_KEY, run }, { authenticate: async (request) => authenticate(request) });
  assertHas((await call(provider, { headers: ALICE })).body.output, { id: "alice", scopes: ["write"], team: "red" });
});

test("a 401 says how to get in, and wrong credentials get one on every route", async () => {
  for (const [members, details] of [
    [NEEDS_KEY, { header: "X-API-Key" }],
    [needsOAuth(), { authorization_url: "https://id.example/authorize", token_url: "https://id.example/token" }],
  ]) {
    const provider = providing(members, { authenticate });
    const body = { error: { code: "AUTH_REQUIRED", details } };
    assertHas(await call(provider), { status: 401, headers: { "www-authenticate": /./ }, body });
    assertHas(await ask(provider, INDEX_PATH, { headers: { authorization: "Bearer wrong" } }), { status: 401 });
  }
});

test("an authenticate that throws gives a 503, and goes to onError", async () => {
  const heard = [];
  const options = { authenticate: () => Promise.reject(new Error("Down")), onError: (error) => heard.push(error) };
  assertHas(await call(providing(NEEDS_KEY, options), { headers: ALICE }), { status: 503 });
  assert.notEqual(heard.length, 0);
});

test("baseUrl starts every published URL, which otherwise has the request's origin", async () => {
  const { body } = await ask(providing(), `https://b.example${INDEX_PATH}`);
  assertHas(body.skills, [{ descriptor_url: `https://b.example${DESCRIPTOR_PATH}` }]);
  for (const baseUrl of ["https://proxy.example/api", new URL("https://proxy.example/api")]) {
    // A proxy may or may not take the base path off.
    for (const path of [DESCRIPTOR_PATH, `/api${DESCRIPTOR_PATH}`]) {
      const { endpoint } = (await ask(providing({}, { baseUrl }), path)).body;
      assert.equal(endpoint.url, `https://proxy.example/api${DESCRIPTOR_PATH}/invoke`);
    }
  }
});

test("cors chooses the pages that may read replies", async () => {
  const origin = "https://page.example";
  for (const [cors, allowed] of [
    [undefined, "*"],
    [true, "*"],
    [[origin], origin],
    [["https://other.example"], undefined],
    [false, undefined],
  ]) {
    const headers = { "access-control-allow-origin": allowed, "access-control-allow-credentials": undefined };
    assertHas(await ask(providing({}, { cors }), INDEX_PATH, { headers: { origin } }), { status: 200, headers });
  }
  const asked = { origin, "access-control-request-method": "POST", "access-control-request-headers": "x-api-key" };
  assertHas(await ask(providing(), `${DESCRIPTOR_PATH}/invoke`, { method: "OPTIONS", headers: asked }), {
    status: 204,
    headers: { "access-control-allow-methods": /POST/, "access-control-allow-headers": /x-api-key/i },
  });
});

test("the options may be a function of env, and fetch needs no this", async () => {
  const { fetch } = createProvider((env) => ({ provider: { name: env.NAME }, skills: [skill()] }));
  for (const NAME of ["First", "Second"]) {
    const reply = await fetch(new Request(ORIGIN + INDEX_PATH), { NAME });
    assertHas(await reply.json(), { provider: { name: NAME } });
  }
});

test("a mistake in the options throws at once", () => {
  assert.throws(() => providing({}, { noSuchOption: true }), TypeError);
  assert.throws(() => providing({ run: undefined }), TypeError);
  assert.throws(() => providing({ capability_type: "no-such-type" }), SkillError);
  assert.throws(() => providing(NEEDS_KEY), Error);
  assert.throws(() => providing({ deferred: true, timeout_ms: 1000 }), Error);
});
