// `postgresStore` on a real server, which many connections and processes share, and on PGlite.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { startPostgres } from "../../scripts/postgres.js";
import { createConsumer } from "../harness/consumer.js";
import { report } from "../harness/report.js";

let consumer, server, pool, postgresStore, contract, providing;
before(async () => {
  [consumer, server] = await Promise.all([createConsumer(), startPostgres(["fsync=off", "deadlock_timeout=100ms"])]);
  consumer.link("pg");
  pool = new pg.Pool({ connectionString: server.urlOf() });
  ({ postgresStore } = await consumer.load("provider.js"));
  ({ providing } = await consumer.load("behaviour/server/fixtures.js"));
  contract = await consumer.load("behaviour/server/store-contract.js");
});
after(async () => [await pool.end(), await server.stop(), consumer.remove()]);

const row = (key, value, lifeMs = 60_000) => ({ key, value, expiresAt: Date.now() + lifeMs, isFinal: false });
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const keysInTable = async () => (await pool.query("SELECT key FROM skill_sharing_1")).rows.map(({ key }) => key);

async function newStore(database = pool) {
  await database.query("DROP TABLE IF EXISTS skill_sharing_1");
  return postgresStore(database);
}

function checkContract(t, database) {
  const plant = ({ key, value, expiresAt = null }) =>
    database.query("INSERT INTO skill_sharing_1 VALUES ($1, $2, $3)", [key, value, expiresAt]);
  return report(t, contract.names, async (index) =>
    contract.runCase(index, { store: await newStore(database), plant }),
  );
}

test("the contract, on a pool of pg", (t) => checkContract(t, pool));

test("the contract, on PGlite", async (t) => {
  const database = await PGlite.create();
  t.after(() => database.close());
  await checkContract(t, database);
});

test("four processes create the table together and race 1,000 idempotency keys, and each key runs once", async (t) => {
  const [store, count] = [await newStore(), 1000];
  const racers = await times(4, () => fork(consumer.file("behaviour/server/run-racer.js"), [server.urlOf(), count]));
  t.after(() => racers.forEach((racer) => racer.kill()));
  const messages = () => Promise.all(racers.map(async (racer) => (await once(racer, "message", { signal }))[0]));
  const signal = AbortSignal.timeout(120_000);
  await messages();
  for (const racer of racers) racer.send("go");
  const outcomes = await messages();

  assert.deepEqual(
    outcomes.flatMap(({ errors }) => errors),
    [],
  );
  const ran = outcomes.flatMap(({ runs }) => runs.map(Number)).toSorted((a, b) => a - b);
  assert.deepEqual(ran, await times(count, (key) => key));
  assert.ok(outcomes.filter(({ runs }) => runs.length > 0).length > 1, "There was no race.");
  for (const { replies } of outcomes) assert.deepEqual(replies, outcomes[0].replies);
  const { poll } = providing({}, { store });
  for (const [index, { runs }] of outcomes.entries()) {
    for (const key of runs) {
      const [status, id] = outcomes[0].replies[key].split(" ");
      assert.deepEqual([status, (await poll(id)).body.output], ["202", `${key} by ${racers[index].pid}`]);
    }
  }
});

test("no connection fails when many find the table missing at once", async () => {
  for (let round = 0; round < 10; round++) {
    await newStore();
    const results = await times(10, (index) => postgresStore(pool).swap(row(`k${index}`, "a")));
    assert.deepEqual(results, Array(10).fill(true));
  }
});

test("a role that may only read and write rows uses a table that an operator made, in byte order", async (t) => {
  await newStore();
  await pool.query(`CREATE TABLE skill_sharing_1 (key text PRIMARY KEY, value text NOT NULL, expires_at bigint);
    CREATE ROLE app; GRANT SELECT, INSERT, UPDATE, DELETE ON skill_sharing_1 TO app`);
  const limited = new pg.Pool({ connectionString: server.urlOf(), options: "-c role=app" });
  t.after(() => limited.end());
  const store = postgresStore(limited);
  assert.equal(await store.swap(row("execution", "a")), true);
  await store.write(["ka", "kB", "k_", "kc"].map((key) => [key, key === "kc" ? null : ""]));
  assert.deepEqual(
    (await store.list("k", "", 9)).map(([key]) => key),
    ["kB", "k_", "ka"],
  );

  await newStore();
  await assert.rejects(postgresStore(limited).get(["k"]), /permission denied for schema/);
});

test("writers that set and delete the same rows in opposite orders do not deadlock, and leave none behind", async () => {
  const store = await newStore();
  const keys = await times(300, (index) => `k${index}`);
  await times(8, async (writer) => {
    for (let round = 0; round < 8; round++) {
      const changes = keys.map((key, index) => [key, (index + writer + round) % 2 ? "a" : null]);
      await store.write(writer % 2 ? changes : changes.toReversed());
    }
  });
  await store.write(keys.map((key) => [key, null]));
  assert.deepEqual(await keysInTable(), []);
});

test("a write that breaks off between its statements has taken effect as a whole", async () => {
  const store = await newStore();
  await store.write([["first", "a"]]);
  const query = (text, values) =>
    text.startsWith("DELETE") ? Promise.reject(new Error("Cut")) : pool.query(text, values);
  await assert.rejects(
    postgresStore({ query }).write([
      ["first", null],
      ["second", "b"],
    ]),
    /Cut/,
  );
  assert.deepEqual(await store.list("", "", 9), [["second", "b"]]);
  assert.deepEqual(await store.get(["first"]), [undefined]);
});

test("new rows sweep expired ones away, and do not wait for one that is locked", { timeout: 20_000 }, async (t) => {
  const store = await newStore();
  await store.get([]);
  await pool.query("INSERT INTO skill_sharing_1 SELECT 'old' || n, '', 1 FROM generate_series(1, 250) AS n");
  const holder = await pool.connect();
  t.after(() => holder.release(true));
  await holder.query("BEGIN; SELECT FROM skill_sharing_1 WHERE key = 'old1' FOR UPDATE");
  for (let index = 0; index < 30; index++) await store.swap(row(`new${index}`, "a"));
  assert.deepEqual(
    (await keysInTable()).filter((key) => key.startsWith("old")),
    ["old1"],
  );
});
