// Completion and hover text in the editor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { descriptorText } from "../behaviour/fixtures.js";
import { openPage } from "../harness/playground.js";

test("names and values complete from the schema, and are described on hover", async (t) => {
  const { page, editor, paste, copied, sees } = await openPage(t);
  const options = page.locator(".cm-tooltip-autocomplete .cm-completionLabel");
  async function accept(typed, expected) {
    await editor.pressSequentially(typed);
    await options.first().waitFor();
    // CodeMirror takes no key in the first moments after it shows a list.
    await page.waitForTimeout(400);
    assert.deepEqual(await options.allInnerTexts(), expected);
    await editor.press("Enter");
  }
  await paste('{"endpoint": {"url": "", }}');
  for (const _ of [1, 2]) await editor.press("ArrowLeft");
  await accept('"me', ["method", "timeout_ms"]);
  await accept('"', ["DELETE", "GET", "POST", "PUT"]);
  await accept(', "url', ["result_url", "status_url"]);
  assert.equal(await copied("Copy"), '{"endpoint": {"url": "", "method": "DELETE", "result_url": }}');

  await paste(descriptorText);
  await page.locator(".cm-line span", { hasText: '"capability_type"' }).hover();
  await sees("What kind of thing the skill offers.");
});
