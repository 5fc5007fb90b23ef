// Whatever waits says so, can be cancelled, and never overwrites newer work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { memoryStore } from "skill-sharing/provider";
import { constrained, indexAt } from "../behaviour/fixtures.js";
import { DEFERRED, providing } from "../behaviour/server/fixtures.js";
import { heldBack, open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

test("a slow descriptor shows that it is awaited, and does not overwrite what is typed meanwhile", async (t) => {
  const { fetch } = providing();
  const slow = heldBack(fetch);
  const { origin } = await serve((request) => (request.url.includes("/skills/") ? slow.fetch : fetch)(request));
  const { page, discover, press, sees, lacks, paste, copied } = await openPage(t);
  await discover(origin);
  await press("Open in editor: Shout");
  await sees("Opening the descriptor of Shout");
  await lacks("Valid descriptor");
  await paste('{"mine": 1}');
  slow.release();
  await page.waitForTimeout(500);
  assert.equal(await copied("Copy"), '{"mine": 1}');
});

test("no verdict is ever shown for a document that is not the editor's, or before it is known", async (t) => {
  const { page, sees, lacks, paste } = await openPage(t);
  await page.addInitScript(() => {
    globalThis.verdicts = new Set();
    const note = () => globalThis.verdicts.add(document.querySelector(".verdict")?.textContent);
    new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
  });
  const address = page.url().split("#")[0];
  await page.goto(`${address}?fresh#v=1&document=${deflateSync("{,}").toString("base64url")}`);
  await sees("This cannot be read as JSON");

  const engine = heldBack((route) => route.continue());
  await page.route("**/engine.js", engine.fetch);
  await paste(constrained({ pattern: "(" }, ""));
  await sees("Checking…");
  await sees("Downloading the schema engine");
  await lacks("Valid descriptor");
  engine.release();
  await sees("This descriptor has 1 error");
  assert.ok(!(await page.evaluate(() => [...globalThis.verdicts])).includes("Valid descriptor"));
});

test("without the engine a descriptor could not be checked, and a retry checks it", async (t) => {
  const { page, sees, lacks, paste, press } = await openPage(t);
  await page.route("**/engine.js", (route) => route.abort());
  await paste(constrained({ pattern: "^a" }, ""));
  await sees("This descriptor could not be checked");
  await lacks(/1 error|skill-sharing\/engine/);
  await press("Try again");
  await sees("Valid descriptor");
});

test("a server that hangs shows the time, and can be waited for or cancelled", async (t) => {
  const slow = heldBack(() => open(indexAt(origin)));
  const { origin } = await serve(slow.fetch);
  const { page, discover, sees, lacks, press } = await openPage(t);
  await page.clock.install();
  await discover(origin);
  await press("Cancel");
  await sees("You stopped waiting");

  await press("List skills");
  await sees("Asking");
  await page.clock.fastForward(45_000);
  await sees(/^4\d s$/);
  await press("Keep waiting");
  await lacks("longer than it should");
  slow.release();
  await sees("From the index");
});

test("a job that outlasts its time, or a Cancel that was not offered, is followed to its end without a second call", async (t) => {
  const ids = [];
  const provider = providing(
    { ...DEFERRED, inputs: [], run: (_, { executionId }) => ids.push(executionId) },
    { store: memoryStore() },
  );
  const { origin } = await serve(async (request) => {
    const response = await provider.fetch(request);
    response.headers.delete("link");
    return response;
  });
  const { page, discover, sees, press } = await openPage(t);
  await page.clock.install();
  await discover(origin);
  await press("Try Shout");
  await press("Call");
  await sees(/^accepted/);
  await page.clock.fastForward(DEFERRED.timeout_ms + 60_000);
  await press("Keep waiting");
  await press("Cancel");
  await provider.complete(ids[0], "It is done");
  await press("Keep waiting");
  await sees("It is done");
  assert.equal(ids.length, 1);
});

test("a mended index is shown when it is listed again, whatever its cache headers", async (t) => {
  let name = "Before";
  const { origin } = await serve(() => {
    const response = open({ ...indexAt(origin), provider: { name } });
    return (response.headers.set("cache-control", "max-age=600"), response);
  });
  const { discover, sees, press } = await openPage(t);
  await discover(origin);
  await sees("Before");
  name = "After";
  await press("List skills");
  await sees("After");
});
