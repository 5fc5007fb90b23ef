// The built page and its demo provider in Firefox, driven by a script that is added to the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openInFirefox } from "../harness/firefox.js";
import { serveSite, siteFile } from "../harness/playground.js";

/** This runs in the page. */
async function visit() {
  async function find(selector, text) {
    for (let tries = 0; tries < 600; tries++) {
      const matches = (element) =>
        element.checkVisibility() && (element.ariaLabel ?? element.textContent).includes(text);
      const found = [...document.querySelectorAll(selector)].find(matches);
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(`No ${selector} has "${text}". The page says: ${document.body.innerText}`);
  }
  const press = async (name) => (await find("button", name)).click();
  async function call(name, typed, decision) {
    await press("Discover");
    await press(`Try ${name}`);
    await find("form h2", name);
    const field = await find("textarea", "");
    field.value = typed;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    await press("Call");
    if (decision) await press(decision);
    return JSON.parse((await find(".progress pre", "")).textContent);
  }
  const outputs = (async () => {
    await press("Discover");
    await press("Explore the demo provider");
    return [await call("Word count", "a a"), await call("Ask for approval", "A day off", "Approve")];
  })();
  const body = JSON.stringify(await outputs.catch(String));
  await fetch(new URLSearchParams(location.search).get("inbox"), { method: "POST", body });
}

test("the demo's skills can be listed and called", async (t) => {
  const html = readFileSync(siteFile(), "utf8").replace(
    "</head>",
    '<script type="module" src="visit.js"></script></head>',
  );
  const firefox = await openInFirefox(await serveSite("/", { "index.html": html, "visit.js": `(${visit})();` }), {});
  t.after(firefox.close);
  assert.deepEqual(await firefox.receive(), [
    { words: 2, frequent: [{ word: "a", count: 2 }] },
    { approved: true, request: "A day off" },
  ]);
});
