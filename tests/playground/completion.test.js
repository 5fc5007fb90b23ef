// Completion and hover text in the editor. `completion-edits.test.js` checks many more edits, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { descriptorText } from "../behaviour/fixtures.js";
import { openPage } from "../harness/playground.js";

async function openEditor(t, options) {
  const opened = await openPage(t, options);
  const { page, editor, paste } = opened;
  const { keyboard } = page;
  const list = page.getByRole("listbox", { name: "Completions" });
  return {
    ...opened,
    keyboard,
    list,
    text: async () => (await editor.locator(".cm-line").allTextContents()).join("\n"),
    hasFocus: () => editor.evaluate((element) => element.getRootNode().activeElement === element),
    /** The cursor goes where the text has a bar. */
    async write(marked) {
      const [before, after] = marked.split("|");
      await paste(`${before}${after} `);
      await keyboard.press("Backspace");
      for (const _ of after) await keyboard.press("ArrowLeft");
    },
    /** Playwright's own `type` would insert a tab as text. */
    async type(keys) {
      for (const key of keys) await keyboard.press(key === "\t" ? "Tab" : key);
    },
    async offered() {
      await list.waitFor();
      // CodeMirror takes no key in the first 75 ms after it shows a list.
      await page.waitForTimeout(100);
      return list.locator(".cm-completionLabel").allInnerTexts();
    },
  };
}

test("an empty editor offers skeletons, and Tab walks through one and then leaves", async (t) => {
  const { keyboard, write, type, offered, text, sees, hasFocus } = await openEditor(t);
  for (const [key, first] of [
    ["i", "index"],
    ["x", "descriptor"],
    ["Control+Space", "descriptor"],
    ["{", "descriptor"],
  ]) {
    await write("|");
    await keyboard.press(key);
    assert.equal((await offered())[0], first, key);
    await keyboard.press("Enter");
    assert.equal(JSON.parse(await text()).protocol.version, "1.0.0");
    await sees(`Valid ${first}`);
  }

  await type("\torg.example.echo\tEcho\t\tkn");
  assert.deepEqual(await offered(), ["knowledge"]);
  await type("\t\tSays it back.");
  const { id, name, capability_type, description } = JSON.parse(await text());
  assert.deepEqual(
    [id, name, capability_type, description],
    ["org.example.echo", "Echo", "knowledge", "Says it back."],
  );

  const written = await text();
  for (let presses = 0; presses < 20 && (await hasFocus()); presses++) await keyboard.press("Tab");
  assert.equal(await hasFocus(), false);
  assert.equal(await text(), written);
});

test("Tab and Enter accept whole values, objects and items, and one undo takes each back", async (t) => {
  const { keyboard, write, offered, text, hasFocus } = await openEditor(t);
  const parameter = '{ "name": "text", "type": "string", "description": "What the value means.", "required": true }';
  for (const [marked, key, expected] of [
    ['{"auth": {"type": "api-|key"}}', "Tab", '{"auth": {"type": "api_key"}}'],
    ['{\n  "protocol":|\n  "id": "a"\n}', "Enter", '{\n  "protocol": {\n    "version": "1.0.0"\n  },\n  "id": "a"\n}'],
    ['{"inputs": [|]}', "Tab", `{"inputs": [${parameter}]}`],
    ['{"id": "a" "nam|": "Mine"}', "Enter", '{"id": "a", "name": "Mine"}'],
  ]) {
    await write(marked);
    await keyboard.press("Control+Space");
    await offered();
    await keyboard.press(key);
    assert.equal(await text(), expected);
    assert.ok(await hasFocus());
    await keyboard.press("ControlOrMeta+z");
    assert.equal(await text(), marked.replace("|", ""));
  }
});

test("typing offers members and then their values, and Tab leaves once the list is closed", async (t) => {
  const { keyboard, list, write, type, offered, text, hasFocus } = await openEditor(t);
  await write('{"endpoint": {"url": ""|}}');
  await type(' "me');
  assert.deepEqual(await offered(), ["method", "timeout_ms"]);
  await keyboard.press("Tab");
  await list.getByText("DELETE").waitFor();
  await offered();
  await type("pu\t\t");
  assert.equal(await text(), '{"endpoint": {"url": "", "method": "PUT"}}');

  await type("re");
  await offered();
  await keyboard.press("Escape");
  await keyboard.press("Tab");
  assert.equal(await hasFocus(), false);
});

for (const [colorScheme, width, height] of [
  ["light", 360, 640],
  ["dark", 360, 400],
  ["dark", 1280, 800],
]) {
  test(`the list and its help can both be read in ${colorScheme} at ${width} by ${height} px`, async (t) => {
    const { page, keyboard, list, write, offered } = await openEditor(t, { colorScheme, viewport: { width, height } });
    // `access` has the longest help, and the list of members is long enough to scroll.
    await write('{\n\n\n\n\n  "name": "A long name" "acc|"}');
    await keyboard.press("Control+Space");
    assert.equal((await offered())[0], "access");
    const options = await list.boundingBox();
    const help = await page.locator(".cm-completionInfo").boundingBox();
    for (const box of [options, help]) {
      assert.ok(
        box.x >= 0 && box.x + box.width <= width && box.y >= 0 && box.y + box.height <= height,
        JSON.stringify(box),
      );
      assert.ok(box.height > 50 && box.width > 250, JSON.stringify(box));
    }
    assert.ok(help.y + 1 >= options.y + options.height || options.y + 1 >= help.y + help.height, "they overlap");

    await page.evaluate(axe.source);
    // Preloading would fetch the styles again, under the page's policy.
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
    assert.ok(await list.isVisible());
  });
}

test("a name and a value are described on hover", async (t) => {
  const { page, paste, sees } = await openPage(t);
  await paste(descriptorText);
  await page.locator(".cm-line span", { hasText: '"capability_type"' }).hover();
  await sees("What kind of thing the skill offers.");
  await paste('{"endpoint": {"method": "POST"}}');
  await page.locator(".cm-line span", { hasText: '"POST"' }).hover();
  await sees("The HTTP method of a call.");
});
