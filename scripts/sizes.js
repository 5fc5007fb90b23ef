// Prints what the built package weighs, and fails if that is over a budget.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { fail, root } from "./commands.js";
import { GLUE } from "./wasm-imports.js";
import { MODULES } from "./wasm.js";

const APP = "an app's first download";
/** @type {Record<string, number>} The most that each may weigh, in KB after gzip. */
const BUDGETS = { "core.wasm": 225, [APP]: 249 };

/** Bundles an app that uses the three main functions, and returns the files that load before its first line runs. */
async function eagerFiles() {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  const { metafile, outputFiles } = await build({
    stdin: { contents: 'export { validateDescriptor, discover, invoke } from "skill-sharing";', resolveDir: root },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    outdir: ".",
    metafile: true,
    write: false,
  });
  const eager = new Set(["stdin.js"]);
  for (const name of eager) {
    for (const { path, kind } of metafile.outputs[name]?.imports ?? []) if (kind !== "dynamic-import") eager.add(path);
  }
  return outputFiles.filter(({ path }) => eager.has(path.slice(root.length))).map(({ contents }) => contents);
}

export async function checkSizes() {
  /** @type {[string, Uint8Array[]][]} */
  const parts = MODULES.map((name) => [`${name}.wasm`, [readFileSync(`${GLUE}/${name}_bg.wasm`)]]);
  parts.push([APP, await eagerFiles()]);
  for (const [name, files] of parts) {
    const size = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length / 1000, 0);
    console.log(`${name}: ${size.toFixed(1)} KB gzipped`);
    if (size === 0 || size > (BUDGETS[name] ?? Infinity)) fail(`Its budget is ${BUDGETS[name]} KB.`);
  }
}
