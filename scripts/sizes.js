// Prints what the built package weighs after gzip, and fails if anything is over its budget.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { fail, root } from "./commands.js";
import { GLUE } from "./wasm-imports.js";
import { MODULES } from "./wasm.js";

const BYTES_IN = { KB: 1000, KiB: 1024 };
/** @type {Record<string, number>} Workers import these files as they are. The budgets are in KB. */
const MODULE_BUDGETS = { core: 235 };

const APP = 'export { validateDescriptor, discover, invoke } from "skill-sharing";';

/** Returns the source of a Worker that provides one typed skill. */
export function typedProvider(entry = "provider-light", zodImport = "* as z") {
  return `
    import { createProvider, defineSkill } from "skill-sharing/${entry}";
    import ${zodImport} from "zod";
    const quote = defineSkill({
      id: "com.example.quote-v1", description: "Prices an order",
      input: z.object({ sku: z.string().describe("The product"), count: z.int().min(1).default(1) }),
      output: z.object({ total: z.number() }),
      run: ({ sku, count }) => ({ total: sku.length * count }),
    });
    export default createProvider({ provider: { name: "Example" }, skills: [quote] });`;
}

/**
 * @typedef {object} Measure
 * @property {string} name
 * @property {number} bytes
 * @property {number} budget
 * @property {keyof typeof BYTES_IN} [unit] KB, unless it is given
 */

export async function checkSizes() {
  const [app, worker] = await Promise.all([bundleApp(), bundleWorker()]);
  /** @type {Measure[]} */
  const measures = [
    ...MODULES.map((name) => ({
      name: `${name}.wasm`,
      bytes: downloadBytes([readFileSync(`${GLUE}/${name}_bg.wasm`)]),
      budget: MODULE_BUDGETS[name] ?? Infinity,
    })),
    { name: "an app's first download", bytes: downloadBytes(app.eager), budget: 215 },
    { name: "the engine, as that app fetches it", bytes: downloadBytes(app.lazy), budget: 900 },
    // Wrangler gzips all the files as one, at the default level.
    { name: "a light, typed Worker's upload", bytes: gzipSync(Buffer.concat(worker)).length, budget: 400, unit: "KiB" },
  ];

  const failures = [];
  for (const { name, bytes, budget, unit = "KB" } of measures) {
    const size = bytes / BYTES_IN[unit];
    console.log(`${name}: ${size.toFixed(1)} ${unit} gzipped`);
    if (size === 0) failures.push(`Found no files for ${name}.`);
    if (size > budget) failures.push(`The budget for ${name} is ${budget} ${unit}.`);
  }
  if (failures.length > 0) fail(failures.join("\n"));
}

/** @param {Uint8Array[]} files */
function downloadBytes(files) {
  return files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
}

/** Returns the files that load before the app's first line runs, and those that it fetches when it needs the engine. */
async function bundleApp() {
  const { metafile, outputFiles } = await bundle(APP, { splitting: true, minify: true });
  const eager = new Set(["stdin.js"]);
  for (const name of eager) {
    for (const { path, kind } of metafile.outputs[name]?.imports ?? []) if (kind !== "dynamic-import") eager.add(path);
  }
  const isEager = (/** @type {{ path: string }} */ { path }) => eager.has(path.slice(root.length));
  return {
    eager: outputFiles.filter(isEager).map(({ contents }) => contents),
    lazy: outputFiles.filter((file) => !isEager(file)).map(({ contents }) => contents),
  };
}

/** These are the settings that Wrangler gives esbuild. Wrangler itself would add seconds to every build. */
async function bundleWorker() {
  const { outputFiles } = await bundle(typedProvider(), {
    conditions: ["workerd", "worker", "browser"],
    target: "es2024",
    keepNames: true,
    loader: { ".wasm": "copy" },
  });
  return outputFiles.map(({ contents }) => contents);
}

/**
 * @param {string} contents
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(contents, options) {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  const stdin = { contents, resolveDir: root };
  return build({ ...options, stdin, bundle: true, format: "esm", outdir: ".", metafile: true, write: false });
}
