// One contract on every store, and what is particular to each.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { createConsumer } from "../harness/consumer.js";
import { report, reportPrinted } from "../harness/report.js";
import { startWorker } from "../harness/workerd.js";

let consumer, memoryStore, d1Store, createRegistry, providing, entry, fetchOf, idsIn, DEFERRED, ORIGIN;
before(async () => {
  consumer = await createConsumer();
  ({ memoryStore, d1Store } = await consumer.load("provider.js"));
  ({ createRegistry } = await consumer.load("registry.js"));
  ({ providing, entry, fetchOf, idsIn, DEFERRED, ORIGIN } = await consumer.load("behaviour/server/fixtures.js"));
});
after(() => consumer.remove());

test("memory", async (t) => reportPrinted(t, await consumer.run("node", "behaviour/server/run-memory.js")));

test("Deno KV", async (t) => {
  const flags = ["--unstable-kv", "--allow-read=.", "--allow-write=."];
  await reportPrinted(t, await consumer.run("deno", "run", ...flags, "behaviour/server/run-deno-kv.js"));
});

test("D1 in workerd", async (t) => {
  const worker = await startWorker(consumer, "behaviour/server/run-d1.js", undefined, { d1Databases: ["DB"] });
  t.after(worker.close);
  await report(t, await worker.ask({}), (index) => worker.ask({ index }));

  await t.test("rows that have expired, and the parts of a value that lost, are deleted", async () => {
    const database = await worker.miniflare.getD1Database("DB");
    await database.exec("DROP TABLE skill_sharing_1");
    const swap = (key, value, lifeMs) => d1Store(database).swap({ key, value, expiresAt: Date.now() + lifeMs });
    await swap("old", "a".repeat(400_000), 10);
    await sleep(30);
    assert.deepEqual([await swap("new", "b", 60_000), await swap("new", "c".repeat(400_000), 60_000)], [true, false]);
    assert.deepEqual(await database.prepare("SELECT key FROM skill_sharing_1").raw(), [["new"]]);
  });
});

/** Stops the clock. Returns a function that moves it on, and lets all that is due on the way happen. */
function stopClock(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: Date.now() });
  return async (ms, stepMs = 50) => {
    for (let passed = 0; passed < ms; passed += stepMs) {
      await nextTurn();
      t.mock.timers.tick(stepMs);
    }
    await nextTurn();
  };
}

const statusesOf = async (poll, ids) =>
  (await Promise.all(ids.map(async (id) => (await poll(id)).body.status ?? "gone"))).join(" ");

/** Returns the reply to a call, which may need time to pass. */
async function callWhile(pass, call, headers) {
  const [reply] = await Promise.all([call({}, headers), pass(500)]);
  return reply;
}

test("a full memoryStore drops what ended longest ago, and never what is running", async (t) => {
  const pass = stopClock(t);
  const { call, poll, complete } = providing(DEFERRED, { store: memoryStore({ capacity: 50_000 }) });
  const ids = [];
  for (let index = 0; index < 100; index++) {
    ids.push((await call()).body.execution_id);
    if (index > 0) await complete(ids[index], "x".repeat(5000));
    await pass(60_000, 60_000);
  }
  assert.match(await statusesOf(poll, ids), /^running( gone){90,}( completed){5,}$/);
});

test("a memoryStore keeps every result for a minute, even past its capacity, and refuses new calls meanwhile", async (t) => {
  const pass = stopClock(t);
  let runs = 0;
  const run = () => new Promise((resolve) => (runs++, setTimeout(resolve, 100, "x".repeat(2_000_000))));
  const { call, poll, errors } = providing({ run }, { store: memoryStore() });
  const callAll = () => Promise.all(Array.from({ length: 20 }, (_, key) => call({}, { "idempotency-key": key })));
  const ids = (await callAll()).map(({ body }) => body.execution_id);
  await pass(59_000, 100);
  assert.equal((await callWhile(pass, call)).status, 503);
  assert.match(errors[0].cause.message, /memoryStore is full/);
  assert.match(await statusesOf(poll, ids), /^completed( completed){19}$/);
  await callAll();
  assert.equal(runs, 20);

  await pass(1000);
  assert.equal((await call()).status, 202);
  assert.match(await statusesOf(poll, ids), /^(gone ){5}(completed ?){15}$/);
});

test("in a memoryStore, deferred work that has passed its deadline counts as ended", async (t) => {
  const pass = stopClock(t);
  const { call } = providing({ ...DEFERRED, timeout_ms: 100_000 }, { store: memoryStore({ capacity: 2000 }) });
  const statuses = [];
  for (let index = 0; index < 10; index++) statuses.push((await callWhile(pass, call)).status);
  assert.match(statuses.join(" "), /^(202 )+503( 503)*$/);
  await pass(150_000, 150_000);
  assert.equal((await callWhile(pass, call)).status, 503);
  await pass(10_000, 10_000);
  assert.equal((await callWhile(pass, call)).status, 202);
});

