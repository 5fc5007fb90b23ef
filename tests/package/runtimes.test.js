// Runs tests/behaviour on the installed tarball in Node, Deno, Bun, workerd, Chromium and Firefox.
// One that is missing fails.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { startBrowser } from "../harness/chromium.js";
import { createConsumer } from "../harness/consumer.js";
import { openInFirefox } from "../harness/firefox.js";
import { servePage } from "../harness/page.js";
import { report, reportPrinted } from "../harness/report.js";
import { listen, startControlServer } from "../harness/servers.js";
import { startWorker } from "../harness/workerd.js";
import sampleDescriptor from "../samples/descriptor.json" with { type: "json" };
import sampleIndex from "../samples/index.json" with { type: "json" };

let consumer, control;
before(async () => ([consumer, control] = [await createConsumer(), await startControlServer()]));
after(() => [consumer.remove(), control.close()]);

const PROCESSES = {
  node: ["--disallow-code-generation-from-strings"],
  deno: ["run", "--allow-net=127.0.0.1"],
  bun: ["--no-install"],
};

for (const [runtime, flags] of Object.entries(PROCESSES)) {
  test(runtime, async (t) => {
    await reportPrinted(t, await consumer.run(runtime, ...flags, "behaviour/run-process.js", control.origin, runtime));
  });

  test(`${runtime} exits as soon as a call with a 60 s timeout ends, and not between polls`, async () => {
    const said = await consumer.run(runtime, ...flags, "behaviour/run-to-exit.js");
    assert.equal(said.trim(), "Hi EXECUTION_FAILED AbortError");
  });
}

// The earlier date is from before Workers knew the `cache` option.
for (const date of ["2026-04-26", "2024-01-01"]) {
  test(`workerd, dated ${date}`, async (t) => {
    const { ask, close } = await startWorker(consumer, "behaviour/run-worker.js", date);
    t.after(close);
    const { names, isValidAtStart } = await ask({});
    await t.test("validates in the global scope", () => assert.equal(isValidAtStart, true));
    await report(t, names, (index) => ask({ index, controlOrigin: control.origin }));

    await t.test("100 requests at once each get their own result", async () => {
      const texts = Array.from({ length: 100 }, (_, index) => `text-${index}`);
      const provider = await startBatchingProvider(texts.length);
      t.after(provider.close);
      assert.deepEqual(await Promise.all(texts.map((one) => ask({ provider: provider.origin, text: one }))), texts);
      assert.deepEqual(provider.calls.toSorted(), texts.toSorted());
    });
  });
}

/** Completes no call until all have arrived, so that they surely overlap. */
async function startBatchingProvider(size) {
  const calls = [];
  const server = await listen(async (request, response) => {
    const send = (json) => response.end(JSON.stringify(json).replaceAll("https://a.example", server.origin));
    const [, route, id] = request.url.split("/");
    if (route === "call")
      send({ execution_id: calls.push(JSON.parse(await text(request)).inputs.text), status: "accepted" });
    else if (route === "status")
      send(calls.length < size ? { status: "running" } : { status: "completed", output: calls[id - 1] });
    else send(route === ".well-known" ? sampleIndex : sampleDescriptor);
  });
  return { ...server, calls };
}

test("chromium", async (t) => {
  const browser = await startBrowser(consumer, "behaviour/run-page.js");
  t.after(browser.close);
  const { page, errors } = await browser.open();
  const run = (index) =>
    page.evaluate((args) => globalThis.suite.runCase(...args), [index, control.origin, "chromium"]);
  await report(t, await page.evaluate(() => globalThis.suite.names), run);
  await t.test("nothing was thrown or rejected unseen", () => assert.deepEqual(errors, []));

  await t.test("a policy without 'wasm-unsafe-eval' gives an error that names it", async () => {
    assert.match((await browser.open("'self'")).errors.join(), /add 'wasm-unsafe-eval'/);
  });
});

test("firefox", { timeout: 300_000 }, async (t) => {
  const { receive, close } = await openInFirefox(await servePage(consumer, "behaviour/run-firefox.js"), {
    control: control.origin,
  });
  t.after(close);
  await report(t, await receive(), receive);
  await t.test("nothing was thrown or rejected unseen", async () => assert.deepEqual(await receive(), []));
});
