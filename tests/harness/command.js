// The `skill-sharing` command as a process, from the installed tarball.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { after, before } from "node:test";
import { root } from "../../scripts/commands.js";
import { createConsumer } from "./consumer.js";

export let consumer;
const children = [];
before(async () => (consumer = await createConsumer()));
after(() => {
  for (const child of children) child.kill();
  consumer.remove();
});

export const bin = () => consumer.file("node_modules/.bin/skill-sharing");

/** `ended` gives its exit code and all that it wrote. `says` waits for some of that. */
export function start(args, { env, input = "", command = bin(), cwd = consumer.folder } = {}) {
  const child = spawn(command, args, { cwd, env: { ...consumer.env, ...env }, timeout: 60_000 });
  children.push(child);
  const chunks = { stdout: [], stderr: [] };
  const said = (name) => Buffer.concat(chunks[name]).toString();
  for (const name of Object.keys(chunks)) child[name].on("data", (chunk) => chunks[name].push(chunk));
  child.stdin.on("error", () => {}).end(input);
  const ended = once(child, "close").then(([code]) => ({
    code,
    stdout: said("stdout"),
    stderr: said("stderr"),
    bytes: Buffer.concat(chunks.stdout),
    json: () => JSON.parse(said("stdout")),
  }));
  async function says(name, pattern) {
    const gone = ended.then(({ stderr }) => `It ended without saying ${pattern}. ${stderr}`);
    while (!pattern.test(said(name))) {
      const news = await Promise.race([once(child[name], "data"), gone]);
      if (typeof news === "string") throw new Error(news);
    }
    return pattern.exec(said(name));
  }
  return { child, ended, says };
}

export const run = (args, options) => start(args, options).ended;

/** Returns the compiler's complaints, or "" if it has none. */
export const compile = (...args) =>
  consumer.run(path.join(root, "node_modules/.bin/tsc"), ...args).catch((error) => error.stdout || error.message);

/** Runs the command on a terminal, whose stdout then has what it wrote to both streams. */
export function runOnTerminal(args, env) {
  const line = `stty cols 60; '${bin()}' ${args.join(" ")}`;
  const script = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qc", line, "/dev/null"];
  return run(script, { command: "script", env: { TERM: "xterm", ...env } });
}
