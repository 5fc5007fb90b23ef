// Runs a benchmark's script in workerd or in Chromium.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { chromium } from "playwright-core";
import { listen } from "../scripts/listen.js";
import { findOrInstallChromium } from "../scripts/chromium.js";
import { root } from "../scripts/commands.js";

const FOLDER = `${root}target/bench`;
const SETTLE_MS = 500;

/** @param {string} entry */
export async function startWorkerd(entry) {
  await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    loader: { ".wasm": "copy" },
    outdir: FOLDER,
  });
  const worker = new Miniflare({
    cf: false,
    compatibilityDate: "2026-04-26",
    modules: true,
    modulesRules: [{ type: "CompiledWasm", include: ["**/*.wasm"] }],
    scriptPath: `${FOLDER}/${path.basename(entry)}`,
    // Miniflare's own router would otherwise be most of what is measured.
    unsafeDirectSockets: [{ host: "127.0.0.1" }],
  });
  return { port: Number((await worker.unsafeGetDirectURL()).port), stop: () => worker.dispose() };
}

/** @param {string} entry */
export async function startChromium(entry) {
  const { outputFiles } = await build({
    entryPoints: { entry },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    outdir: "/",
    write: false,
  });
  const site = await listen((request) => {
    const script = outputFiles.find((file) => file.path === new URL(request.url).pathname)?.text;
    return new Response(script, { headers: { "content-type": script ? "text/javascript" : "text/html" } });
  });
  const browser = await chromium.launch({ executablePath: await findOrInstallChromium() });
  return {
    /** A page that has nothing cached. */
    async open() {
      const page = await browser.newPage();
      await page.goto(site.origin);
      // A new page's process is still starting for a moment.
      await sleep(SETTLE_MS);
      return {
        /** Calls the default export of `entry`. @param {unknown} order */
        ask: (order) => page.evaluate(`import("/entry.js").then((entry) => entry.default(${JSON.stringify(order)}))`),
        close: () => page.close(),
      };
    },
    stop: () => browser.close().then(site.close),
  };
}
