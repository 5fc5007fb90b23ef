// axe-core on each view, and a whole visit by keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { constrained, indexAt } from "../behaviour/fixtures.js";
import { heldBack, open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const LOOKS = ["light", "dark"].flatMap((colorScheme) => [1280, 360].map((width) => ({ colorScheme, width })));

for (const { colorScheme, width } of LOOKS) {
  test(`no view has a violation, or scrolls sideways, in ${colorScheme} at ${width} px`, async (t) => {
    const { page, sees, field, press, discover, tab, paste, typeKey } = await openPage(t, {
      colorScheme,
      viewport: { width, height: 800 },
    });
    const closed = await serve(() => Response.json({}));
    const { origin } = await serve(() =>
      open({ ...indexAt(origin), extra: 1, skills: [...indexAt(origin).skills, {}] }),
    );
    await page.evaluate(axe.source);
    async function audit(text) {
      await sees(text);
      // Preloading would fetch the styles again, under the page's policy.
      const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
        String(text),
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, String(text));
    }

    await audit("Valid descriptor");
    await field("Samples").selectOption("An index");
    await audit("Valid index");
    await field("Samples").selectOption("Broken: common slips");
    await press("Copy");
    await audit("5 errors");
    const engine = heldBack((route) => route.abort());
    await page.route("**/engine.js", engine.fetch);
    await paste(constrained({ pattern: "^a" }, ""));
    await audit("Downloading the schema engine");
    engine.release();
    await audit("could not be checked");
    await page.evaluate(() => (location.hash = "v%3D1%26document%3Dx"));
    await audit("percent-encoded");
    await tab("Try a skill");
    await audit("Choose a skill");
    await tab("Discover");
    await audit("See what a provider offers");
    await discover(closed.origin);
    await audit("CORS keeps");
    await discover(`${origin}/index.json?key=1`);
    await typeKey("sk-0123456789");
    await audit("was rejected");
    await press("Share");
    await audit("This address may hold a key");
    await press("Close");
    await discover("tampered.demo.invalid");
    await audit("changed after signing");
    await discover("demo.invalid");
    await audit("6 skills");
    await press("Try Convert a length");
    await press("Call");
    await audit("This is required");
    await tab("Discover");
    await press("Try Slow timer");
    await field("seconds").fill("25");
    await press("Call");
    await audit(/\d of 25/);
    await press("Cancel");
    await audit("has cancelled the work");
    for (const [name, shown] of [
      ["Glossary", "Credentials go only"],
      ["Always fails", "fails on purpose"],
      ["Ask for approval", "You are the reviewer"],
    ]) {
      await tab("Discover");
      await press(`Try ${name}`);
      await press("Call");
      await audit(shown);
    }
    await press("Approve");
    await page.locator(".log summary").first().click();
    await audit('"approved": true');
    await tab("Discover");
    await press("Try Ask for approval");
    await field("request").fill("A long one. ".repeat(2000));
    await press("Call");
    await press("Approve");
    await audit("Page 1 of 2");
    const tabHeights = await page.getByRole("tab").evaluateAll((tabs) => tabs.map((one) => one.offsetHeight));
    assert.deepEqual(tabHeights, [32, 32, 32]);
  });
}

test("the keyboard alone gets through the editor, to a skill and to its output", async (t) => {
  const { page, sees } = await openPage(t);
  const { keyboard } = page;
  async function tabTo(target) {
    await target.waitFor();
    for (let presses = 0; presses < 40; presses++) {
      await keyboard.press("Tab");
      if (await target.evaluate((element) => element === document.activeElement)) return;
    }
    assert.fail(`Tab never reached ${target}`);
  }
  await tabTo(page.getByRole("button", { name: "Try this skill" }));
  await tabTo(page.getByRole("tab", { name: "Validate" }));
  await keyboard.press("ArrowRight");
  await tabTo(page.getByLabel("Domain or URL"));
  await keyboard.type("demo.invalid\n");
  await tabTo(page.getByRole("button", { name: "Try Word count" }));
  await keyboard.press("Enter");
  await tabTo(page.getByLabel("text", { exact: true }));
  await keyboard.type("one two");
  await tabTo(page.getByRole("button", { name: "Call" }));
  await keyboard.press("Enter");
  await sees('"words": 2');
});
