// A provider whose wasm memory is limited, under many large calls at once.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { createConsumer } from "../harness/consumer.js";

let consumer;
before(async () => (consumer = await createConsumer()));
after(() => consumer.remove());

const PROGRAM = `
import { memoryStore } from "skill-sharing/provider";
import { DEFERRED, providing } from "./behaviour/server/fixtures.js";

const LARGE = "a".repeat(1_750_000);
const tick = () => new Promise(setImmediate);
const many = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const rows = memoryStore({ capacity: 1e9 });
const idOf = async (call) => (await call).body.execution_id;
const withSwap = (skill, swap) => providing(skill, { store: { ...rows, swap } });

/** Each distinct way in which these executions have ended. */
async function endings({ idle, poll }, ids, expected) {
  await idle();
  const seen = new Set();
  for (const id of ids) {
    const { status, body } = await poll(id);
    seen.add(body.output === expected ? "kept" : status + " " + (body.error?.message ?? body.status));
  }
  return [...seen];
}

const scenarios = {
  // Every result is on offer at once, and the first swap of each loses its reply.
  async results() {
    const output = "語".repeat(600_000);
    const offered = new Set();
    const provider = withSwap({ run: () => output }, async (row, expected) => {
      await tick();
      const isSwapped = await rows.swap(row, expected);
      if (row.isFinal && offered.size < offered.add(row.key).size) throw new Error("The reply was lost.");
      return isSwapped;
    });
    const ids = await many(20, () => idOf(provider.call()));
    return { endings: await endings(provider, ids, output), errors: provider.errors.map(String) };
  },

  async completions() {
    const provider = withSwap(DEFERRED, (row, expected) => tick().then(() => rows.swap(row, expected)));
    const ids = await many(20, () => idOf(provider.call()));
    const answers = await many(20, (index) => provider.complete(ids[index], LARGE).catch(String));
    return { answers: [...new Set(answers)], endings: await endings(provider, ids, LARGE) };
  },

  // Calls that wait for the store hold their inputs, and so use up the memory.
  async crowded() {
    let gate, open, finish;
    const run = ({ text }) => (text === "slow" ? new Promise((end) => (finish = end)) : text === "hi" ? LARGE : 1);
    const provider = withSwap({ run }, async (row, expected) => (await gate, rows.swap(row, expected)));
    const early = await idOf(provider.call());
    await provider.idle();
    const late = await idOf(provider.call({ inputs: { text: "slow" } }));

    gate = new Promise((resolve) => (open = resolve));
    const crowd = [];
    for (const length of [...Array(10).fill(LARGE.length), ...Array(14).fill(250_000), LARGE.length]) {
      crowd.push(provider.call({ inputs: { text: LARGE.slice(0, length) } }));
      await tick();
    }
    const poll = (await provider.poll(early)).status;
    finish(LARGE);
    await tick();
    open();
    return {
      poll,
      calls: [...new Set((await Promise.all(crowd)).map(({ status }) => status))],
      endings: await endings(provider, [early, late, await idOf(provider.call())], LARGE),
      errors: [...new Set(provider.errors.map(({ reason, message }) => reason + ": " + message.split(".")[0]))],
    };
  },
};
console.log(JSON.stringify(await scenarios[process.argv[2]]()));
`;

async function outcomeOf(scenario) {
  consumer.write("provider-memory.js", PROGRAM);
  // A page is 64 KiB, so this is 32 MiB. A Worker's 128 MiB would need values four times as large, and as slow.
  return JSON.parse(await consumer.run("node", "--wasm-max-mem-pages=512", "provider-memory.js", scenario));
}

test("results that do not fit in memory together are all kept, even if they must be offered twice", async () => {
  assert.deepEqual(await outcomeOf("results"), { endings: ["kept"], errors: [] });
});

test("so are those that are passed to complete", async () => {
  assert.deepEqual(await outcomeOf("completions"), { answers: [true], endings: ["kept"] });
});

test("without room, a call or a poll gets a 503 that onError explains, and a result waits", async () => {
  assert.deepEqual(await outcomeOf("crowded"), {
    poll: 503,
    calls: [202, 503],
    endings: ["kept"],
    errors: [
      "out-of-memory: Memory ran out for a request's body",
      "out-of-memory: Memory ran out for a value from the store",
    ],
  });
});
