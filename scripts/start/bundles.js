// Bundles what `npm start` serves. It reads the shell's sources, because dist/ cannot be built before the engine is.
//
// The engine is a separate bundle, so that it can be added under an open page. It reaches the page and the example
// provider through the shell's engine slot, which is therefore one file that every bundle imports.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { root } from "../commands.js";
import { copySiteFiles } from "../site.js";

const SLOT = path.join(root, "src/js/engine-slot.js");
const ENGINE_LOADER = path.join(root, "src/js/load-engine-inline.js");

/** @type {Record<string, string | { default: { default: string } }>} */
const EXPORTS = JSON.parse(readFileSync("package.json", "utf8")).exports;

/** @param {string} folder */
export async function bundlePlayground(folder) {
  // Node imports the example provider from this folder too.
  writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }\n');
  const page = { main: "www/src/start/main.tsx", style: "www/src/start/style.css" };
  const { metafile } = await bundle(folder, page, { path: path.join(root, "www/src/start/load-engine.ts") });
  copySiteFiles(folder, metafile);
  await bundle(folder, { "example-provider": "examples/provider.js" });
  await bundle(folder, { "engine-slot": SLOT });
}

/** @param {string} folder */
export async function bundleEngine(folder) {
  await bundle(folder, { engine: ENGINE_LOADER });
}

/**
 * @param {string} folder
 * @param {Record<string, string>} entryPoints
 * @param {import("esbuild").OnResolveResult} [engineLoader] what stands in for the shell's loader of the engine
 */
function bundle(folder, entryPoints, engineLoader = { path: "./engine.js", external: true }) {
  return build({
    entryPoints,
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    metafile: true,
    // `sideEffects` in package.json lists the built loaders only, so esbuild would drop their sources.
    ignoreAnnotations: true,
    alias: sourcesOfExports(),
    plugins: [redirect({ [SLOT]: { path: "./engine-slot.js", external: true }, [ENGINE_LOADER]: engineLoader })],
  });
}

/** Maps each name that the package exports, such as `skill-sharing/provider`, to its source. */
function sourcesOfExports() {
  const entries = Object.entries(EXPORTS).map(([subpath, target]) => {
    const file = typeof target === "string" ? target : target.default.default.replace("./dist/", "./src/");
    return [path.posix.join("skill-sharing", subpath), file];
  });
  return Object.fromEntries(entries);
}

/**
 * @param {Record<string, import("esbuild").OnResolveResult>} replacements by the full path of the imported file
 * @returns {import("esbuild").Plugin}
 */
function redirect(replacements) {
  return {
    name: "redirect",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, (imported) => replacements[path.join(imported.resolveDir, imported.path)]);
    },
  };
}
