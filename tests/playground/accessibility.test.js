// axe-core on each view, and a whole visit by keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { indexAt } from "../behaviour/fixtures.js";
import { open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const LOOKS = ["light", "dark"].flatMap((colorScheme) => [1280, 360].map((width) => ({ colorScheme, width })));

for (const { colorScheme, width } of LOOKS) {
  test(`no view has a violation, or scrolls sideways, in ${colorScheme} at ${width} px`, async (t) => {
    const { page, sees, field, press, discover } = await openPage(t, {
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
    const tab = (name) => page.getByRole("tab", { name }).click();

    await audit("Valid descriptor");
    await field("Samples").selectOption("An index");
    await audit("Valid index");
    await field("Samples").selectOption("Broken: common slips");
    await press("Copy");
    await audit("5 errors");
    await tab("Try a skill");
    await audit("Choose a skill");
    await tab("Discover");
    await audit("See what a provider offers");
    await discover(closed.origin);
    await audit("CORS keeps");
    await discover(origin);
    await audit("was rejected");
    await discover("tampered.demo.invalid");
    await audit("changed after signing");
    await discover("demo.invalid");
    await page.getByText("Credentials, for").click();
    await audit("6 skills");
    await press("Try Convert a length");
    await press("Call");
    await audit("This is required");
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
