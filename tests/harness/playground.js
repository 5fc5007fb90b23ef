// The built playground in Chromium, under a sub-path.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { findOrInstallChromium } from "../../scripts/chromium.js";
import { root } from "../../scripts/commands.js";
import { listen } from "./servers.js";

const BASE = "/some/sub-path/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const siteFile = (name) => path.join(root, "www/dist", name || "index.html");

/** Serves the built site under `base`. `replaced` has the content of files that a test adds or changes. */
export function serveSite(base, replaced = {}) {
  return listen(({ url }, response) => {
    const name = url.slice(base.length).replace(/\?.*/, "") || "index.html";
    if (!url.startsWith(base) || !(name in replaced || existsSync(siteFile(name))))
      return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[path.extname(name)] ?? "text/plain" });
    response.end(replaced[name] ?? readFileSync(siteFile(name)));
  });
}

let browser, site;
before(async () => {
  site = await serveSite(BASE);
  const executablePath = await findOrInstallChromium();
  browser = await chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
});
after(() => Promise.all([browser.close(), site.close()]));

/** A server's handler that answers only once `release` is called. It answers a preflight at once. */
export function heldBack(handler) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  async function fetch(request) {
    if (request.method !== "OPTIONS") await released;
    return handler(request);
  }
  return { release, fetch };
}

export const open = (json, init) => Response.json(json, { ...init, headers: { "access-control-allow-origin": "*" } });

/** The test fails if the page throws, breaks its CSP, shows a dialog or asks for anything but loopback. */
export async function openPage(t, { fragment = "", ...options } = {}) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const [page, faults, loaded] = [await context.newPage(), [], []];
  t.after(async () => (await context.close(), assert.deepEqual(faults, [])));
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => (faults.push(dialog.message()), dialog.dismiss()));
  page.on("console", (line) => /Content Security Policy|CodeMirror/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => {
    if (request.url().startsWith(site.origin)) loaded.push(request.url().slice(site.origin.length + BASE.length));
    else if (!/^(blob:)?http:\/\/127\.0\.0\.1:|^data:/.test(request.url())) faults.push(request.url());
  });
  await page.goto(site.origin + BASE + fragment);

  const editor = page.getByLabel("Document");
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const copied = async (name) => {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await press(name);
    for (let tries = 0; tries < 100; tries++) {
      const text = await page.evaluate(() => navigator.clipboard.readText());
      if (text) return text;
      await page.waitForTimeout(50);
    }
    return assert.fail(`${name} copied nothing`);
  };
  return {
    page,
    editor,
    /** The names of the site's files that the page has loaded. */
    loaded,
    press,
    tab: (name) => page.getByRole("tab", { name }).click(),
    /** Everything that the browser has been given to keep: the address, the history entry and both storages. */
    stored: () => page.evaluate(() => JSON.stringify([location.href, history.state, sessionStorage, localStorage])),
    /** Fails if this text is on the page. */
    lacks: async (text) => assert.equal(await page.getByText(text).filter({ visible: true }).count(), 0, String(text)),
    /** Presses a button, and gives what it put on the clipboard. */
    copied,
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    async typeKey(key) {
      const field = page.getByLabel("API key", { exact: true }).filter({ visible: true });
      if ((await field.count()) === 0) await page.getByText("Credentials, for").click();
      await field.fill(key);
    },
    field: (label) => page.getByLabel(label, { exact: true }).filter({ visible: true }),
    async paste(document) {
      const text = typeof document === "string" ? document : JSON.stringify(document, null, 2);
      await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
      await editor.press("ControlOrMeta+a");
      await editor.press("ControlOrMeta+v");
    },
    async discover(target) {
      await page.getByRole("tab", { name: "Discover" }).click();
      await page.getByLabel("Domain or URL").fill(target);
      await page.getByLabel("Domain or URL").press("Enter");
    },
  };
}
