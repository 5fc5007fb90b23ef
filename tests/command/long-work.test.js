// Progress, cancelling and files, on the command line and through `mcp`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { memoryStore } from "skill-sharing/provider";
import { descriptorAt } from "../behaviour/fixtures.js";
import { DEFERRED, RESTRICTED, authenticate, providing } from "../behaviour/server/fixtures.js";
import { bin, consumer, run, runOnTerminal, start } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const HI = ["--input", "text=hi"];
const as = (name) => ({ env: { SKILL_SHARING_API_KEY: name } });
const hosting = (skill) => serve(providing(skill, { store: memoryStore(), authenticate }).fetch);

/** A provider that gives one report with each reply, and offers no cancelling. Returns its descriptor's URL. */
async function reporting(reports) {
  const remaining = [...reports];
  const { origin } = await serve(({ url }) => {
    if (url.endsWith("/described")) return Response.json(descriptorAt(origin));
    const report = remaining.shift();
    if (!report) return Response.json({ execution_id: "e1", status: "completed", output: "Done" });
    const headers = { "skill-progress": String(new URLSearchParams(report)) };
    return Response.json({ execution_id: "e1", status: "running" }, { headers });
  });
  return `${origin}/described`;
}

async function connect(t, target) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command: bin(), args: ["mcp", target], ...as("ann"), stderr: "ignore" }),
  );
  t.after(() => client.close());
  const [{ name }] = (await client.listTools()).tools;
  return { client, call: (options) => client.callTool({ name, arguments: { text: "hi" } }, options) };
}

test("a log gets a plain line for each tenth of the work", async () => {
  const reports = [1, 2, 3, 10, 11, 55.5].map((done) => ({ done, total: 100, message: `Page\n\x1b[2J${done}` }));
  const { stdout, stderr } = await run(["invoke", await reporting(reports), ...HI]);
  assert.equal(stdout, "Done\n");
  assert.deepEqual(stderr.match(/\d+%.*/g), [
    "1% 1/100 Page\\u000a\\u001b[2J1",
    "10% 10/100 Page\\u000a\\u001b[2J10",
    "55% 55.5/100 Page\\u000a\\u001b[2J55.5",
  ]);
});

test("a terminal gets one bar, which fits its width and is gone before the output", async () => {
  const reports = [
    { done: 3 },
    { done: 1, total: 4, message: "\x1b[2J" },
    { done: 9, total: 4, message: "翻".repeat(99) },
  ];
  const { stdout } = await runOnTerminal(["invoke", await reporting(reports), ...HI], { NO_COLOR: "1" });
  const drawn = stdout.split("\r\x1b[2K").map((line) => line.replace(/^\d\.\ds /, ""));
  assert.deepEqual(drawn.slice(1, 4), [
    "3 done",
    "[#####---------------] 25% 1/4 \\u001b[2J",
    `[####################] 100% 9/4 ${"翻".repeat(11)}`,
  ]);
  assert.equal(drawn.at(-1), "Done\r\n");
});

test("cancel ends an execution for its owner alone, and says how any other stands", async () => {
  const provider = providing({ ...DEFERRED, ...RESTRICTED }, { store: memoryStore(), authenticate });
  const { origin } = await serve(provider.fetch);
  const submit = async (target) => (await run(["invoke", target, ...HI, "--no-wait"], as("ann"))).stdout;
  const on = (input, args, name = "ann") => run([...args, "-"], { ...as(name), input });
  const [first, second, foreign] = await Promise.all([origin, origin, await reporting([{}, {}])].map(submit));

  assert.equal((await on(first, ["cancel"], "bob")).code, 1);
  assert.equal((await provider.get(JSON.parse(first).execution_id)).error, undefined);
  const cancelled = await on(first, ["cancel"]);
  assert.deepEqual([cancelled.code, cancelled.stdout], [0, "Cancelled.\n"]);
  assert.equal((await on(first, ["cancel", "--json"])).json().error.code, "CANCELLED");
  assert.equal((await on(first, ["wait", "--json"])).json().error.reason, "cancelled");

  await provider.complete(JSON.parse(second).execution_id, 1);
  assert.match((await on(second, ["cancel"])).stdout, /already completed/);
  const refused = await on(foreign, ["cancel", "--json"]);
  assert.deepEqual([refused.code, refused.json().error.reason], [1, "unsupported"]);
});

test("a file is saved exactly, and a wrong --output is found before the skill runs", async () => {
  const saved = (name) => readFileSync(consumer.file(name));
  for (const [content_type, bytes] of [
    ["application/pdf", Buffer.from([0, 255, 27, 10, 13])],
    ["text/csv", Buffer.from("a,\x1b\r\nb,\x0c")],
  ]) {
    const { origin, requests } = await hosting({ output: { content_type }, run: () => new Uint8Array(bytes) });
    for (const wrong of ["absent/file", "."]) {
      const { code } = await run(["invoke", origin, ...HI, "--output", wrong]);
      assert.deepEqual([code, requests.length], [2, 0]);
    }
    const { stdout } = await run(["invoke", origin, ...HI, "--output", "named"]);
    await run(["-c", `'${bin()}' invoke ${origin} -i text=hi > redirected`], { command: "sh" });
    assert.deepEqual([stdout, saved("named"), saved("redirected")], ["", bytes, bytes]);
    assert.equal((await run(["invoke", origin, ...HI, "--json"])).json().contentType, content_type);
  }
});

test("mcp passes progress on, in numbers that only rise", async (t) => {
  const reports = [{ done: 1, total: 4, message: "One" }, { done: 1, total: 4, message: "Still one" }, { done: 3 }];
  const heard = [];
  await (await connect(t, await reporting(reports))).call({ onprogress: (progress) => heard.push(progress) });
  const numbers = heard.map(({ progress }) => progress);
  assert.ok(numbers.every((number, at) => number > (numbers[at - 1] ?? 0)) && numbers.includes(3), String(numbers));
  assert.deepEqual(
    heard.find(({ message }) => message),
    { progress: 1, total: 4, message: "One" },
  );
  assert.equal(heard.findLast(({ message }) => message).message, "Still one");
});

test("mcp cancels the work when its host cancels, and not when its host only leaves", async (t) => {
  const signals = [];
  const { origin } = await hosting({
    ...RESTRICTED,
    run: (_, { signal, progress }) => (
      signals.push(signal),
      progress({ done: 1 }),
      sleep(20_000, 1, { signal, ref: false })
    ),
  });
  const { client, call } = await connect(t, origin);
  const controller = new AbortController();
  await assert.rejects(call({ signal: controller.signal, onprogress: () => controller.abort() }));
  if (!signals[0].aborted) await once(signals[0], "abort", { signal: AbortSignal.timeout(5000) });

  await new Promise((onprogress) => call({ onprogress }).catch(() => {}));
  await client.close();
  assert.equal(signals[1].aborted, false);
});

test("serve tells a skill that its inline caller has hung up", async () => {
  consumer.write(
    "patient.js",
    `import { providing } from "./behaviour/server/fixtures.js";
    const run = (_, { signal }) => new Promise(() => (console.log("running"), (signal.onabort = () => console.log("aborted"))));
    export default providing({ abortOnDisconnect: true, timeout_ms: 600_000, run });`,
  );
  const server = start(["serve", "patient.js", "--port", "0"]);
  const [origin] = await server.says("stdout", /http:\S+(?=\n)/);
  const call = start(["invoke", origin, ...HI]);
  await server.says("stdout", /running/);
  call.child.kill();
  await server.says("stdout", /aborted/);
});
