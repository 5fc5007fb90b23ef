// Every store keeps its contract, serves a provider and a registry, and opens the rows of format 1.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Miniflare } from "miniflare";
import { readSample } from "./support/documents.js";
import { inProject, load, write } from "./support/installed.js";
import { ownStore } from "./support/own-store.js";
import { devTool, runForJson } from "./support/processes.js";

const { d1Store, memoryStore } = await load("skill-sharing/provider");
const { checkMethods, checkReleasedRows, checkServers } = await load("./store-checks.js");

const DAY_MS = 86_400_000;

/**
 * Reads a sample of rows, and makes two changes to it. A long run of the letter x is written as "x{count}" to keep the
 * file small, and is expanded. Every time is moved by the same amount, as if the rows had been written yesterday, so
 * that they never expire.
 */
function readRows(name) {
  const sample = readSample(name);
  const shiftMs = Date.now() - DAY_MS - Date.parse(sample.responses.running.timestamps.created_at);
  const text = JSON.stringify(sample)
    .replace(/\b\d{13}\b/g, (epochMs) => Number(epochMs) + shiftMs)
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => new Date(Date.parse(time) + shiftMs).toISOString())
    .replace(/x\{(\d+)\}/g, (_run, count) => "x".repeat(Number(count)));
  return JSON.parse(text);
}

test("memoryStore", async () => {
  await checkMethods(memoryStore());
  await checkServers(memoryStore());
});

test("a store of the user's own", async () => {
  await checkServers(ownStore());
  const { rows, responses } = readRows("rows-own-store.json");
  await checkReleasedRows(ownStore(rows), responses);
});

test("d1Store", async (t) => {
  const miniflare = new Miniflare({
    cf: false,
    modules: true,
    script: "export default {}",
    d1Databases: ["NEW", "OLD"],
  });
  t.after(() => miniflare.dispose());
  const empty = await miniflare.getD1Database("NEW");
  await checkMethods(d1Store(empty));
  await checkServers(d1Store(empty));

  const { schema, rows, responses } = readRows("rows-d1.json");
  const released = await miniflare.getD1Database("OLD");
  await released.batch(schema.map((sql) => released.prepare(sql)));
  const insert = released.prepare("INSERT INTO skill_sharing_1 (key, value, expires_at) VALUES (?, ?, ?)");
  await released.batch(rows.map((row) => insert.bind(row.key, row.value, row.expires_at)));
  await checkReleasedRows(d1Store(released), responses);
});

test("denoKvStore", async () => {
  const sample = write("rows.json", readRows("rows-deno-kv.json"));
  const env = { DENO_DIR: inProject("deno-cache"), DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };
  const args = ["run", "--unstable-kv", "--cached-only", "--allow-read=.", "deno-kv.js", sample];
  assert.deepEqual(await runForJson(devTool("deno"), args, { env }), { passed: true });
});
