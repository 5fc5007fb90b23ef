// Joins the modules that the default entry imports into two files, because loading some twenty small modules is a third
// of the time that Node takes to import the package.
//
// Each joined module stays in dist/js as a re-export, so every entry still gets the same `SkillError` and the same state.
// What the provider needs too has a file of its own, which keeps the client out of a provider's bundle.
import { writeFileSync } from "node:fs";
import path from "node:path";

const FOLDER = "dist/js";
const ENTRY = "load-inline.js";
/** These are never joined to another file: the entries, each wasm module and its glue, and the two joined files. */
const STANDS_ALONE = /^\.\/(load-|wasm\/(?!decoder)|\w+-shell\.js$)/;

/** @type {import("esbuild").Plugin} */
const leaveThoseOut = {
  name: "leave out the files that stand alone",
  setup(build) {
    build.onResolve({ filter: /./ }, ({ path: file, kind }) =>
      kind !== "entry-point" && STANDS_ALONE.test(file) ? { external: true } : undefined,
    );
  },
};

export async function bundleShell() {
  const ofClient = await modulesOf(ENTRY);
  // The full provider adds the engine's slot to what the light one imports.
  const ofProvider = [...(await modulesOf("load-provider-light-inline.js")), "engine-slot.js"];
  const isShared = (/** @type {string} */ file) => ofProvider.includes(file);
  await join(ofClient.filter(isShared), "shared-shell.js");
  // `api.js` only re-exports, and so becomes part of the entry.
  await join(
    ofClient.filter((file) => !isShared(file) && file !== "api.js"),
    "client-shell.js",
  );
  await bundle({ entryPoints: [ENTRY], outfile: ENTRY, allowOverwrite: true });
}

/**
 * Returns the modules beside an entry that it imports, directly or not.
 * @param {string} entry
 */
async function modulesOf(entry) {
  const { inputs } = await bundle({ entryPoints: [entry], write: false });
  return Object.keys(inputs).filter((file) => file !== entry && path.dirname(file) === ".");
}

/**
 * esbuild fails if two of the modules export the same name.
 * @param {string[]} files
 * @param {string} outfile
 */
async function join(files, outfile) {
  const { outputs } = await bundle({ entryPoints: files, outdir: ".", allowOverwrite: true, write: false });
  const reExport = (/** @type {string} */ file, from = file) =>
    `export { ${outputs[file]?.exports} } from "./${from}";\n`;
  await bundle({ stdin: { contents: files.map((file) => reExport(file)).join(""), resolveDir: "." }, outfile });
  for (const file of files) writeFileSync(`${FOLDER}/${file}`, reExport(file, outfile));
}

/** @param {import("esbuild").BuildOptions} options */
async function bundle(options) {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  const common = { absWorkingDir: path.resolve(FOLDER), bundle: true, plugins: [leaveThoseOut] };
  return (await build({ ...common, ...options, format: "esm", metafile: true })).metafile;
}
