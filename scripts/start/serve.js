// Serves the playground and the example provider on loopback, and adds the schema engine once that is built.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { listen } from "../listen.js";
import { bundlePlayground } from "./bundles.js";

const PORT = Number(process.env.PORT ?? 8080);

export async function servePlayground() {
  // The folder is this process's own, so that another build cannot change the files under an open page.
  const folder = mkdtempSync(path.join(tmpdir(), "skill-sharing-playground-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  await bundlePlayground(folder);

  /** @type {"building" | "ready" | "failed"} `www/src/start/engine-state.ts` reads this. */
  let engine = "building";
  const site = new Hono()
    .get("/build-status.json", (context) => context.json({ engine }))
    .use(serveStatic({ root: folder }));
  // If that port is taken, any free one will do.
  const playground = await listen(site.fetch, PORT).catch(() => listen(site.fetch));

  const { exampleProvider } = await import(pathToFileURL(path.join(folder, "example-provider.js")).href);
  const apiKey = randomUUID();
  const provider = await listen(exampleProvider(apiKey).fetch);

  const addresses = `
Playground        ${playground.origin}/
Example provider  ${provider.origin}  (type this under Discover)
Its API key       ${apiKey}

Press Ctrl-C to stop.`;
  console.log(addresses);

  console.log("\nThe schema engine is still building. Only schemas with keywords such as `pattern` wait for it.");
  engine = (await buildEngine(folder)) ? "ready" : "failed";
  if (engine === "ready") return console.log("\nThe schema engine is ready.");
  console.error(`
The schema engine failed to build; the error is above. The playground goes on without it, and cannot check the schemas
that need it. Fix the error, and run npm start again.\n${addresses}`);
}

/**
 * Returns whether the build succeeded.
 * @param {string} folder
 */
async function buildEngine(folder) {
  const child = spawn("node", ["scripts/start/build-engine.js", folder], { stdio: "inherit" });
  process.on("exit", () => child.kill());
  const [status] = await once(child, "exit");
  return status === 0;
}
