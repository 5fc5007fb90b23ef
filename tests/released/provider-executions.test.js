// A provider that has a store: polled calls, idempotency keys and deferred work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, eventually } from "./support/assertions.js";
import { ID, INPUTS, NEEDS_KEY, ORIGIN } from "./support/documents.js";
import { load } from "./support/installed.js";
import { ownStore } from "./support/own-store.js";
import { ABOUT, ALICE, BOB, DEFERRED, ask, authenticate, call, ended, poll, skill } from "./support/serving.js";

const { invoke } = await load("skill-sharing");
const { SkillError, createProvider, memoryStore } = await load("skill-sharing/provider");

const providing = (members, options) =>
  createProvider({ provider: ABOUT, skills: [skill(members)], store: memoryStore(), ...options });
const start = async (provider, init) => (await call(provider, init)).body.execution_id;

test("a call is accepted, held by waitUntil, and polled at the descriptor's status URL", async () => {
  const provider = providing();
  const { endpoint } = (await ask(provider, `/skills/${ID}`)).body;
  assert.equal(endpoint.status_url, `${ORIGIN}/invocations/{execution_id}`);

  const held = [];
  const reply = await call(provider, { context: { waitUntil: (work) => held.push(work) } });
  assertHas(reply, { status: 202, body: { skill_id: ID, status: /^(accepted|running)$/ } });
  assert.notEqual(held.length, 0);
  await Promise.all(held);
  const id = reply.body.execution_id;
  assertHas(await poll(provider, id), { status: 200, body: { execution_id: id, status: "completed", output: "HI" } });
  assertHas(await ask(provider, endpoint.result_url.replace("{execution_id}", id)), { body: { output: "HI" } });
  assertHas(await poll(provider, id, { method: "HEAD" }), { status: 200, body: undefined });
});

test("the package's client can call it", async () => {
  const provider = providing(NEEDS_KEY, { authenticate });
  const options = { fetch: (request) => provider.fetch(request), credentials: { apiKey: "alice-key" } };
  assertHas(await invoke(`${ORIGIN}/skills/${ID}`, INPUTS, options), { output: "HI" });
});

test("only the principal who started an execution can read it", async () => {
  const provider = providing(NEEDS_KEY, { authenticate });
  const id = await start(provider, { headers: ALICE });
  assertHas(await ended(provider, id, { headers: ALICE }), { output: "HI" });
  assertHas(await poll(provider, id, { headers: BOB }), { status: 404 });
  assert.ok([401, 404].includes((await poll(provider, id)).status));
});

test("an idempotency key runs once for each principal, and not with other inputs", async () => {
  let runs = 0;
  const provider = providing({ ...NEEDS_KEY, run: () => ++runs }, { authenticate });
  const keyed = (headers) => ({ headers: { ...headers, "idempotency-key": "order-1" } });
  const first = await start(provider, keyed(ALICE));
  assertHas(await ended(provider, first, keyed(ALICE)), { output: 1 });
  assert.equal(await start(provider, keyed(ALICE)), first);
  assertHas(await call(provider, { ...keyed(ALICE), inputs: { text: "other" } }), { status: 422 });
  assertHas(await ended(provider, await start(provider, keyed(BOB)), keyed(BOB)), { output: 2 });
});

test("complete ends deferred work from another provider on the same store, once", async () => {
  const store = memoryStore();
  let handedOver;
  const provider = providing({ ...DEFERRED, run: (_inputs, context) => (handedOver = context.executionId) }, { store });
  const id = await start(provider);
  assert.equal(handedOver, id);
  assertHas(await poll(provider, id), { headers: { "retry-after": /^\d+$/ }, body: { status: /accepted|running/ } });

  const { complete, fail } = providing(DEFERRED, { store });
  assert.equal(await complete(id, { verdict: "approved" }), true);
  assert.equal(await complete(id, { verdict: "changed" }), false);
  assert.equal(await fail(id, "Too late"), false);
  assertHas((await poll(provider, id)).body, { status: "completed", output: { verdict: "approved" } });
  await assertFails(complete("absent", 1), { code: "SKILL_NOT_FOUND" });
  await assertFails(fail("absent", "No"), { code: "SKILL_NOT_FOUND" });
});

test("fail tells the caller a message, a SkillError or a plain error, but not an exception", async () => {
  const heard = [];
  const provider = providing(DEFERRED, { onError: (error) => heard.push(error) });
  const plain = { code: "DECLINED", message: "No", details: { by: "reviewer" } };
  const exception = new Error("confidential");
  for (const [given, error] of [
    ["Declined", { code: "EXECUTION_FAILED", message: "Declined" }],
    [new SkillError("PERMISSION_DENIED", "No"), { code: "PERMISSION_DENIED", message: "No" }],
    [plain, plain],
    [exception, { code: "EXECUTION_FAILED", message: /^(?!.*confidential)/ }],
  ]) {
    const id = await start(provider);
    assert.equal(await provider.fail(id, given), true);
    assertHas((await poll(provider, id)).body, { status: "failed", error });
  }
  assert.ok(heard.includes(exception));
});

test("complete and fail take the env that has the store", async () => {
  const provider = createProvider((env) => ({ provider: ABOUT, skills: [skill(DEFERRED)], store: env.STORE }));
  const one = { STORE: memoryStore() };
  const other = { STORE: memoryStore() };
  const first = await start(provider, { env: one });
  const second = await start(provider, { env: other });
  assert.equal(await provider.complete(first, "done", one), true);
  assert.equal(await provider.fail(second, "No", other), true);
  assertHas((await poll(provider, first, { env: one })).body, { output: "done" });
});

test("deferred work that nobody ends times out", async () => {
  const provider = providing({ ...DEFERRED, timeout_ms: 30 });
  const id = await start(provider);
  assertHas(await ended(provider, id), { status: "timeout" });
  assert.equal(await provider.complete(id, "late"), false);
});

test("retentionMs says how long an ended execution is kept", async () => {
  const provider = providing(DEFERRED, { store: ownStore(), retentionMs: 50 });
  const id = await start(provider);
  assert.equal(await provider.complete(id, "done"), true);
  await eventually(async () => (await poll(provider, id)).status === 404);
});

test("a memoryStore whose capacity is taken by running work refuses new calls", async () => {
  async function acceptedOfFifty(store) {
    const provider = providing(DEFERRED, { store, onError() {} });
    for (let accepted = 0; accepted < 50; accepted++) {
      const { status } = await call(provider);
      if (status === 503) return accepted;
      assert.equal(status, 202);
    }
    return 50;
  }
  assert.equal(await acceptedOfFifty(memoryStore()), 50);
  const accepted = await acceptedOfFifty(memoryStore({ capacity: 5000 }));
  assert.ok(accepted > 0 && accepted < 50, `${accepted} calls were accepted.`);
});
