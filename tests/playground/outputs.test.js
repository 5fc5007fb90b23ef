// An output is shown by its content type, with its size and a download, and never as a page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { descriptorAt } from "../behaviour/fixtures.js";
import { openPage, siteFile } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const PNG = readFileSync(siteFile("../screenshot.png"));
const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(1)"><script>alert(2)</script></svg>';

async function calling(t) {
  const browser = await openPage(t);
  const { page, tab, paste, press } = browser;
  async function call(servedType, body, content_type = servedType) {
    const headers = {
      "content-type": servedType,
      "access-control-allow-origin": "*",
      "access-control-allow-headers": "*",
    };
    const { origin } = await serve(() => new Response(body, { headers }));
    const endpoint = { status_url: undefined, result_url: undefined };
    await tab("Validate");
    await paste(descriptorAt(origin, { inputs: [], endpoint, output: { content_type } }));
    await press("Try this skill");
    await press("Call");
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
  const previewWidth = () =>
    page.getByAltText("The output").evaluate((image) => image.decode().then(() => image.naturalWidth));
  return { ...browser, call, previewWidth };
}

test("an image is previewed, whether it comes as bytes, as base64 or as SVG with a script", async (t) => {
  const { call, previewWidth, sees } = await calling(t);
  const inEnvelope = JSON.stringify({ execution_id: "1", status: "completed", output: PNG.toString("base64") });
  for (const reply of [
    ["image/png", PNG],
    ["application/json", inEnvelope, "image/png"],
  ]) {
    assert.deepEqual(await call(...reply), { name: "output.png", bytes: PNG });
    assert.equal(await previewWidth(), PNG.readUInt32BE(16));
    await sees(/^image\/png, [\d.]+ kB$/);
  }
  assert.equal((await call("image/svg+xml", SVG)).name, "output.txt");
  assert.equal(await previewWidth(), 9);
});

test("XML and HTML are shown as text, and a PDF is only offered", async (t) => {
  const { page, call, sees } = await calling(t);
  for (const [type, body, name, shown] of [
    ["application/xml", "<a>é</a>", "output.txt", "<a>é</a>"],
    ["text/html; charset=utf-8", "<img src=x onerror=alert(1)>", "output.txt", "<img src=x"],
    ["application/pdf", "%PDF-1.7", "output.pdf", "application/pdf, 8 bytes"],
  ]) {
    assert.deepEqual(await call(type, body), { name, bytes: Buffer.from(body) });
    await sees(shown);
    assert.equal(await page.locator("main :is(iframe, object, embed, img:not(.cm-widgetBuffer))").count(), 0);
  }
});

test("20,000 rows are paged to the last, and are copied and downloaded whole", async (t) => {
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `Row ${id}` }));
  const { call, sees, lacks, press, copied } = await calling(t);
  assert.deepEqual(JSON.parse((await call("application/json", JSON.stringify(rows))).bytes), rows);
  await sees(/^Page 1 of \d\d$/);
  await lacks("Row 19999");
  await press("Last");
  await sees("Row 19999");
  assert.deepEqual(JSON.parse(await copied("Copy the output")), rows);
});
