// Builds the package's four wasm modules, and their JavaScript glue.
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { fail, root, run } from "./commands.js";
import { isFresh } from "./freshness.js";
import { WASM_TARGET } from "./setup.js";
import { GLUE, writeImports } from "./wasm-imports.js";

const ENGINE_MEMORY_BYTES = 64 * 1024 * 1024;
// No app ships the other modules to browsers up front, so they trade some size for speed. With a profile of their own,
// Cargo would compile every macro again.
const FASTER = ['--config=profile.release.opt-level="s"'];

const registry = path.join(process.env.CARGO_HOME ?? path.join(homedir(), ".cargo"), "registry", "src");
// All modules take the same flags, so that they share what Cargo has compiled.
const CARGO = {
  // Whatever the user has set, the modules are looked for here.
  CARGO_TARGET_DIR: path.join(root, "target"),
  CARGO_ENCODED_RUSTFLAGS: [
    // A panic's location would otherwise carry this machine's folders into the package.
    `--remap-path-prefix=${root}=`,
    `--remap-path-prefix=${registry}=crates`,
    '--cfg=getrandom_backend="custom"',
  ].join("\x1f"),
};

/** @type {Record<string, { cargoFlags?: string[], rustcFlags?: string[], bind: (linked: string) => void }>} */
const RECIPES = {
  core: {
    bind() {
      const options = ["--mode", "no-install", "--target", "web", "--no-pack", "--out-name", "core"];
      // wasm-pack rewrites every module that it finds in its folder, so it gets one of its own.
      const folder = path.join(root, "target", "wasm-pack");
      run("wasm-pack", ["build", "build/core-wasm", ...options, "--out-dir", folder], CARGO);
      cpSync(folder, GLUE, { recursive: true });
    },
  },
  engine: {
    cargoFlags: FASTER,
    rustcFlags: [`-Clink-arg=--max-memory=${ENGINE_MEMORY_BYTES}`],
    bind(linked) {
      bindgen("engine", linked, "--experimental-reset-state-function");
      run("cargo", ["run", "--quiet", "--package", "meter", `${GLUE}/engine_bg.wasm`]);
    },
  },
  server: { cargoFlags: FASTER, bind: (linked) => bindgen("server", linked) },
  audit: { cargoFlags: FASTER, bind: (linked) => bindgen("audit", linked) },
};

/** What else decides the outcome, once Cargo has linked a module. */
const RECIPE_FILES = [
  "scripts/wasm.js",
  "scripts/wasm-imports.js",
  "scripts/encode-wasm.js",
  "build/core-wasm/Cargo.toml",
  "build/meter/main.rs",
  "package-lock.json",
];

export const MODULES = Object.keys(RECIPES);

/** @param {string} name */
export function buildModule(name) {
  const { cargoFlags = [], rustcFlags = [], bind } = RECIPES[name] ?? fail(`There is no module "${name}".`);
  const what = ["--release", ...cargoFlags, `--package=${name}-wasm`, `--target=${WASM_TARGET}`];
  run("cargo", ["rustc", ...what, "--", ...rustcFlags], CARGO);

  const linked = `target/${WASM_TARGET}/release/${name}_wasm.wasm`;
  if (isFresh(`${GLUE}/${name}-inline.js`, [linked, ...RECIPE_FILES])) return;
  bind(linked);
  writeImports(name);
}

/**
 * @param {string} name
 * @param {string} linked
 * @param {string[]} flags
 */
function bindgen(name, linked, ...flags) {
  run("wasm-bindgen", [
    linked,
    "--target=web",
    `--out-dir=${GLUE}`,
    `--out-name=${name}`,
    "--omit-default-module-path",
    "--remove-name-section",
    "--remove-producers-section",
    ...flags,
  ]);
}
