// A registry's functions, routes and options.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, assertLists, idsOf } from "./support/assertions.js";
import { ID, INDEX_PATH, ORIGIN, entry, inSignedEdition, index } from "./support/documents.js";
import { load } from "./support/installed.js";
import { network, redirectTo, slowly } from "./support/network.js";
import { ask } from "./support/serving.js";

const { discover } = await load("skill-sharing");
const { createRegistry, memoryStore } = await load("skill-sharing/registry");

const INDEX_URL = ORIGIN + INDEX_PATH;
const TASK = entry({ id: "example.a.task", name: "Translator", description: "Résumés 翻訳", capability_type: "task" });
const { fetch } = network({ [INDEX_PATH]: index([entry(), TASK]) });

const listed = async (registry, query = "", init) => idsOf((await ask(registry, `/skills${query}`, init)).body.skills);

test("add lists a provider's public skills, and remove drops them", async () => {
  const secret = entry({ id: "example.a.secret", access: "private" });
  const registry = createRegistry({ fetch: network({ [INDEX_PATH]: index([entry(), secret]) }).fetch });
  const { add, remove } = registry;
  assertHas(await add("a.example"), { url: INDEX_URL, listed: 1, rejected: [{ id: secret.id }] });
  assertHas(await ask(registry, "/skills"), {
    status: 200,
    headers: { "cache-control": /public/ },
    body: { skills: [entry()] },
  });
  assertHas(await ask(registry, "/skills", { method: "HEAD" }), { status: 200, body: undefined });
  await assertFails(add("absent.example"), { code: "SKILL_NOT_FOUND" });
  assert.equal(await remove(new URL(ORIGIN)), true);
  assert.equal(await remove("a.example"), false);
  assert.deepEqual(await listed(registry), []);
  assert.deepEqual(await listed(createRegistry()), []);
});

test("an index of edition 1.0 that is not verified lists nothing", async () => {
  const registry = createRegistry({ fetch: network({ [INDEX_PATH]: inSignedEdition(index()) }).fetch });
  const crawl = await registry.add(new URL(ORIGIN));
  assert.equal(crawl.listed, 0);
  assertLists(crawl.rejected[0].errors, { code: "unverified" });
});

test("type filters the list, and each word of q must begin a word of the entry", async () => {
  const registry = createRegistry({ fetch });
  await registry.add("a.example");
  for (const [query, expected] of Object.entries({
    "?type=task": [TASK.id],
    "?q=TRANSL": [TASK.id],
    "?q=resume": [TASK.id],
    "?q=翻訳": [TASK.id],
    "?q=example": [ID, TASK.id],
    "?q=example&type=api": [ID],
    "?q=upper+text": [ID],
    "?q=upper+translator": [],
    "?q=slator": [],
  })) {
    assert.deepEqual(await listed(registry, query), expected, query);
  }
  assertHas(await ask(registry, "/skills?type=no-such-type"), { status: 400 });
  assertHas(await ask(registry, "/no/such/route"), { status: 404, body: { error: { code: "SKILL_NOT_FOUND" } } });
});

test("a long list comes in linked pages, which discover follows", async () => {
  const entries = Array.from({ length: 450 }, (_, number) => entry({ id: `example.a.skill-${number}` }));
  const registry = createRegistry({ fetch: network({ [INDEX_PATH]: index(entries) }).fetch });
  await registry.add("a.example");
  assertHas(await ask(registry, "/skills"), { headers: { link: /rel="next"/ } });
  const { skills } = await discover({ registry: "https://r.example" }, { fetch: (request) => registry.fetch(request) });
  assert.deepEqual(idsOf(skills), idsOf(entries));
});

test("refresh takes changes, and keeps the entries of a provider that is down", async () => {
  const routes = { [INDEX_PATH]: index() };
  const heard = [];
  const registry = createRegistry({ fetch: network(routes).fetch, onError: (error) => heard.push(error) });
  await registry.add("a.example");
  routes[INDEX_PATH] = index([TASK]);
  assertHas(await registry.refresh(), [{ url: INDEX_URL, listed: 1, rejected: [] }]);
  assert.deepEqual(await listed(registry), [TASK.id]);

  delete routes[INDEX_PATH];
  assertHas(await registry.refresh(), [{ url: INDEX_URL, error: { code: "SKILL_NOT_FOUND" } }]);
  assertLists(heard, { code: "SKILL_NOT_FOUND" });
  assert.deepEqual(await listed(registry), [TASK.id]);
});

