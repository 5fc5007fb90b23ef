// `skill-sharing mcp`. Standard output is the protocol's, so all else goes to standard error.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { EXIT, printError } from "./failure.js";
import { Catalog } from "./mcp-catalog.js";
import { serverOf } from "./mcp-server.js";
import { type CallFlags, optionsFor, originsFor, targetOf } from "./network.js";
import { credentialsFor, warnOfSharedSecrets } from "./secrets.js";
import { stderr, counted } from "./terminal.js";

export async function mcp(typed: string[], flags: CallFlags, version: string): Promise<void> {
  const options = optionsFor(typed, flags);
  const targets = [...new Set(typed)].map((target) => ({
    address: targetOf(target, flags),
    // A target's own secret is kept from the other targets' skills, even if they name its origin as their endpoint.
    options: { ...options, credentials: credentialsFor(originsFor([target], flags), originsFor(typed, flags)) },
  }));
  warnOfSharedSecrets(originsFor(typed, {}));

  // The host is answered at once, while the targets are still being read.
  const reading = new AbortController();
  const catalog = new Catalog(targets, reading.signal);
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
