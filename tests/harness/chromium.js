// Opens a script's page in Chromium.
import { chromium } from "playwright-core";
import { findOrInstallChromium } from "../../scripts/chromium.js";
import { servePage } from "./page.js";

export async function startBrowser(consumer, entry, ...flags) {
  const site = await servePage(consumer, entry, ...flags);
  const browser = await chromium.launch({ executablePath: await findOrInstallChromium() });
  return {
    origin: site.origin,
    /** The path of each script that a page has loaded. */
    served: site.served,
    /** Gives the page, and the uncaught errors that it has had. `scripts` replaces the policy's `script-src`. */
    async open(scripts) {
      const [page, errors] = [await browser.newPage(), []];
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(`${site.origin}/?${new URLSearchParams(scripts && { scripts })}`);
      return { page, errors };
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}
