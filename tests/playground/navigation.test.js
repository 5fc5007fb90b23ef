// Back, Forward and reload lose nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { descriptorText } from "../behaviour/fixtures.js";
import { ID, providing, shout } from "../behaviour/server/fixtures.js";
import { heldBack, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";
import keptDraft from "../samples/draft-format-1.json" with { type: "json" };
import keptLinks from "../samples/share-link-format-1.json" with { type: "json" };

test("an edit survives a reload, Back and Forward, and leaving the site", async (t) => {
  const { origin } = await serve(() => new Response("Elsewhere"));
  const { page, paste, tab, copied } = await openPage(t, { fragment: keptLinks.document.fragment });
  await page.getByText("Valid index").waitFor();
  await paste(descriptorText);
  await copied("Share");
  for (const move of [
    () => page.reload(),
    async () => (await tab("Discover"), await page.reload(), page.goBack()),
    async () => (await page.goto(origin), page.goBack()),
  ]) {
    await move();
    assert.equal(await copied("Copy"), descriptorText);
  }
});

test("Back leads from Try and from the editor to the earlier view, as it was", async (t) => {
  const skills = Array.from({ length: 40 }, (_, index) => shout({ id: `a.s${index}`, name: `Skill ${index}` }));
  const { origin, requests } = await serve(providing({}, { skills }).fetch);
  const { page, paste, discover, field, press, sees, copied } = await openPage(t);
  await paste(descriptorText);
  await discover(origin);
  await field("Search skills").fill("skill");
  for (const [button, shown, view] of [
    ["Try Skill 39", "As code", "try"],
    ["Open in editor: Skill 39", "Valid descriptor", "validate"],
  ]) {
    await page.getByRole("button", { name: button, exact: true }).scrollIntoViewIfNeeded();
    const scrolled = await page.evaluate(() => scrollY);
    await press(button);
    await sees(shown);
    assert.equal(new URL(page.url()).hash, `#view=${view}`);
    await page.goBack();
    assert.equal(await field("Search skills").inputValue(), "skill");
    await page.waitForFunction((earlier) => earlier > 0 && Math.abs(scrollY - earlier) < 2, scrolled);
  }
  assert.equal(requests.filter(({ url }) => url.includes("well-known")).length, 1);

  await page.goBack();
  await page.goBack();
  assert.equal(await copied("Copy"), descriptorText);
});

test("a reload lists the same target, and shows the same skill", async (t) => {
  const { origin } = await serve(providing().fetch);
  const { page, discover, press, sees, field, tab } = await openPage(t);
  await press("Try this skill");
  await page.reload();
  await sees("As code");
  await discover(`${origin}/skills/${ID}`);
  await press("Try Shout");
  await page.reload();
  await sees("What to shout");
  await tab("Discover");
  await sees("From the descriptor");
  assert.equal(await field("Domain or URL").inputValue(), `${origin}/skills/${ID}`);
});

test("a running call and its form survive other views, another skill, and a second Try", async (t) => {
  const slow = heldBack(() => "It is done");
  const skills = [shout({ run: slow.fetch }), shout({ id: "a.other", name: "Other" })];
  const { origin, requests } = await serve(providing({}, { skills }).fetch);
  const { page, discover, press, sees, field } = await openPage(t);
  await discover(origin);
  await press("Try Shout");
  await field("text").fill("my words");
  await press("Call");
  for (const name of ["Shout", "Other", "Shout"]) {
    await page.goBack();
    await press(`Try ${name}`);
  }
  await sees("Waiting for the result");
  assert.equal(await field("text").inputValue(), "my words");
  slow.release();
  await sees("It is done");
  assert.equal(requests.filter(({ method }) => method === "POST").length, 1);
});

test("a draft of format 1 keeps opening, and one of a later format is left alone", async (t) => {
  const { page, copied, paste, stored } = await openPage(t);
  const address = page.url().split("#")[0];
  await page.evaluate(({ key, value }) => sessionStorage.setItem(key, value), keptDraft);
  await page.goto(address);
  assert.equal(await copied("Copy"), keptDraft.text);

  await page.evaluate(() => sessionStorage.setItem("skill-sharing/draft/4", '{"format":2,"parts":["later"]}'));
  await page.goto(address);
  await paste("{}");
  await page.reload();
  assert.match(await stored(), /later/);
  assert.equal(await copied("Copy"), "{}");
});

test("a text that the browser has no room for is said to be unsaved", async (t) => {
  const { page, sees } = await openPage(t);
  const buffer = Buffer.from(JSON.stringify(Array(60_000).fill("a".repeat(100)), null, 1));
  await page.locator("[type=file]").setInputFiles({ name: "large.json", mimeType: "text/plain", buffer });
  await sees("a reload would lose it");
});

test("a text that is too large to save costs no other draft, and is not replaced by a sample", async (t) => {
  const { page, paste, sees, stored, copied, editor } = await openPage(t);
  await paste('{"mine":1}');
  const buffer = Buffer.from(JSON.stringify(Array(60_000).fill("a".repeat(100)), null, 1));
  await page.locator("[type=file]").setInputFiles({ name: "large.json", mimeType: "text/plain", buffer });
  await sees("a reload would lose it");
  assert.match(await stored(), /mine/);

  await page.reload();
  await sees("had no room to keep the document");
  assert.doesNotMatch(await editor.innerText(), /protocol/);
  await paste('{"second":2}');
  await page.getByLabel("Samples").selectOption("An index");
  await page.goBack();
  assert.equal(await copied("Copy"), '{"second":2}');
});

test("Undo after Back does not write another document over a draft", async (t) => {
  const { page, paste, field, copied, editor, sees } = await openPage(t);
  await paste('{"mine":1}');
  await field("Samples").selectOption("An index");
  await page.goBack();
  await sees('"mine"');
  await editor.press("ControlOrMeta+z");
  assert.equal(await copied("Copy"), '{"mine":1}');
});

test("an edited document that Back no longer reaches is in the menu", async (t) => {
  const { page, paste, field, copied } = await openPage(t);
  await field("Samples").selectOption("An index");
  await paste('{"name":"Mine"}');
  await page.goBack();
  await field("Samples").selectOption("A signed descriptor");
  await field("Samples").selectOption("Mine (15 characters)");
  assert.equal(await copied("Copy"), '{"name":"Mine"}');
});

test("leaving the editor drops a document that is on its way, and says so", async (t) => {
  const { fetch } = providing();
  const slow = heldBack(fetch);
  t.after(slow.release);
  const { origin } = await serve((request) => (request.url.includes("well-known") ? fetch : slow.fetch)(request));
  const { page, discover, tab, sees } = await openPage(t);
  await discover(origin);
  await page.getByRole("button", { name: "Open in editor" }).click();
  await tab("Try a skill");
  await sees("You left the editor");
});
