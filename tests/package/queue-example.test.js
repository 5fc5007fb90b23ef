// examples/queue, as processes on a real Postgres.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startPostgres } from "../../scripts/postgres.js";
import { createConsumer } from "../harness/consumer.js";

const OPTIONS = { credentials: { apiKey: "customer-key" }, timeoutMs: 60_000 };
const children = [];

let consumer, postgres, client, server, origin, skill;
before(async () => {
  [consumer, postgres] = await Promise.all([createConsumer(), startPostgres(["fsync=off"])]);
  consumer.link("express", "pg", "pg-boss", "zod");
  client = await consumer.load();
  server = start("server.js");
  [origin] = await printedBy(server, /http:\S+/);
  [skill] = (await client.discover(origin)).skills;
});
after(async () => [await Promise.all(children.map(kill)), await postgres.stop(), consumer.remove()]);

function start(file, PORT = "0") {
  const env = { ...consumer.env, DATABASE_URL: postgres.urlOf(), API_KEY: "customer-key", JOB_SECONDS: "4", PORT };
  const child = spawn("node", [consumer.file(`examples/queue/${file}`)], { env, stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  return child;
}

const kill = (child) => child.kill("SIGKILL") && once(child, "exit");

async function printedBy(child, pattern) {
  let printed = "";
  for await (const [chunk] of on(child.stdout, "data", { close: ["end"], signal: AbortSignal.timeout(60_000) })) {
    const found = pattern.exec((printed += chunk));
    if (found) return found;
  }
  assert.fail(printed);
}

/** Returns the execution once a worker has done some of it. */
async function submitAndSeeProgress(pageCount) {
  const execution = await client.submit(skill, { pages: Array(pageCount).fill("three short words") }, OPTIONS);
  const reports = [];
  const onEvent = (event) => event.type === "progress" && reports.push(event);
  while (!reports.some(({ done }) => done > 0)) {
    assert.equal((await client.getStatus(execution, { ...OPTIONS, onEvent })).status, "running");
    await sleep(50);
  }
  assert.equal(reports[0].total, pageCount);
  return execution;
}

test(
  "the caller gets its result although the worker and the server are killed in mid-job",
  { timeout: 90_000 },
  async () => {
    const worker = start("worker.js");
    const execution = await submitAndSeeProgress(10);
    await Promise.all([kill(worker), kill(server)]);

    await printedBy(start("server.js", new URL(origin).port), /Serving/);
    assert.equal((await client.getStatus(execution, OPTIONS)).status, "running");
    const successor = start("worker.js");
    assert.deepEqual((await client.waitFor(execution, OPTIONS)).output, { words: 30 });
    await kill(successor);
  },
);

test("a worker stops when the caller cancels", { timeout: 90_000 }, async () => {
  const stopped = printedBy(start("worker.js"), /Stopped (\d+) pages/);
  const execution = await submitAndSeeProgress(100);
  await client.cancel(execution, OPTIONS);
  assert.ok(Number((await stopped)[1]) < 100);
  await assert.rejects(client.waitFor(execution, OPTIONS), { reason: "cancelled" });
});
