// Runs wasm-pack. It and the wasm-bindgen commands that it calls are built into .tools when they are first needed.
import { existsSync, writeFileSync } from "node:fs";
import { run } from "./commands.js";
import { setUpRust } from "./setup.js";

/** `.ci/run` may put a ready-made wasm-pack here, which saves building one. */
const READY_MADE = ".tools/bin/wasm-pack";

/**
 * @param {"build" | "test"} subcommand
 * @param {string[]} args
 * @param {Record<string, string>} [env] added to the environment
 */
export function runWasmPack(subcommand, args, env) {
  setUpRust();
  buildTools();
  run("wasm-pack", [subcommand, "--mode", "no-install", ...args], env);
}

function buildTools() {
  if (!existsSync(".tools/debug")) console.log("\nBuilding wasm-pack and its tools. This takes a few minutes, once.");
  const isReadyMade = existsSync(READY_MADE);
  const packages = ["--package=wasm-bindgen-cli", ...(isReadyMade ? [] : ["--package=wasm-pack"])];
  const where = ["--manifest-path=build/tools/Cargo.toml", "--target-dir=.tools"];
  const quiet = ["--quiet", "--config", 'future-incompat-report.frequency="never"'];
  run("cargo", ["build", ...where, ...quiet, "--locked", ...packages]);
  // wasm-pack looks for a newer release of itself unless it finds this file.
  writeFileSync(`${isReadyMade ? READY_MADE : ".tools/debug/wasm-pack"}.stamp`, "");
}
