// Both major versions of the SDK's client, against `createMcpHandler` on Node and on workerd.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createConsumer } from "../harness/consumer.js";
import { MODERN, V1, V2, connectHost } from "../harness/mcp-hosts.js";
import { serve } from "../harness/serve.js";
import { startWorker } from "../harness/workerd.js";

const ENV = { NAME: "Shop" };
const PUBLIC_NAMES = ["shout", "picture", "decline", "crash", "limited", "slow", "whoami"].map((name) => `a_${name}`);

const consumer = await createConsumer();
const { default: app } = await consumer.load("samples/mcp-server.js");
const runtimes = {
  Node: await serve((request) => app.fetch(request, ENV)),
  workerd: await startWorker(consumer, "samples/mcp-server.js", undefined, {
    bindings: ENV,
    compatibilityFlags: ["enable_request_signal"],
    unsafeDirectSockets: [{ host: "127.0.0.1" }],
  }),
};
// Miniflare's own proxy does not pass a hang-up on.
runtimes.workerd.origin = (await runtimes.workerd.miniflare.unsafeGetDirectURL()).origin;
after(() => [runtimes.workerd.close(), consumer.remove()]);

const textOf = ({ content }) => content[0].text;
const statusOf = (error) => error.status ?? error.data?.status ?? error.code;

for (const [runtime, { origin }] of Object.entries(runtimes)) {
  const takeRuns = async () => (await fetch(`${origin}/runs`)).json();

  for (const kind of [V1, V2, MODERN]) {
    describe(`${kind}, on ${runtime}`, () => {
      const connect = (t, key) => connectHost(t, kind, `${origin}/mcp`, key && { "X-API-Key": key });

      test("lists and calls, and each call runs once", async (t) => {
        await takeRuns();
        const host = await connect(t);
        assert.equal(host.getServerVersion().name, "Shop");
        const [shout] = (await host.listTools()).tools;
        assert.deepEqual([shout.name, shout.inputSchema.required], ["a_shout", ["text"]]);
        assert.deepEqual((await host.call("a_shout", { text: "café" })).structuredContent, { text: "CAFÉ" });

        const [{ type, mimeType, data }] = (await host.call("a_picture")).content;
        const bytes = Buffer.from(data, "base64");
        assert.deepEqual([type, mimeType, bytes.length, bytes.at(-1)], ["image", "image/jpeg", 20_000, 19_999 % 256]);

        for (const [name, inputs, expected] of [
          ["a_shout", {}, /not valid, so nothing ran/],
          ["a_shout", { text: "7" }, /did not run\. Correct the arguments[^]*pattern/],
          ["a_decline", {}, /Out of stock/],
          ["a_crash", {}, /^(?![^]*hunter2)/],
          ["a_limited", {}, /did not run\. You may call again later/],
        ]) {
          const result = await host.call(name, inputs);
          assert.equal(result.isError, true, name);
          assert.match(textOf(result), expected);
        }
        assert.deepEqual(await takeRuns(), ["shout", "picture", "decline", "crash", "refused"]);
      });

      test("the access table applies", async (t) => {
        const [ann, bob, stranger] = [await connect(t, "key-of-ann"), await connect(t, "key-of-bob"), await connect(t)];
        assert.deepEqual(await ann.names(), [...PUBLIC_NAMES, "a_secret"]);
        assert.equal(textOf(await ann.call("a_secret", { n: 1 })), "hidden");
        assert.equal(textOf(await bob.call("a_whoami")), "bob");
        await takeRuns();
        for (const host of [bob, stranger]) {
          assert.deepEqual(await host.names(), PUBLIC_NAMES);
          const [hidden, absent] = await Promise.allSettled([host.call("a_secret"), host.call("a_absent")]);
          assert.deepEqual([hidden.reason.code, hidden.reason.message], [-32602, absent.reason.message]);
        }
        assert.equal(await stranger.call("a_whoami").catch(statusOf), 401);
        assert.equal(await connect(t, "key-of-eve").catch(statusOf), 401);
        assert.deepEqual(await takeRuns(), []);
      });
    });
  }

  test(`on ${runtime}, progress reaches a host, and its cancelling stops the work`, async (t) => {
    await takeRuns();
    const host = await connectHost(t, MODERN, `${origin}/mcp`);
    const controller = new AbortController();
    const reports = [];
    const onprogress = (report) => report.total && reports.push(report) === 2 && controller.abort();
    await assert.rejects(host.call("a_slow", {}, { signal: controller.signal, onprogress }));
    assert.deepEqual([reports[0].total, reports[0].message], [200, "Working"]);
    assert.ok(reports[1].progress > reports[0].progress);
    const runs = [];
    while (runs.push(...(await takeRuns())) < 2) await sleep(20);
    assert.deepEqual(runs, ["slow", "aborted"]);
  });
}
