// Wasm memory never shrinks, so even a small leak would end a long-lived process.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { SHAPES } from "../../benches/limits/shapes.js";
import { createConsumer } from "../harness/consumer.js";

let consumer, api, fixtures, modules;
before(async () => {
  api = await (consumer = await createConsumer()).load();
  fixtures = await consumer.load("behaviour/fixtures.js");
  const glue = (name) => consumer.load(`node_modules/skill-sharing/dist/js/wasm/${name}.js`);
  modules = { core: await glue("core"), engine: await glue("engine"), provider: await glue("provider") };
});
after(() => consumer.remove());

/** The bytes of a started module's memory, and the slots of its table of JavaScript values. */
function sizeOf(name) {
  const { memory, __wbindgen_externrefs: values } = modules[name].initSync();
  return { name, bytes: memory.buffer.byteLength, values: values.length };
}

async function assertFlat(names, warmUp, rounds, round) {
  for (let index = 0; index < warmUp; index++) await round(index);
  const atStart = names.map(sizeOf);
  for (let index = 0; index < rounds; index++) await round(index);
  assert.deepEqual(names.map(sizeOf), atStart);
}

// `npm run bench` has the rest, which take less.
for (const name of [
  "tiny nested values",
  "a flood of errors",
  "unknown members",
  "an index of ids alone",
  "an output of records",
]) {
  const [job, expected, write] = SHAPES[name];
  test(`8 MiB leave half of a Worker's memory free of wasm: ${name}`, () => {
    const { ending, wasmMB } = JSON.parse(execFileSync("node", ["benches/limits/run.js", job], { input: write() }));
    assert.equal(ending, expected);
    assert.ok(wasmMB < 64, `${wasmMB} MB`);
  });
}

test("memory is flat over 100,000 validations", async () => {
  const text = fixtures.descriptorText;
  const good = [text, JSON.parse(text), new TextEncoder().encode(text)];
  const bad = [text.replace("POST", "post"), text.slice(0, 300), { id: 1n }, new Uint8Array([255, 254, 0])];
  const documents = [...good, ...bad];
  await assertFlat(["core"], 100, 100_000, (index) => {
    const which = index % documents.length;
    assert.equal(api.validateDescriptor(documents[which]).valid, which < good.length);
  });
});

test("memory is flat over 10,000 calls, failed and aborted ones included", async () => {
  const { INPUTS, accepted, behindOAuth, completed, constrained, descriptorAt, issued } = fixtures;
  const [client, skill] = [api.createClient({ pollIntervalMs: 0 }), descriptorAt("https://a.example")];
  const never = () => new Promise(() => {});
  const stalled = () => new Response(new ReadableStream({ pull: never }));
  const replying = (...steps) => ({
    fetch() {
      const step = steps.shift();
      return typeof step === "function" ? step() : Response.json(step.json, { status: step.status });
    },
  });
  const abortedAt = (step, options) => {
    const controller = new AbortController();
    const abortSoon = () => (setImmediate(() => controller.abort()), step());
    return { ...replying(abortSoon), signal: controller.signal, ...options };
  };
  let tenants = 0;
  const newTenant = () => ({ credentials: { oauth2: { clientId: "app-1", clientSecret: `secret-${++tenants}` } } });
  const [secured, patterned] = [behindOAuth("https://a.example"), constrained({ pattern: "^a" }, "")];
  const calls = [
    ["completed", () => client.invoke(skill, INPUTS, replying(accepted, completed("Hi")))],
    ["completed", () => client.invoke(secured, INPUTS, { ...replying(issued(1), completed(1)), ...newTenant() })],
    ["invalid-inputs", () => client.invoke(patterned, { value: "b" })],
    ["provider", () => client.invoke(skill, INPUTS, replying(accepted, { json: { status: "failed" } }))],
    ["outcome-unknown", () => client.invoke(skill, INPUTS, { fetch: () => Promise.reject(new TypeError("lost")) })],
    ["deadline", () => client.invoke(skill, INPUTS, { fetch: never, timeoutMs: 2 })],
    ["AbortError", () => client.invoke(skill, INPUTS, abortedAt(never))],
    ["AbortError", () => client.invoke(skill, INPUTS, abortedAt(stalled))],
    [
      "AbortError",
      () => client.invoke(skill, INPUTS, { ...abortedAt(() => Response.json(accepted.json)), pollIntervalMs: 9000 }),
    ],
    ["AbortError", () => client.invoke(secured, INPUTS, abortedAt(never, newTenant()))],
  ];
  await assertFlat(["core", "engine"], 100, 10_000, async (index) => {
    const [expected, call] = calls[index % calls.length];
    const ending = await call().catch((error) => error);
    assert.equal(ending.reason ?? ending.status ?? ending.name, expected);
  });
});

test("a provider's memory is flat over 10,000 requests, refused and failed ones included", async () => {
  const { memoryStore } = await consumer.load("provider.js");
  const { INDEX, providing } = await consumer.load("behaviour/server/fixtures.js");
  const [stored, failing] = [providing({}, { store: memoryStore() }), providing({ run: () => 1n })];
  const requests = [
    [200, () => stored.ask(INDEX)],
    [200, async () => stored.poll((await stored.call()).body.execution_id)],
    [400, () => stored.call({ inputs: {} })],
    [200, () => failing.call()],
  ];
  await assertFlat(["provider"], 100, 10_000, async (index) => {
    const [status, request] = requests[index % requests.length];
    assert.equal((await request()).status, status);
  });
});
