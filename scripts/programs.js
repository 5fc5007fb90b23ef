// Finds and installs programs that do not come from npm.
import { existsSync } from "node:fs";
import path from "node:path";
import { output, run } from "./commands.js";

/**
 * Returns the path of the first of these programs that is on PATH, or else the first of `elsewhere` that exists.
 * @param {string[]} names
 * @param {string[]} [elsewhere]
 * @returns {string | undefined}
 */
export function findProgram(names, elsewhere = []) {
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  const onPath = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [...onPath, ...elsewhere].find(existsSync);
}

/**
 * Installs a package of Debian's. Returns false if this process is not root, or the system has no such package.
 * @param {string} name
 */
export function installWithApt(name) {
  if (process.getuid?.() !== 0 || !findProgram(["apt-get"])) return false;
  run("apt-get", ["update", "--quiet=2"]);
  const install = ["install", "--quiet=2", "--yes", "--no-install-recommends", name];
  if (output("apt-get", ["--simulate", ...install]) === undefined) return false;
  run("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
  return true;
}
