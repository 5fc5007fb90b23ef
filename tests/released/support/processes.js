// Runs programs in the project: the package's command, Node, and the checkout's development tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { project } from "./installed.js";

const children = [];
after(() => children.forEach((child) => child.kill()));

export const devTool = (name) => fileURLToPath(new URL(`../../../node_modules/.bin/${name}`, import.meta.url));

/** The program inherits only `PATH`, so that the secrets and colour settings of whoever runs the tests do not count. */
export function start(program, args, { env, stdin = "" } = {}) {
  const child = spawn(program, args, { cwd: project, env: { PATH: process.env.PATH, ...env }, timeout: 120_000 });
  children.push(child);
  const stdout = [];
  const stderr = [];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  // A program may exit without reading its input.
  child.stdin.on("error", () => {}).end(stdin);
  const printed = () => Buffer.concat(stdout).toString();
  const finished = once(child, "close").then(([code]) => ({
    code,
    stdout: printed(),
    stderr: Buffer.concat(stderr).toString(),
    bytes: Buffer.concat(stdout),
    get json() {
      return JSON.parse(printed());
    },
  }));
  return { child, printed, finished };
}

export const run = (program, args, options) => start(program, args, options).finished;

/** Runs a program that must succeed, and returns the JSON that it printed. */
export async function runForJson(program, args, options) {
  const result = await run(program, args, options);
  if (result.code !== 0) throw new Error(`${program} exited with ${result.code}. ${result.stderr}`);
  return result.json;
}
