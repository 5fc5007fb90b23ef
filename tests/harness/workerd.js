// Bundles a Worker with wrangler's default settings, and runs it in workerd.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { Miniflare } from "miniflare";

/** `entry` is a script or a wrangler configuration. `options` go to Miniflare. */
export async function startWorker(consumer, entry, compatibilityDate = "2026-04-26", options = {}) {
  const folder = consumer.file(`worker-${entry.replaceAll("/", "-")}-${compatibilityDate}`);
  const settings = entry.endsWith(".jsonc")
    ? ["--config", entry]
    : [entry, "--name", "test", "--compatibility-date", compatibilityDate];
  if (!existsSync(folder)) await consumer.run("wrangler", "deploy", ...settings, "--dry-run", "--outdir", folder);
  const modules = (type, extension) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(extension))
      .map((name) => ({ type, path: path.join(folder, name) }));
  const worker = new Miniflare({
    cf: false,
    compatibilityDate,
    modulesRoot: folder,
    modules: [...modules("ESModule", ".js"), ...modules("CompiledWasm", ".wasm"), ...modules("Text", ".yaml")],
    ...options,
  });
  return {
    miniflare: worker,
    origin: (await worker.ready).origin,
    /** Posts JSON, and gives the JSON of the reply. */
    async ask(order) {
      const response = await worker.dispatchFetch("http://localhost/", { method: "POST", body: JSON.stringify(order) });
      const body = await response.text();
      assert.equal(response.status, 200, body);
      return JSON.parse(body);
    },
    close: () => worker.dispose(),
  };
}
