// What a provider with one skill weighs when wrangler bundles it for Workers: with Zod, and as a plain skill.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { root } from "../scripts/commands.js";
import { typedProvider } from "../scripts/sizes.js";
import { show } from "./figures.js";

const FOLDER = `${root}target/worker-size`;

const plain = (/** @type {string} */ entry) => `
  import { createProvider } from "skill-sharing/${entry}";
  export default createProvider({ provider: { name: "Example" }, skills: [{
    id: "com.example.shout-v1", name: "Shout", version: "1.0.0", capability_type: "api", description: "Upper-cases text",
    inputs: [{ name: "text", type: "string", description: "What to shout", required: true }],
    run: ({ text }) => text.toUpperCase(),
  }] });`;

/** @param {string} source */
function weigh(source) {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${FOLDER}/worker.js`, source);
  const settings = ["--name=bench", "--compatibility-date=2026-04-26", "--dry-run", "--outdir=out"];
  const printed = execFileSync(`${root}node_modules/.bin/wrangler`, ["deploy", "worker.js", ...settings], {
    cwd: FOLDER,
    encoding: "utf8",
    env: { ...process.env, WRANGLER_HIDE_BANNER: "true", WRANGLER_LOG_PATH: FOLDER, WRANGLER_SEND_METRICS: "false" },
  });
  const gzipped = (/** @type {string} */ ending) => {
    const names = readdirSync(`${FOLDER}/out`).filter((name) => name.endsWith(ending));
    return names.reduce((sum, name) => sum + gzipSync(readFileSync(`${FOLDER}/out/${name}`)).length / 1024, 0);
  };
  return {
    "as wrangler reports it": /gzip: ([\d.]+) KiB/.exec(printed)?.[1],
    JavaScript: gzipped(".js"),
    provider: gzipped("provider_bg.wasm"),
    engine: gzipped("engine_bg.wasm"),
  };
}

show("A provider bundled for Workers, in KiB after gzip", {
  "light, plain": weigh(plain("provider-light")),
  "light, typed, import * as z": weigh(typedProvider("provider-light", "* as z")),
  "light, typed, import { z }": weigh(typedProvider("provider-light", "{ z }")),
  "full, plain": weigh(plain("provider")),
  "full, typed, import * as z": weigh(typedProvider("provider", "* as z")),
});
