// Runs the store contract, and what is particular to SQLite, on the driver that the first argument names.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import process from "node:process";
import { expect } from "chai";
import { sqliteStore } from "skill-sharing/provider";
import { pause } from "../fixtures.js";
import { DAY_MS } from "./fixtures.js";
import { names, runCase } from "./store-contract.js";

const [driver, sharedFile] = process.argv.slice(2);
const module = await import(driver);
const Database = module.DatabaseSync ?? module.Database ?? module.default;

const row = (key, value, lifeMs = DAY_MS) => ({ key, value, expiresAt: Date.now() + lifeMs, isFinal: false });
const [PROCESSES, INCREMENTS] = [3, 40];

function open(file, journal) {
  // Only better-sqlite3 waits for a lock by default. These tests are of the store's own waiting.
  const database = driver === "better-sqlite3" ? new Database(file, { timeout: 0 }) : new Database(file);
  if (journal) database.exec(`PRAGMA journal_mode = ${journal}; PRAGMA synchronous = OFF`);
  return database;
}

async function increment(store) {
  for (let done = 0; done < INCREMENTS;) {
    const [count] = await store.get(["count"]);
    if (await store.swap(row("count", String(Number(count ?? 0) + 1)), count)) done++;
  }
}

async function shareBetweenProcesses(file, journal) {
  const store = sqliteStore(open(file, journal));
  const children = Array.from({ length: PROCESSES }, () => fork(process.argv[1], [driver, file]));
  const exits = children.map((child) => once(child, "exit"));
  await Promise.all(children.map((child) => once(child, "message")));
  for (const child of children) child.send("go");
  expect((await Promise.all(exits)).map(([status]) => status)).to.eql(children.map(() => 0));
  expect(await store.get(["count"])).to.eql([String(PROCESSES * INCREMENTS)]);
}

const cases = {
  "processes that share a new file lose no write": (file) => shareBetweenProcesses(file, "DELETE"),
  "nor do they with a write-ahead log": (file) => shareBetweenProcesses(file, "WAL"),

  async "it waits for another connection's lock, to write and to commit"(file) {
    const [store, other] = [sqliteStore(open(file)), open(file)];
    await store.swap(row("k", "0"));
    for (const [index, lock] of ["BEGIN EXCLUSIVE", "BEGIN; SELECT * FROM skill_sharing_1"].entries()) {
      other.exec(lock);
      const swapped = store.swap(row("k", String(index + 1)), String(index));
      expect(await Promise.race([swapped, pause(60).then(() => "waiting")])).to.equal("waiting");
      other.exec("COMMIT");
      expect(await swapped).to.equal(true);
    }
    expect(other.prepare("SELECT value FROM skill_sharing_1").get().value).to.equal("2");
  },

  async "it neither joins nor ends a transaction of the application's"(file) {
    const database = open(file);
    database.exec("BEGIN; CREATE TABLE orders (id)");
    const outcome = await sqliteStore(database).swap(row("k", "a")).catch(String);
    database.exec("INSERT INTO orders VALUES (1); COMMIT");
    expect(outcome).to.match(/within a transaction/);
  },

  async "a new row sweeps expired ones away, and a dropped table comes back"(file) {
    const database = open(file);
    const store = sqliteStore(database);
    await store.swap(row("old", "a", -1));
    await store.swap(row("new", "b"));
    expect(database.prepare("SELECT group_concat(key) AS keys FROM skill_sharing_1").get().keys).to.equal("new");
    database.exec("DROP TABLE skill_sharing_1");
    expect(await store.get(["new"]).catch(String)).to.match(/no such table/);
    expect(await store.swap(row("new", "c"))).to.equal(true);
  },
};

async function runAll() {
  const results = [];
  for (const [index, name] of names.entries()) {
    const database = open(":memory:");
    const plant = ({ key, value, expiresAt = null }) =>
      database.prepare("INSERT INTO skill_sharing_1 VALUES (?, ?, ?)").run(key, value, expiresAt);
    results.push([name, await runCase(index, { store: sqliteStore(database), plant })]);
    database.close();
  }
  for (const [name, run] of Object.entries(cases)) {
    const failure = await run(`${mkdtempSync("sqlite-")}/store.db`).catch((error) => `${error}\n${error.stack}`);
    results.push([name, failure ?? null]);
  }
  console.log(JSON.stringify(results));
}

if (sharedFile) {
  const store = sqliteStore(open(sharedFile));
  const started = once(process, "message");
  process.send("ready");
  await started;
  await increment(store);
  process.exit(0);
} else await runAll();
