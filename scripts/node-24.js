// Finds a Node 24 for the tests, or installs one. It has `node:sqlite`, and a stricter `fetch` than Node 20.
import { existsSync } from "node:fs";
import path from "node:path";
import { root, run } from "./commands.js";
import { findProgram } from "./programs.js";

const FOLDER = path.join(root, "target/node-24");
const PROGRAM = path.join(FOLDER, "bin/node");

/** @returns {string} the program's path */
export function findOrInstallNode24() {
  if (process.env.NODE_24_PATH) return process.env.NODE_24_PATH;
  if (existsSync(PROGRAM)) return PROGRAM;
  if (findProgram(["micromamba"])) {
    run("micromamba", ["create", "--quiet", "--yes", `--prefix=${FOLDER}`, "--channel=conda-forge", "nodejs=24"]);
  } else {
    run("npm", ["install", "--global", `--prefix=${FOLDER}`, "--allow-scripts=node", "--no-audit", "node@24"]);
  }
  return PROGRAM;
}