test("authorize turns on changes over HTTP", async () => {
  const headers = { authorization: "Bearer admin" };
  const post = (registry, domain, init) => ask(registry, "/providers", { json: { domain }, ...init });
  const remove = (registry, init) => ask(registry, "/providers/a.example", { method: "DELETE", ...init });

  const closed = createRegistry({ fetch });
  await closed.add("a.example");
  assertHas([await post(closed, "a.example"), await remove(closed)], [{ status: 404 }, { status: 404 }]);

  const authorize = async (request) => request.headers.get("authorization") === headers.authorization;
  const open = createRegistry({ fetch, authorize });
  assertHas([await post(open, "a.example"), await remove(open)], [{ status: 403 }, { status: 403 }]);
  assertHas(await post(open, "a.example", { headers }), { status: 200, body: { url: INDEX_URL, listed: 2 } });
  assertHas(await post(open, "absent.example", { headers }), { status: 422 });
  assertHas(await post(open, "localhost:8787", { headers }), { status: 403 });
  assert.deepEqual(await listed(open), [ID, TASK.id]);
  assertHas(await remove(open, { headers }), { status: 204 });
  assertHas(await remove(open, { headers }), { status: 404 });
});

test("providers are read under the client's rules on addresses, time and size", async () => {
  const add = (options, domain = "a.example") => createRegistry({ fetch, ...options }).add(domain);
  await assertFails(add({ allowUrl: (url) => url.hostname !== "a.example" }), { reason: "blocked-url" });
  await assertFails(add({ maxBytes: 100 }), { reason: "too-large" });
  await assertFails(add({ fetch: slowly(fetch), timeoutMs: 20 }), { reason: "deadline" });

  const plain = network({ [`http://a.example${INDEX_PATH}`]: index() });
  await assertFails(add({ fetch: plain.fetch }, "http://a.example"), { reason: "blocked-url" });
  assertHas(await add({ fetch: plain.fetch, allowHttp: true }, "http://a.example"), { listed: 1 });

  const local = "http://localhost:8787/index.json";
  const moved = network({ [INDEX_PATH]: redirectTo(local), [local]: index() });
  await assertFails(add({ fetch: moved.fetch }), { reason: "blocked-url" });
  assertHas(await add({ fetch: moved.fetch, allowLocal: true }), { listed: 1 });
});

test("cors chooses the pages that may read the list", async () => {
  const origin = "https://page.example";
  for (const [cors, allowed] of [
    [undefined, "*"],
    [[origin], origin],
    [false, undefined],
  ]) {
    const { headers } = await ask(createRegistry({ cors }), "/skills", { headers: { origin } });
    assert.equal(headers["access-control-allow-origin"], allowed);
  }
  assertHas(await ask(createRegistry(), "/skills", { method: "OPTIONS", headers: { origin } }), { status: 204 });
});

test("registries with the same store list the same skills", async () => {
  const store = memoryStore();
  await createRegistry({ fetch, store }).add("a.example");
  assert.deepEqual(await listed(createRegistry({ store })), [ID, TASK.id]);
});

test("the options may be a function of env, which each function takes", async () => {
  const registry = createRegistry((env) => ({ fetch, store: env.STORE }));
  const full = { STORE: memoryStore() };
  const empty = { STORE: memoryStore() };
  await registry.add("a.example", full);
  assert.deepEqual(await listed(registry, "", { env: empty }), []);
  assert.equal((await registry.refresh(full)).length, 1);
  assert.equal(await registry.remove("a.example", empty), false);
  assert.deepEqual(await listed(registry, "", { env: full }), [ID, TASK.id]);
  assert.throws(() => createRegistry({ noSuchOption: true }), TypeError);
});
