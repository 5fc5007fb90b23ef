// Builds the package's wasm modules, and their JavaScript glue.
import { availableParallelism, homedir } from "node:os";
import path from "node:path";
import { fail, output, root, runAsync } from "./commands.js";
import { isFresh } from "./freshness.js";
import { WASM_TARGET, installPackages, setUpRust } from "./setup.js";
import { GLUE, buildDecoder, writeImports } from "./wasm-imports.js";

const ENGINE_MEMORY_BYTES = 64 * 1024 * 1024;

/**
 * @typedef {object} Recipe
 * @property {string[]} [rustcFlags]
 * @property {string[]} [bindFlags] the flags of `build/bind`
 * @property {boolean} [usesWasmOpt]
 */

/** @satisfies {Record<string, Recipe>} */
const RECIPES = {
  core: { usesWasmOpt: true },
  engine: {
    rustcFlags: [`-Clink-arg=--max-memory=${ENGINE_MEMORY_BYTES}`],
    bindFlags: ["--metered"],
    usesWasmOpt: true,
  },
  provider: {},
  registry: {},
  search: {},
  audit: {},
  openapi: {},
};

/** @typedef {keyof typeof RECIPES} ModuleName */

export const MODULES = /** @type {ModuleName[]} */ (Object.keys(RECIPES));

const BIND_TOOL = "target/tool/bind";
/** A module is bound again when one of these has changed, even if Cargo has not linked it again. */
const RECIPE_FILES = [
  BIND_TOOL,
  "build/core-wasm/Cargo.toml",
  "build/engine-wasm/Cargo.toml",
  "package-lock.json",
  "scripts/encode-wasm.js",
  "scripts/split-code.js",
  "scripts/wasm-imports.js",
  "scripts/wasm.js",
];

// The scripts look for Cargo's output here, whatever the user has configured.
const CARGO_TARGET_DIR = path.join(root, "target");
const registry = path.join(process.env.CARGO_HOME ?? path.join(homedir(), ".cargo"), "registry", "src");
/** All modules take the same flags, so that they share what Cargo has compiled. */
export const CARGO_ENV = {
  CARGO_TARGET_DIR,
  CARGO_ENCODED_RUSTFLAGS: [
    // A panic's location would otherwise carry this machine's folders into the package.
    `--remap-path-prefix=${root}=`,
    `--remap-path-prefix=${registry}=crates`,
    '--cfg=getrandom_backend="custom"',
  ].join("\x1f"),
};

/**
 * Builds modules into `GLUE`, and installs what that needs. Cargo links one module at a time, and leaves a core idle for
 * much of each. So the tools are prepared, and the earlier modules are bound, while it works.
 * @param {ModuleName[]} names
 * @param {{ quiet?: boolean }} [options] `quiet` keeps Cargo from listing what it compiles.
 */
export async function buildModules(names, { quiet = false } = {}) {
  setUpRust();
  const tools = Promise.all([installPackages().then(buildDecoder), buildBindTool()]);
  let linking = Promise.resolve();
  const builds = names.map(async (name) => {
    linking = linking.then(() => link(name, RECIPES[name], quiet));
    await Promise.all([linking, tools]);
    await bind(name, RECIPES[name]);
  });
  await Promise.all(builds);
}

function buildBindTool() {
  // The modules take longer, so the tool leaves them most of the cores and fills the gaps in their builds.
  const jobs = `--jobs=${Math.ceil(availableParallelism() / 2)}`;
  return runAsync("cargo", ["build", "--quiet", jobs, "--profile=tool", "--package=bind"], { CARGO_TARGET_DIR });
}

/**
 * @param {ModuleName} name
 * @param {Recipe} recipe
 * @param {boolean} quiet
 */
function link(name, { rustcFlags = [] }, quiet) {
  const what = ["--release", `--package=${name}-wasm`, `--target=${WASM_TARGET}`];
  return runAsync("cargo", ["rustc", ...(quiet ? ["--quiet"] : []), ...what, "--", ...rustcFlags], CARGO_ENV);
}

/**
 * @param {ModuleName} name
 * @param {Recipe} recipe
 */
async function bind(name, { bindFlags = [], usesWasmOpt = false }) {
  const linked = `target/${WASM_TARGET}/release/${name}_wasm.wasm`;
  // The inline form is written last, so an interrupted build does not count as fresh.
  if (isFresh(`${GLUE}/${name}-inline.js`, [linked, ...RECIPE_FILES])) return;
  await runAsync(BIND_TOOL, [linked, GLUE, name, ...bindFlags]);
  const bound = `${GLUE}/${name}_bg.wasm`;
  if (usesWasmOpt) await runAsync("wasm-opt", [bound, "--output", bound, ...wasmOptFlags(name)]);
  writeImports(name);
}

/**
 * Reads the flags that the module's manifest gives to wasm-pack, so that both ways to build it optimise alike.
 * @param {ModuleName} name
 * @returns {string[]}
 */
function wasmOptFlags(name) {
  const metadata = output("cargo", ["metadata", "--no-deps", "--format-version=1"]) ?? fail("cargo metadata failed.");
  const crate = JSON.parse(metadata).packages.find((/** @type {{ name: string }} */ it) => it.name === `${name}-wasm`);
  return crate.metadata["wasm-pack"].profile.release["wasm-opt"];
}
