// `sqliteStore` on the drivers that runtimes bring. `tests/installs/servers.test.js` adds better-sqlite3.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { findOrInstallNode24 } from "../../scripts/node-24.js";
import { createConsumer } from "../harness/consumer.js";
import { reportPrinted } from "../harness/report.js";
import { blocksOf } from "../manual/blocks.js";

let consumer;
before(async () => (consumer = await createConsumer()));
after(() => consumer.remove());

for (const [runtime, driver, ...command] of [
  ["Node 24", "node:sqlite", findOrInstallNode24()],
  ["Deno", "node:sqlite", "deno", "run", "--allow-all"],
  ["Bun", "bun:sqlite", "bun", "--no-install"],
]) {
  test(`${driver} on ${runtime}`, async (t) => {
    await reportPrinted(t, await consumer.run(...command, "behaviour/server/run-sqlite.js", driver));
  });
}

test("with the manual's example, one process takes a call and the next gives its result", async () => {
  consumer.write("example.js", blocksOf("docs/stores.md", "mjs")[0]);
  consumer.write(
    "skills.js",
    'import { shout } from "./behaviour/server/fixtures.js"; export const skills = [shout()];',
  );
  const inNewProcess = (call) =>
    consumer.run(
      findOrInstallNode24(),
      "--input-type=module",
      "--eval",
      `import { submit, waitFor } from "skill-sharing";
      import provider from "./example.js";
      console.log(JSON.stringify(await ${call}, { fetch: provider.fetch })));`,
    );
  const execution = await inNewProcess('submit("https://a.example/skills/com.example.shout-v1", { text: "hi" }');
  assert.equal(JSON.parse(await inNewProcess(`waitFor(${execution}`)).output, "HI");
});

test("both entries export the SQL stores, and each says what it needs instead of a wrong handle", async () => {
  const [prepare, exec, query] = [() => {}, () => {}, () => {}];
  for (const entry of ["provider.js", "registry.js"]) {
    const { sqliteStore, postgresStore } = await consumer.load(entry);
    const [d1, sqlite3] = [
      { prepare, exec, batch() {} },
      { prepare, exec, parallelize() {} },
    ];
    for (const wrong of [undefined, "skills.db", { query }, d1, sqlite3]) {
      assert.throws(() => sqliteStore(wrong), { name: "TypeError", message: /new DatabaseSync/ });
    }
    for (const wrong of [undefined, "postgres://admin:hunter2@db", { prepare, exec, query }]) {
      assert.throws(() => postgresStore(wrong), { name: "TypeError", message: /^(?!.*hunter2).*new Pool/ });
    }
  }
});

test("a lock that is never released ends in SQLite's own error, before the provider gives the call up", async (t) => {
  const { sqliteStore } = await consumer.load("provider.js");
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const exec = () => assert.fail("database is locked");
  const failures = [];
  sqliteStore({ prepare() {}, exec })
    .get(["k"])
    .catch((error) => failures.push(error.message));
  for (; failures.length === 0 && Date.now() < 5000; t.mock.timers.tick(50)) await new Promise(setImmediate);
  assert.deepEqual(failures, ["database is locked"]);
  assert.ok(Date.now() >= 4000);
});
