// How often the right one of MetaTool's tools is among the best five, through findSkills and through a registry.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { PGlite } from "@electric-sql/pglite";
import { Miniflare } from "miniflare";
import { d1Store, memoryStore, postgresStore } from "skill-sharing/registry";
import { findSkills } from "skill-sharing/tools";
import { askRegistry, crowd, requests, tools } from "./retrieval.js";

/** The slower stores answer every so many of the requests. */
const STRIDE = Number(process.env.RETRIEVAL_STRIDE ?? 40);

const askFindSkills = (skills) =>
  Promise.all(requests.map(async ([query]) => (await findSkills(skills, query, { limit: 5 })).map(({ id }) => id)));

function percentRight(answers, counts = () => true) {
  const outcomes = requests.flatMap(([, id], position) => (counts(id) ? [answers[position].includes(id)] : []));
  return Math.round((1000 * outcomes.filter(Boolean).length) / outcomes.length) / 10;
}

const inMemory = await askRegistry(memoryStore(), crowd);

test("findSkills has the right tool among its best five for at least 71% of the requests", async (t) => {
  assert.deepEqual([tools.length, requests.length], [199, 995]);
  const answers = await askFindSkills(tools);
  // The ranker's settings were chosen on the requests for every other tool, and the rest were held out.
  const ids = tools.map(({ id }) => id).toSorted();
  const [chosenOn, heldOut] = [0, 1].map((half) => percentRight(answers, (id) => ids.indexOf(id) % 2 === half));
  t.diagnostic(
    `${percentRight(answers)}%: ${chosenOn}% of the half that it was tuned on, and ${heldOut}% of the other`,
  );
  assert.ok(percentRight(answers) >= 71);
});

test("a registry of those tools gives the same answers", async () => {
  assert.deepEqual(await askRegistry(memoryStore(), tools), await askFindSkills(tools));
});

test("a registry of 2,000 entries is within one point of findSkills", async (t) => {
  const [registry, local] = [percentRight(inMemory), percentRight(await askFindSkills(crowd))];
  t.diagnostic(`the registry has ${registry}%, and findSkills ${local}%`);
  assert.ok(Math.abs(registry - local) <= 1);
});

async function askInDeno(name) {
  const flags = ["--unstable-kv", "--allow-read", "--allow-env", "--no-lock", "--cached-only"];
  const args = ["run", ...flags, "tests/interop/retrieval-deno.js", name, STRIDE];
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
  return JSON.parse((await promisify(execFile)("deno", args, { env })).stdout);
}

const STORES = {
  "Deno KV": () => askInDeno("Deno KV"),
  SQLite: () => askInDeno("SQLite"),
  async Postgres(t) {
    const database = await PGlite.create();
    t.after(() => database.close());
    return askRegistry(postgresStore(database), crowd, STRIDE);
  },
  async D1(t) {
    const workerd = new Miniflare({ cf: false, modules: true, script: "export default {}", d1Databases: ["DB"] });
    t.after(() => workerd.dispose());
    return askRegistry(d1Store(await workerd.getD1Database("DB")), crowd, STRIDE);
  },
};

for (const [name, ask] of Object.entries(STORES)) {
  test(`on ${name}, that registry answers as it does in memory`, async (t) => {
    assert.deepEqual(
      await ask(t),
      inMemory.filter((_, position) => position % STRIDE === 0),
    );
  });
}
