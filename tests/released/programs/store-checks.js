// What must hold for every store. Node and Deno both run this file, so it uses only what they share.
import assert from "node:assert/strict";
import { createProvider } from "skill-sharing/provider";
import { createRegistry } from "skill-sharing/registry";

const ORIGIN = "https://a.example";
const ID = "example.a.review-v1";
const ABOUT = { name: "Review", version: "1.0.0", capability_type: "task", description: "Reviews a résumé" };

/** The samples were written with this timeout and retention. */
const CENTURY_MS = 100 * 365 * 86_400_000;
/** This is long enough that D1 and Deno KV both split it. */
export const LARGE_OUTPUT = `Début ${"x".repeat(310_000)} fin 🙂`;

/** Returns a provider of one deferred skill and a registry, on one store. The samples were written by these two. */
export function serversOn(store) {
  const runs = [];
  const provider = createProvider({
    provider: { name: "A", url: ORIGIN },
    store,
    retentionMs: CENTURY_MS,
    authenticate: ({ headers }) => (headers.has("x-api-key") ? { id: headers.get("x-api-key") } : null),
    skills: [
      {
        ...ABOUT,
        id: ID,
        inputs: [{ name: "text", type: "string", description: "The text", required: true }],
        access: "public",
        auth: { type: "api_key" },
        deferred: true,
        timeout_ms: CENTURY_MS,
        run: (inputs) => void runs.push(inputs),
      },
    ],
  });
  const registry = createRegistry({ store, fetch: (request) => provider.fetch(request) });

  async function ask(server, path, init) {
    const reply = await server.fetch(new Request(ORIGIN + path, init));
    return { status: reply.status, body: await reply.json() };
  }
  function call(headers, text = "hi", context) {
    const body = JSON.stringify({
      caller: { id: "ifay_tester", type: "ifay" },
      skill_id: ID,
      inputs: { text },
      context,
    });
    const init = { method: "POST", headers: { "content-type": "application/json", ...headers }, body };
    return ask(provider, `/skills/${ID}/invoke`, init);
  }
  const poll = (id, headers) => ask(provider, `/invocations/${id}`, { headers });
  const listed = async (query = "") => (await ask(registry, `/skills${query}`)).body.skills.map(({ id }) => id);
  return { provider, registry, runs, call, poll, listed };
}

export const ALICE = { "x-api-key": "alice" };
export const KEYED = { ...ALICE, "idempotency-key": "order-1" };

/** A user may call a store's methods, or wrap them. */
export async function checkMethods(store) {
  const row = (value, expiresAt = Date.now() + 3_600_000) => ({ key: "own/row", value, expiresAt, isFinal: false });
  assert.equal(await store.swap(row("first"), undefined), true);
  assert.equal(await store.swap(row("lost"), undefined), false);
  assert.equal(await store.swap(row("lost"), "other"), false);
  assert.equal(await store.swap(row("second"), "first"), true);
  assert.deepEqual(await store.get(["own/absent", "own/row"]), [undefined, "second"]);
  assert.equal(await store.swap(row("expired", Date.now() - 1000), "second"), true);
  assert.deepEqual(await store.get(["own/row"]), [undefined]);

  await store.write(Object.entries({ "mine/c": "3", "mine/a": "1", "mine/b": "", "mine/d": "4", "other/a": "5" }));
  await store.write([["mine/d", null]]);
  assert.deepEqual(await store.list("mine/", "", 2), Object.entries({ "mine/a": "1", "mine/b": "" }));
  assert.deepEqual(await store.list("mine/", "mine/b", 9), [["mine/c", "3"]]);
}

/** What one provider and registry write, another pair on the same store reads. */
export async function checkServers(store) {
  const writer = serversOn(store);
  const reader = serversOn(store);
  const id = (await writer.call(KEYED)).body.execution_id;
  assert.equal((await reader.call(KEYED)).body.execution_id, id);
  assert.equal(writer.runs.length + reader.runs.length, 1);
  assert.equal(await writer.provider.complete(id, LARGE_OUTPUT), true);
  assert.ok((await reader.poll(id, ALICE)).body.output === LARGE_OUTPUT, "A large output changed.");

  await writer.registry.add("a.example");
  assert.deepEqual(await reader.listed("?q=review&type=task"), [ID]);
  assert.equal(await reader.registry.remove("a.example"), true);
  assert.deepEqual(await writer.listed(), []);
}

/** The store holds a sample's rows. `responses` are what the release answered for them, by name. */
export async function checkReleasedRows(store, responses) {
  const { provider, registry, runs, call, poll, listed } = serversOn(store);
  for (const [name, expected] of Object.entries(responses)) {
    const { body } = await poll(expected.execution_id, name === "anonymous" ? {} : ALICE);
    for (const member of Object.keys(expected)) assert.deepEqual(body[member], expected[member], `${name}.${member}`);
  }

  const id = responses.running.execution_id;
  assert.equal((await poll(id, { "x-api-key": "bob" })).status, 404);
  assert.equal((await call(KEYED)).body.execution_id, id);
  assert.equal((await call(KEYED, "other inputs")).status, 422);
  assert.deepEqual(runs, []);
  assert.equal(await provider.complete(id, "done"), true);
  assert.equal((await poll(id, ALICE)).body.output, "done");
  assert.equal(await provider.fail(responses.completed.execution_id, "Too late"), false);
  assert.equal((await call(ALICE)).status, 202);

  for (const query of ["", "?type=task", "?q=resum", "?q=example+review"]) assert.deepEqual(await listed(query), [ID]);
  for (const query of ["?type=api", "?q=absent"]) assert.deepEqual(await listed(query), []);
  const [crawl, ...others] = await registry.refresh();
  assert.deepEqual([crawl.url, crawl.listed, others], [`${ORIGIN}/.well-known/skill-sharing`, 1, []]);
  assert.deepEqual(await listed(), [ID]);
  assert.equal(await registry.remove("a.example"), true);
  for (const query of ["", "?type=task", "?q=resum"]) assert.deepEqual(await listed(query), []);
}
