// Fixes in one click.
import assert from "node:assert/strict";
import { test } from "node:test";
import { descriptorText } from "../behaviour/fixtures.js";
import { openPage } from "../harness/playground.js";

const RIGHT = descriptorText.replace("Summarize", "Résumé 🙂");
const SLIPS = RIGHT.replace('"POST"', '"post"').replace('"tags"', '"Tags"').replace("true", '"true"');

test("Apply fix mends one problem, and one undo takes it back", async (t) => {
  const { page, paste, sees, copied } = await openPage(t);
  await paste(SLIPS);
  await sees("This descriptor has 3 errors");
  await page.getByRole("button", { name: "Apply fix" }).first().click();
  await sees("This descriptor has 2 errors");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await copied("Copy"), SLIPS);
});

test("Fix all mends what a syntax error hid too, in a file with CRLF, and is one step to undo", async (t) => {
  const broken = SLIPS.replace('"text"\n  ]', '"text",\n  ]').replace(/\n\}$/, ",\n}");
  const { page, press, sees, copied } = await openPage(t);
  const buffer = Buffer.from(`\ufeff${broken.replaceAll("\n", "\r\n")}`);
  await page.locator("[type=file]").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer });
  await sees("This cannot be read as JSON");
  await press("Fix all");
  await sees(/^Valid descriptor$/);
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await copied("Copy"), broken);
  await press("Fix all");
  assert.equal(await copied("Copy"), RIGHT);
});
