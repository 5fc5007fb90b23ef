// The installed `skill-sharing` command, and a network for it.
import { pathToFileURL } from "node:url";
import { inProject } from "./installed.js";
import { listen } from "./loopback.js";
import { run, start } from "./processes.js";

export const BIN = inProject("node_modules/.bin/skill-sharing");

/** `line` is split at its spaces. */
export const command = (line, options) => run(BIN, line.split(" "), options);
export const startCommand = (line, options) => start(BIN, line.split(" "), options);

/** Returns the variable that makes Node load one of `programs/` before the command. */
export const preloading = (name) => ({ NODE_OPTIONS: `--import=${pathToFileURL(inProject(name))}` });

/** Returns the variables under which all of the command's requests, to any host, are answered by this `fetch`. */
export async function injecting(fetch) {
  const origin = await listen(async (request) => {
    const { method, headers } = request;
    const body = request.body && (await request.arrayBuffer());
    return fetch(new Request(headers.get("x-requested-url"), { method, headers, body }));
  });
  return { ...preloading("injected-fetch.js"), TEST_NETWORK: origin };
}
