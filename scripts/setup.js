// Installs what a command needs and this machine lacks.
import { existsSync } from "node:fs";
import { fail, output, run, runAsync } from "./commands.js";
import { isFresh } from "./freshness.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

export function setUpRust() {
  if (!output("cargo", ["--version"])) fail("Rust is missing. Install it with rustup, then run this command again.");
  const targetLibraries = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (!targetLibraries || !existsSync(targetLibraries)) run("rustup", ["target", "add", WASM_TARGET]);
}

/** A script that calls this must import npm packages dynamically, as they may not be there when it starts. */
export async function installPackages() {
  if (isFresh("node_modules/.package-lock.json", ["package-lock.json"])) return;
  await runAsync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", "--no-progress"]);
}
