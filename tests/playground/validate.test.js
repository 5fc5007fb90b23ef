// The editor and its report.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { descriptorText, indexAt } from "../behaviour/fixtures.js";
import { openPage, siteFile } from "../harness/playground.js";

test("the first view is within 500 KB gzipped, and the engine and the demo load when needed", async (t) => {
  const { page, loaded, sees, press, field } = await openPage(t);
  await sees("Valid descriptor");
  const bytes = loaded.reduce((sum, name) => sum + gzipSync(readFileSync(siteFile(name))).length, 0);
  t.diagnostic(`${Math.round(bytes / 1000)} KB`);
  assert.ok(bytes <= 500_000);
  assert.doesNotMatch(loaded.join(), /engine|provider/);

  await press("Try this skill");
  await field("text").fill("to be or not to be");
  await press("Call");
  await sees('"words": 6');
  assert.deepEqual([/engine/.test(loaded), /provider/.test(loaded)], [false, true]);
  await page.getByRole("tab", { name: "Validate" }).click();
  await field("Samples").selectOption("Broken: embedded schemas");
  await sees("cannot be compiled");
});

test("a pasted mistake is underlined and listed, a click selects it, and typing fixes it", async (t) => {
  const { page, paste, sees } = await openPage(t);
  await paste(
    `\ufeff${descriptorText.replace('"POST"', '"post"').replace('"name": "', '"name": "🙂').replaceAll("\n", "\r\n")}`,
  );
  await sees("This descriptor has 1 error");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), '"post"');
  await page.getByRole("button", { name: /\/endpoint\/method.*Did you mean "POST"/ }).click();
  await page.keyboard.insertText('"POST"');
  await sees("Valid descriptor");
  assert.equal(await page.locator(".cm-lintRange").count(), 0);
});

test("each sample is judged as its name says", async (t) => {
  const { page, field, sees } = await openPage(t);
  const verdicts = {
    "An index": /^Valid index$/,
    "A descriptor with OAuth": /^Valid descriptor$/,
    "A signed descriptor": /^Verified$/,
    "The same, tampered with": /^Unverified$/,
    "Broken: common slips": "This descriptor has 5 errors and 1 warning",
    "Broken: embedded schemas": "This descriptor has 2 errors",
    "Broken: not quite JSON": "This cannot be read as JSON",
    "Broken: an index": "This index has 3 errors",
    "A descriptor that you can call": /^Valid descriptor$/,
  };
  for (const [name, verdict] of Object.entries(verdicts)) {
    await field("Samples").selectOption(name);
    await sees(verdict);
  }
  assert.equal(await page.locator("option:enabled").count(), Object.keys(verdicts).length);
});

test("a file is opened or dropped, and one in another encoding is named", async (t) => {
  const { page, sees, lacks, editor } = await openPage(t);
  const choose = (buffer) =>
    page.locator("[type=file]").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer });
  await choose(Buffer.from(`\ufeff${JSON.stringify(indexAt("https://a.example"))}`));
  await sees("Valid index");
  await choose(Buffer.from('{"name":"é"}', "latin1"));
  await sees("a.json was not opened. The text is not UTF-8.");
  await lacks("Valid index");
  await choose(Buffer.from(`\ufeff${descriptorText}`, "utf16le"));
  await sees("UTF-16");
  await choose(Buffer.alloc(9_000_000, " "));
  await sees("larger than 8 MiB");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "b.json"));
    return transfer;
  }, descriptorText);
  await editor.dispatchEvent("drop", { dataTransfer });
  await sees("Valid descriptor");
});

test("Format changes only white space, and Copy and Download give the text", async (t) => {
  const { page, paste, press, copied, sees } = await openPage(t);
  await paste('{"b":[9007199254740993,1.0],"1":"\\u00e9","b":{}}');
  await press("Format");
  const tidy = '{\n  "b": [\n    9007199254740993,\n    1.0\n  ],\n  "1": "\\u00e9",\n  "b": {}\n}\n';
  assert.equal(await copied("Copy"), tidy);
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
  assert.deepEqual(
    [download.suggestedFilename(), readFileSync(await download.path(), "utf8")],
    ["descriptor.json", tidy],
  );
  await paste("[".repeat(100_000));
  await sees("nested more than 100");
  await press("Format");
  await sees("Fix the syntax first");
});
