// Many calls at once in one Node process.
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { after, before, test } from "node:test";
import { createConsumer } from "../harness/consumer.js";

let consumer;
before(async () => (consumer = await createConsumer()));
after(() => consumer.remove());

test("calls that share a signal share one listener, and all end when it aborts", async () => {
  const [{ invoke }, { INPUTS, descriptorAt }] = [await consumer.load(), await consumer.load("behaviour/fixtures.js")];
  const controller = new AbortController();
  const options = { signal: controller.signal, fetch: () => new Promise(() => {}) };
  const calls = Array.from({ length: 30 }, () => invoke(descriptorAt("https://a.example"), INPUTS, options));
  const listeners = getEventListeners(controller.signal, "abort").length;
  controller.abort("Stop");
  assert.deepEqual(new Set((await Promise.allSettled(calls)).map(({ reason }) => reason)), new Set(["Stop"]));
  assert.deepEqual([listeners, getEventListeners(controller.signal, "abort").length], [1, 0]);
});

const PROGRAM = `
import { invoke } from "skill-sharing";
import { accepted, completed, descriptorAt } from "./behaviour/fixtures.js";

const large = "a".repeat(7_000_000);
const bytes = new TextEncoder().encode(JSON.stringify(completed(large).json));
const tick = () => new Promise(setImmediate);
const largeReply = () => new Response(ReadableStream.from((async function* () {
  for (let at = 0; at < bytes.length; at += 500_000) yield await tick().then(() => bytes.subarray(at, at + 500_000));
})()));
const skill = descriptorAt("https://a.example");
const call = {
  replies: () => invoke(skill, { text: "" }, { fetch: largeReply }),
  inputs: () => invoke(skill, { text: large }, { fetch: () => tick().then(largeReply) }),
  polls: () => invoke(skill, { text: "" }, {
    fetch: ({ method }) => (method === "POST" ? Response.json(accepted.json) : largeReply()),
    timeoutMs: 120_000,
  }),
}[process.argv[2]];
const ending = () => call().then(
  ({ output }) => output === large,
  ({ reason, message, mayHaveRun }) => [reason, message.startsWith("Memory ran out"), mayHaveRun].join(" "),
);
const together = await Promise.all(Array.from({ length: 30 }, ending));
console.log(JSON.stringify({ failures: [...new Set(together)].filter((one) => one !== true), next: await ending() }));
`;

async function thirtyAtOnce(shape) {
  consumer.write("many.js", PROGRAM);
  // A page is 64 KiB, so this is a Worker's 128 MiB.
  return JSON.parse(await consumer.run("node", "--wasm-max-mem-pages=2048", "many.js", shape));
}

test("large replies that do not fit together give an error that says so, and the next call works", async () => {
  assert.deepEqual(await thirtyAtOnce("replies"), { failures: ["out-of-memory true true"], next: true });
});

test("large inputs that do not fit together are not sent", async () => {
  const { failures, next } = await thirtyAtOnce("inputs");
  assert.deepEqual(
    [failures.filter((one) => one !== "out-of-memory true true"), next],
    [["out-of-memory true false"], true],
  );
});

test("a poll that runs out of memory is made again, so no result is lost", async () => {
  assert.deepEqual(await thirtyAtOnce("polls"), { failures: [], next: true });
});
