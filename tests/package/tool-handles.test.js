// The handles of slow calls: what they cost in memory, and how they fare when a process or a request ends.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { discover } from "skill-sharing";
import { toTools } from "skill-sharing/tools";
import { INPUTS, descriptorAt, fails, pause } from "../behaviour/fixtures.js";
import { createConsumer } from "../harness/consumer.js";
import { startWorker } from "../harness/workerd.js";

const descriptor = descriptorAt("https://a.example", { endpoint: { timeout_ms: 86_400_000 } });
const found = await discover("a.example/skill", { fetch: () => Response.json(descriptor) });

/** The tools of an inline skill whose calls all end after their handles are given, with this output or `ending`. */
async function heldBack(output) {
  const replies = [];
  const fetch = () => new Promise((resolve) => replies.push(resolve));
  const [call, check] = await toTools(found, { fetch, waitMs: 0 });
  return {
    async start(count, ending = { status: "completed", output }) {
      const handles = await Promise.all(Array.from({ length: count }, async () => (await call.execute(INPUTS)).handle));
      while (replies.length < count) await pause(5);
      for (const reply of replies.splice(0)) reply(Response.json({ execution_id: "e1", ...ending }));
      await pause(100);
      return handles;
    },
    check: (handle) => check.execute({ handle }),
  };
}

test("the newest thousand handles are kept, and one that was collected goes first", async () => {
  const { start, check } = await heldBack("done");
  const [oldest, second, collected] = await start(1000);
  assert.equal(await check(collected), "done");
  await start(2);
  for (const handle of [oldest, collected]) await fails(check(handle), "SKILL_NOT_FOUND", "not-listed");
  assert.equal(await check(second), "done");
});

test("a failure that the model was told of goes before an output that it has yet to collect", async () => {
  const { start, check } = await heldBack("done");
  const [waiting] = await start(999);
  const [failed] = await start(1, { status: "failed", error: { code: "EXECUTION_FAILED", message: "No ink" } });
  await fails(check(failed), "EXECUTION_FAILED", "provider");
  await start(1);
  assert.equal(await check(waiting), "done");
});

test("the outputs that are kept have a limit", async () => {
  const output = "x".repeat(7_000_000);
  const { start, check } = await heldBack(output);
  const [waiting] = await start(1);
  const collected = [];
  for (let turn = 0; turn < 4; turn++) {
    collected.push(...(await start(1)));
    assert.ok((await check(collected.at(-1))) === output);
  }
  await fails(check(collected[0]), "SKILL_NOT_FOUND", "not-listed");
  assert.ok((await check(waiting)) === output);
});

test("calls that are never checked end no process with an error, and keep none alive", async () => {
  const program = `
    import { toTools } from "skill-sharing/tools";
    const replies = [
      () => Response.json({ execution_id: "e1", status: "accepted" }),
      () => new Promise((_, reject) => setTimeout(reject, 600, new TypeError("Lost"))),
    ];
    for (const fetch of replies) {
      const [{ execute }] = await toTools(${JSON.stringify(found)}, { fetch, waitMs: 200 });
      console.log((await execute({ text: "Hello" })).pending);
    }`;
  const args = ["--input-type=module", "--eval", program];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: new URL(".", import.meta.url),
    timeout: 30_000,
  });
  assert.equal(stdout, "true\ntrue\n");
});

const WORKER = `
import { toTools } from "skill-sharing/tools";

let tools;
let status = "running";
// The call with the text "inline" is never answered.
const fetch = async (request) =>
  (await request.text()).includes("inline")
    ? new Promise((resolve) => setTimeout(resolve, 60_000))
    : Response.json({ execution_id: "e1", status, output: status === "completed" ? "done" : undefined });

export default {
  async fetch(request) {
    const { tool, inputs, endsFirst } = await request.json();
    if (endsFirst) status = "completed";
    tools ??= await toTools(${JSON.stringify(found)}, { fetch, waitMs: 100, timeoutMs: 2000 });
    return Response.json(await tools[tool].execute(inputs).catch(({ reason }) => reason));
  },
};`;

test("on Workers, a later request collects a polled call, and never hangs on an inline one", async (t) => {
  const consumer = await createConsumer();
  consumer.write("waiting.js", WORKER);
  const { ask, close } = await startWorker(consumer, "waiting.js");
  t.after(() => [close(), consumer.remove()]);
  const check = ({ handle }, endsFirst) => ask({ tool: 1, inputs: { handle }, endsFirst });

  const polled = await ask({ tool: 0, inputs: INPUTS });
  assert.deepEqual([await check(polled), await check(polled, true)], [polled, "done"]);
  let answer = await ask({ tool: 0, inputs: { text: "inline" } });
  while (answer.pending) answer = await check(answer);
  assert.equal(answer, "deadline");
});
