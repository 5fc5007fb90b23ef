// `skill-sharing mcp`. Standard output is the protocol's, so all else goes to standard error.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { discover } from "../load-inline.js";
import { EXIT, printError } from "./failure.js";
import type { ImportFlags } from "./import-flags.js";
import { Catalog, type Target } from "./mcp-catalog.js";
import { serverOf } from "./mcp-server.js";
import { type CallFlags, optionsFor, originsFor, targetOf } from "./network.js";
import { credentialsFor, warnOfSharedSecrets } from "./secrets.js";
import { stderr, counted } from "./terminal.js";

function targetsOf(typed: string[], flags: CallFlags): Target[] {
  const shared = optionsFor(typed, flags);
  warnOfSharedSecrets(originsFor(typed, {}));
  return [...new Set(typed)].map((target) => {
    // A target's own secret is kept from the other targets' skills, even if they name its origin as their endpoint.
    const options = { ...shared, credentials: credentialsFor(originsFor([target], flags), originsFor(typed, flags)) };
    return { options, discover: (signal) => discover(targetOf(target, flags), { ...options, signal }) };
  });
}

export async function mcp(typed: string[], flags: CallFlags & ImportFlags, version: string): Promise<void> {
  const targets = targetsOf(typed, flags);
  // A document that cannot be used ends the command here, before the host is told that there is a server.
  const imported =
    flags.openapi === undefined
      ? undefined
      : await (await import("./mcp-openapi.js")).importTools(flags.openapi, flags, targets.length > 0);

  // The host is answered at once, while the targets are still being read.
  const reading = new AbortController();
  const catalog = new Catalog(targets, reading.signal, imported);
  function connect() {
    // Once the host has left, a target that stalls must not keep the process alive.
    process.stdin.once("end", () => reading.abort());
    return serverOf(catalog, version);
  }
  const connection = serveStdio(connect, { onerror: printError });

  try {
    if (await catalog.complete) return stderr.line(`Serving ${counted(catalog.byName().size, "tool")} over stdio.`);
    process.exitCode = EXIT.failed;
    await connection.close();
  } catch (error) {
    if (error !== reading.signal.reason) throw error;
  }
}
