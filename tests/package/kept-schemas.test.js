// The engine keeps the schemas that it has compiled. That must save time, and change nothing else.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { createConsumer } from "../harness/consumer.js";

const MIB = 2 ** 20;
/** In thousands of instructions, as a call's budget gives them. */
const PLENTY = 50_000_000;

let consumer, runEngine, initSync;
before(async () => {
  await (consumer = await createConsumer()).load();
  ({ runEngine } = await consumer.load("node_modules/skill-sharing/dist/js/engine-slot.js"));
  ({ initSync } = await consumer.load("node_modules/skill-sharing/dist/js/wasm/engine.js"));
});
after(() => consumer.remove());

const run = (schema, value, allowed = PLENTY) =>
  runEngine(JSON.stringify(schema), JSON.stringify(value), false, allowed);
const memoryBytes = () => initSync().memory.buffer.byteLength;

async function accepts(schema, value) {
  const { answer, wasCutOff } = await run(schema, value);
  assert.equal(wasCutOff, false);
  return JSON.parse(answer).violations.length === 0;
}

/** A check that is cut off takes its instance with it. */
async function forgetSchemas() {
  assert.equal((await run({ not: false }, 0, 1)).wasCutOff, true);
}

const numbered = (length, make) => Array.from({ length }, (_, index) => make(index));
const patterns = (pattern) => ({ prefixItems: numbered(30, (index) => ({ pattern: `${pattern}|^${index}$` })) });
const CHECKS = {
  "a small schema": [{ pattern: "^a+$" }, "aaa"],
  "an earlier draft": [{ $schema: "http://json-schema.org/draft-07/schema#", pattern: "^a+$" }, "b"],
  "patterns that need an automaton at once": [patterns(String.raw`^(\p{L}+ ?)+$`), numbered(30, () => "a b")],
  "patterns that need one for a long text": [patterns(".+@.+"), numbered(30, () => "a@".repeat(40))],
  "patterns that need a DFA": [
    patterns("(a|b)*a(a|b){8}c"),
    numbered(30, () => (7n ** 600n).toString(2).replace(/./g, (bit) => "ab"[bit])),
  ],
};

for (const [name, [schema, value]] of Object.entries(CHECKS)) {
  test(`a check costs the same whether or not its schema is kept: ${name}`, async () => {
    await forgetSchemas();
    const first = await run(schema, value);
    for (const _ of [1, 2, 3]) {
      const { answer, instructions } = await run(schema, value);
      assert.equal(answer, first.answer);
      // The allocator's work depends a little on what it has handed out before.
      assert.ok(Math.abs(instructions / first.instructions - 1) < 0.03, `${instructions}, first ${first.instructions}`);
    }
    const tooFew = Math.floor(first.instructions * 0.9);
    for (const state of ["kept", "forgotten"]) assert.equal((await run(schema, value, tooFew)).wasCutOff, true, state);
  });
}

test("a new instance charges its first schema no more than a later one", async () => {
  await forgetSchemas();
  const [first, later] = [await run({ pattern: "^a$" }, "a"), await run({ pattern: "^b$" }, "b")];
  assert.ok(first.instructions < later.instructions * 1.05, `${first.instructions}, later ${later.instructions}`);
});

test("a schema is compiled once", async () => {
  await forgetSchemas();
  const schema = { enum: numbered(2000, String), pattern: "1" };
  assert.equal(await accepts(schema, "1"), true);
  const atStart = memoryBytes();
  for (let round = 0; round < 50; round++) assert.equal(await accepts(schema, String(round % 2)), round % 2 === 1);
  assert.equal(memoryBytes(), atStart);
});

/** Each takes about a megabyte, and accepts only its own number. */
const heavy = (number) => ({
  multipleOf: 1,
  const: number,
  description: "x".repeat(150_000),
  examples: Array(40_000).fill(0),
});

test("more schemas than fit keep their own verdicts, in bounded memory", async () => {
  const instances = new Set();
  for (let round = 0; round < 50; round++) {
    for (const number of [0, round]) assert.equal(await accepts(heavy(number), round), number === round);
    assert.ok(memoryBytes() <= 16 * MIB);
    instances.add(initSync());
  }
  assert.ok(instances.size > 1);
});

test("schemas that are mostly white space are not kept without end", async () => {
  await forgetSchemas();
  const instance = initSync();
  for (let round = 0; round < 10; round++) await runEngine(`{${" ".repeat(500_000 + round)}}`, "0", false, PLENTY);
  assert.notEqual(initSync(), instance);
});

test("kept schemas do not take the memory that a large value needs", async () => {
  await forgetSchemas();
  for (let number = 0; memoryBytes() < 13 * MIB; number++) await run(heavy(number), 0);
  // With its text, this needs some 57 of the engine's 64 MiB.
  const { answer, wasCutOff } = await runEngine('{"not":false}', `[${"0,".repeat(5_700_000)}0]`, false, PLENTY);
  assert.deepEqual([wasCutOff, JSON.parse(answer).violations], [false, []]);
});
