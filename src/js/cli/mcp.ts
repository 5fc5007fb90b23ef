// `skill-sharing mcp`. Standard output is the protocol's, so all else goes to standard error.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { CHECK_EXECUTION, checkExecution } from "../tools/fixed-tools.js";
import { Handles } from "../tools/handles.js";
import { runnerWith } from "../tools/model-tools.js";
import { EXIT, printError } from "./failure.js";
import type { ImportFlags } from "./import-flags.js";
import { type Catalog, type Serving, listingCatalog } from "./mcp-catalog.js";
import { forHost, serverOf } from "./mcp-server.js";
import { targetsOf } from "./mcp-targets.js";
import { type CallFlags, optionsFor } from "./network.js";
import { stderr, counted } from "./terminal.js";

interface McpFlags extends CallFlags, ImportFlags {
  search?: boolean;
  wait?: number;
}

/** `signal` says that the host has left. */
async function catalogOf(typed: string[], flags: McpFlags, signal: AbortSignal): Promise<Catalog> {
  const targets = targetsOf(typed, flags, signal);
  const imported =
    flags.openapi === undefined
      ? undefined
      : await (await import("./mcp-openapi.js")).importSkills(flags.openapi, flags);
  const { timeoutMs } = optionsFor(typed, flags);
  const handles = flags.wait === undefined ? undefined : new Handles(flags.wait * 1000, { signal, timeoutMs });
  // Names depend on how many targets were typed, and not on how many answer.
  const isMixed = targets.length + (imported ? 1 : 0) > 1 || (targets.length > 0 && Boolean(flags.registry));
  const serving: Serving = {
    targets,
    imported,
    style: { isMixed, reservedName: handles && CHECK_EXECUTION },
    runSkill: forHost(runnerWith(handles)),
    extraTools: handles ? [checkExecution(handles)] : [],
  };
  return flags.search ? (await import("./mcp-search.js")).searchingCatalog(serving) : listingCatalog(serving);
}

export async function mcp(typed: string[], flags: McpFlags, version: string): Promise<void> {
  const reading = new AbortController();
  // A document that cannot be used ends the command here, before the host is told that there is a server.
  const catalog = await catalogOf(typed, flags, reading.signal);

  // The host is answered at once, while the targets are still being read.
  function connect() {
    // Once the host has left, a target that stalls or a call that is pending must not keep the process alive.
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
