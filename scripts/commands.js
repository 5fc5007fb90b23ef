// Runs other programs from the project's root, with the project's own tools first on PATH.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

process.chdir(root);
const ownTools = [".tools/bin", ".tools/debug", "node_modules/.bin"].map((folder) => path.join(root, folder));
process.env.PATH = [...ownTools, process.env.PATH].join(path.delimiter);

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
// When one command fails, those beside it must not go on writing to the terminal.
process.on("exit", () => running.forEach((child) => child.kill()));

/** Makes the usual signals run this process's exit handlers, which Node would otherwise skip. */
export function cleanUpOnSignals() {
  for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/**
 * Shows the command and its output, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env] added to the environment
 */
export function run(command, args, env = {}) {
  const { status, error } = spawnSync(command, args, announce(command, args, env));
  if (status !== 0) fail(failureOf(command, error));
}

/**
 * Does the same as `run`, but lets other work go on meanwhile.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env] added to the environment
 */
export async function runAsync(command, args, env = {}) {
  const child = spawn(command, args, announce(command, args, env));
  running.add(child);
  child.on("error", (error) => fail(failureOf(command, error)));
  const status = await new Promise((resolve) => child.on("exit", resolve));
  running.delete(child);
  if (status !== 0) fail(failureOf(command));
}

/**
 * Shows a command that is about to run, and returns the options to spawn it with.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} env
 * @returns {import("node:child_process").SpawnOptions}
 */
function announce(command, args, env) {
  console.log(`\n$ ${command} ${args.join(" ")}`);
  return { stdio: "inherit", env: { ...process.env, ...env } };
}

/**
 * @param {string} command
 * @param {Error} [error] why the command could not be started
 */
function failureOf(command, error) {
  return error ? `Could not run ${command}: ${error.message}` : `${command} failed.`;
}

/**
 * Runs scripts side by side. If any fails, this process ends once the others have finished and shown their results.
 * @param {string[]} scripts
 */
export async function runTogether(...scripts) {
  const ends = await Promise.all(scripts.map((script) => once(spawn("node", [script], { stdio: "inherit" }), "exit")));
  const failed = scripts.filter((_, index) => ends[index]?.[0] !== 0);
  if (failed.length > 0) fail(`${failed.join(" and ")} failed.`);
}

/**
 * Returns what a command prints, or `undefined` if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function output(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