test("a result outlasts an outage in which each call takes a second to fail", async (t) => {
  const pass = stopClock(t);
  const inner = memoryStore();
  let downUntil = 0;
  const swap = (...args) =>
    Date.now() < downUntil
      ? new Promise((_, reject) => setTimeout(reject, 1000, new Error("Down")))
      : inner.swap(...args);
  const run = () => ((downUntil = Date.now() + 2750), "kept");
  const { call, poll } = providing({ run }, { store: { ...inner, swap } });
  const { body } = await call();
  await pass(5000);
  assert.equal((await poll(body.execution_id)).body.output, "kept");
});

test("a call of the store that never settles is reported, and made again", async (t) => {
  const pass = stopClock(t);
  for (const method of ["get", "swap", "write", "list"]) {
    const inner = memoryStore();
    let calls = 0;
    const store = { ...inner, [method]: (...args) => (calls++ === 1 ? new Promise(() => {}) : inner[method](...args)) };
    const { call, poll, idle, errors } = providing({}, { store });
    const registry = createRegistry({
      store,
      fetch: fetchOf({ [ORIGIN]: [entry(ORIGIN, "a.one")] }),
      onError: (error) => errors.push(error),
    });
    let outcome;
    void (async () => {
      const { body } = await call();
      await idle();
      await registry.add(ORIGIN);
      outcome = [(await poll(body.execution_id)).body.output, await idsIn(registry)];
    })();
    await pass(8000);
    assert.deepEqual(outcome, ["HI", ["a.one"]], method);
    assert.match(errors.map(({ message }) => message).join(), new RegExp(`^A call of the store's ${method} [^,]+$`));
  }
});

test("a store that has answered leaves no timer to keep the process alive", async () => {
  const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  const atStart = timers();
  const { call, poll, idle } = providing({}, { store: faulty(["before"]) });
  await poll((await call()).body.execution_id);
  await idle();
  assert.equal(timers(), atStart);
});

/** A store whose nth swap fails, before or after it has written. */
function faulty(faults) {
  const store = memoryStore();
  const swap = async (...args) => {
    const fault = faults.shift();
    const isWritten = fault === "before" || (await store.swap(...args));
    if (fault) throw new Error("postgres://admin:hunter2@db");
    return isWritten;
  };
  return { ...store, swap };
}

test("a store that fails never costs a second run, or a result that could be kept", async () => {
  for (const [faults, expected] of [
    [["before"], [202, 1, "completed"]],
    [
      ["before", "before", "before"],
      [503, 0, undefined],
    ],
    [["after"], [202, 1, "completed"]],
    [
      [null, "before"],
      [202, 1, "completed"],
    ],
    [
      [null, "after"],
      [202, 1, "completed"],
    ],
    [
      [null, "after", "before"],
      [202, 1, "completed"],
    ],
    [
      [null, "before", "before"],
      [202, 1, "completed"],
    ],
    [
      [null, "before", "before", "before"],
      [202, 1, "completed"],
    ],
  ]) {
    let runs = 0;
    const { call, poll, idle } = providing({ run: () => ++runs }, { store: faulty([...faults]) });
    const { status, body } = await call();
    await idle();
    const last = (await poll(body.execution_id)).body;
    assert.deepEqual([status, runs, last.status], expected, String(faults));
    assert.doesNotMatch(JSON.stringify([body, last]), /hunter2/);
  }
});

test("a call that was refused while the store was down runs when it is repeated", async () => {
  const inner = memoryStore();
  let isDown = true;
  const failing =
    (method) =>
    async (...args) => {
      const result = await inner[method](...args);
      return isDown ? Promise.reject(new Error("The reply was lost")) : result;
    };
  const store = { ...inner, get: failing("get"), swap: failing("swap") };
  const { call, poll, idle } = providing({}, { store });
  assert.equal((await call({}, { "idempotency-key": "1" })).status, 503);
  isDown = false;
  await idle();
  const { body } = await call({}, { "idempotency-key": "1" });
  await idle();
  assert.equal((await poll(body.execution_id)).body.output, "HI");
});

test("complete rejects while the store is down, so that a queue can try again", async () => {
  const { call, complete } = providing(DEFERRED, { store: faulty([null, ...Array(4).fill("before")]) });
  const id = (await call()).body.execution_id;
  await assert.rejects(complete(id, 1), { name: "SkillError", message: /store failed/ });
  assert.equal(await complete(id, 1), true);
});

test("a row of a later format is not guessed at", async () => {
  const store = memoryStore();
  const later = { ...store, get: async (keys) => (await store.get(keys)).map((row) => row?.replace(":1,", ":99,")) };
  const { call, poll, errors } = providing(DEFERRED, { store: later });
  assert.equal((await poll((await call()).body.execution_id)).status, 503);
  assert.match(errors[0].message, /later release/);
});
