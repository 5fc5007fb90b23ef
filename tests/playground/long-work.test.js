// The progress bar, and what Cancel does and says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { KEY, NEEDS_KEY, descriptorAt } from "../behaviour/fixtures.js";
import { heldBack, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const CORS = Object.fromEntries(
  ["allow-origin", "allow-headers", "expose-headers"].map((name) => [`access-control-${name}`, "*"]),
);
const OFFER = { link: '</cancel>; rel="cancel"' };
const CANCELLED = { status: "failed", error: { code: "CANCELLED", message: "Someone ended it" } };

const stepsOn = async (page) => (await page.locator(".timeline li").allInnerTexts()).map((text) => text.split(" ")[0]);

/** Starts a job. A test changes `job` to change what the server says of it from then on. */
async function started(t, headers, onCancel) {
  const job = { state: { status: "running" }, headers, cancellations: [] };
  const { origin } = await serve(async (request) => {
    if (request.method === "POST" && request.url.endsWith("/cancel")) {
      job.cancellations.push(request.headers.get("x-api-key"));
      const status = await onCancel(job);
      if (status >= 400) return new Response(null, { status, headers: CORS });
    }
    return Response.json({ execution_id: "e1", ...job.state }, { headers: { ...CORS, ...job.headers } });
  });
  const browser = await openPage(t);
  await browser.paste(descriptorAt(origin, { ...NEEDS_KEY, inputs: [] }));
  await browser.press("Try this skill");
  await browser.typeKey(KEY);
  await browser.press("Call");
  await browser.sees(/^running/);
  return { ...browser, job };
}

test("the bar follows the provider, is indeterminate without a total, and shows a message as text", async (t) => {
  const { page, job, sees, lacks } = await started(t, {});
  const bar = page.getByRole("progressbar", { name: "Progress" });
  assert.equal(await bar.count(), 0);
  const message = `<img src=x onerror=alert(1)> ${KEY}`;
  for (const [progress, shown, position] of [
    [{ done: 250, total: 1000, message }, "<img src=x onerror=alert(1)> [redacted] 250 of 1,000", 0.25],
    [{ done: 7 }, "7 done", -1],
    [{ done: 5, total: 4 }, "5 of 4", 1],
    [{ done: 0, total: 0, message: "Counting" }, "Counting 0 done", -1],
  ]) {
    job.headers = { "skill-progress": String(new URLSearchParams(progress)) };
    await sees(shown);
    assert.equal(await bar.evaluate((element) => element.position), position);
  }
  assert.ok(!(await page.locator(".log").textContent()).includes(KEY));
  job.state = { status: "completed", output: "It is done" };
  await sees(/^It is done/);
  await lacks("Counting 0 done");
});

test("Cancel asks once, with the key, and says so only when the provider has", async (t) => {
  const slow = heldBack((job) => void (job.state = CANCELLED));
  const { page, job, sees, lacks } = await started(t, OFFER, slow.fetch);
  await page.getByRole("button", { name: "Cancel" }).dblclick();
  await sees("Asking the provider to cancel");
  await lacks("has cancelled");
  slow.release();
  await sees("The provider has cancelled the work.");
  await lacks("Keep waiting");
  assert.deepEqual(job.cancellations, [KEY]);
  assert.deepEqual(await stepsOn(page), ["sent", "running", "cancelling", "cancelled"]);
});

test("with no offer, Cancel says that it only stopped waiting", async (t) => {
  const { page, job, press, sees } = await started(t, {});
  await press("Cancel");
  await sees("You only stopped waiting. This provider offers no way to cancel");
  assert.deepEqual([job.cancellations, await stepsOn(page)], [[], ["sent", "running", "stopped"]]);
  job.state = CANCELLED;
  await press("Keep waiting");
  await sees("The call was cancelled");
  await sees("Someone ended it");
});

test("a request to cancel that hangs, fails or changes nothing can be repeated, and loses no result", async (t) => {
  const answers = [
    () => new Promise(() => {}),
    () => 500,
    () => 200,
    (job) => void (job.state = { status: "completed", output: "It is done" }),
  ];
  const { page, press, sees, job } = await started(t, OFFER, (asked) => answers.shift()(asked));
  await press("Cancel");
  while (job.cancellations.length === 0) await page.waitForTimeout(20);
  await press("Stop asking");
  for (const shown of ["did not answer", "answered with HTTP 500", "has not ended yet"]) {
    await sees(shown);
    await press("Ask again");
  }
  await sees(/^It is done/);
  assert.equal((await stepsOn(page)).at(-1), "completed");
});

test("the demo's timer shows its progress, and is cancelled for real", async (t) => {
  const { page, discover, press, sees } = await openPage(t);
  await discover("demo.invalid");
  await press("Try Slow timer");
  await press("Call");
  await sees(/[1-4] of 5/);
  await press("Cancel");
  await sees("The provider has cancelled the work.");
  assert.match(await page.locator(".log summary").last().innerText(), /^POST \S+\/cancel\s+200/);
});
