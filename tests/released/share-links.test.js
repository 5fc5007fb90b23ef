// The playground's share links of format 1 keep opening. The page is the checkout's, as the tarball has none.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { eventually } from "./support/assertions.js";
import { readSample } from "./support/documents.js";
import { listen } from "./support/loopback.js";

const SITE = new URL("../../www/dist/", import.meta.url);
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

assert.ok(process.env.CHROMIUM_PATH, "Set CHROMIUM_PATH to the path of a Chromium.");
assert.ok(existsSync(new URL("index.html", SITE)), "Build the playground first, with npm run build.");

const links = readSample("share-links.json");
const origin = await listen(({ url }) => {
  const file = new URL(`.${new URL(url).pathname.replace(/\/$/, "/index.html")}`, SITE);
  if (!existsSync(file)) return new Response(null, { status: 404 });
  const type = TYPES[path.extname(file.pathname)] ?? "application/octet-stream";
  return new Response(readFileSync(file), { headers: { "content-type": type } });
});
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(() => browser.close());

async function open(fragment) {
  const page = await browser.newPage();
  await page.goto(`${origin}/${fragment}`);
  return page;
}

test("a link's document gets into the editor", async () => {
  const { fragment, text } = links.document;
  const editor = (await open(fragment)).getByRole("textbox", { name: "Document", exact: true });
  // How an editor lays out line breaks and indentation is its own affair.
  const withoutSpaces = (written) => written.replace(/\s/g, "");
  await eventually(async () => withoutSpaces(await editor.innerText()).includes(withoutSpaces(text)));
});

test("a link's target gets into the address field", async () => {
  const { fragment, text } = links.target;
  const field = (await open(fragment)).getByLabel("Domain or URL", { exact: true });
  await eventually(async () => (await field.inputValue()) === text);
});
