// `--mcp`: connects to an MCP server, and makes skills of its tools.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillError } from "../load-inline.js";
import { type McpImport, type McpOptions, fromMcp } from "../load-mcp-inline.js";
import { ChildTransport } from "./child-transport.js";
import { UsageError, printError } from "./failure.js";
import { describeSystemError } from "./files.js";
import { type ImportFlags, Selection, type Session, asUsageError } from "./import-flags.js";
import { printSkipped, printWarning } from "./problems.js";
import { splitWords } from "./shell-words.js";
import { clipped } from "./terminal.js";
import { UpstreamSecrets, requireEncryption } from "./upstream-secrets.js";

/** npx may have to download the server first. */
const START_MS = 120_000;
const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

const unreachable = (message: string) =>
  Object.assign(new SkillError("ENDPOINT_UNREACHABLE", message), { reason: "network" });

async function connectToUrl(client: Client, address: string, secrets: UpstreamSecrets, flags: ImportFlags) {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || url.username || url.password) throw new UsageError("--mcp must be a command, or a URL with no password.");
  const token = secrets.read("bearer");
  if (token && !/^[ -~]+$/.test(token)) throw new UsageError("SKILL_SHARING_SECRET_BEARER must be printable ASCII.");
  requireEncryption(url, flags);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  try {
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
  } catch (error) {
    const { message, cause } = error as Error;
    const said = [message, cause instanceof Error && cause.message].filter(Boolean).join(": ");
    const hint = token ? "" : " If it wants a token, set SKILL_SHARING_SECRET_BEARER.";
    throw unreachable(`Cannot connect to the MCP server at ${url.origin}: ${clipped(secrets.hide(said), 500)}.${hint}`);
  }
}

/** For a word that was probably not meant as a program. */
function hintFor(command: string): string {
  if (/\.([cm]?[jt]s|py)$/.test(command)) {
    const program = command.endsWith(".py") ? "python" : "node";
    return ` Name the program that runs it, as in --mcp "${program} ${command}".`;
  }
  return /^(localhost|[\w-]+(\.[\w-]+)+)(:\d+|\/)/.test(command) ? " A URL must start with http:// or https://." : "";
}

async function connectToCommand(client: Client, line: string) {
  const [command, ...args] = splitWords(line);
  if (!command) throw new UsageError('--mcp must be a URL or a command, such as "node server.js".');
  const transport = new ChildTransport(command, args);
  for (const [signal, code] of Object.entries(SIGNALS)) {
    process.on(signal, () => void transport.close().then(() => process.exit(code)));
  }
  try {
    await client.connect(transport, { timeout: START_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) {
      throw new UsageError(`Cannot start ${command}: ${describeSystemError(error)}.${hintFor(command)}`);
    }
    await transport.close();
    const how = await transport.ended;
    throw unreachable(`${command} did not answer as an MCP server (${(error as Error).message}), and ended ${how}.`);
  }
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the client is no event target
  client.onerror = (error) => printWarning(`The MCP server: ${clipped(error.message, 200)}`);
  void transport.ended.then((how) => {
    if (!transport.wasClosed)
      printError(new Error(`The MCP server ended ${how}. Every call fails until you start serve again.`));
  });
}

export async function importMcp(
  source: string,
  flags: ImportFlags,
  options: Pick<McpOptions, "access" | "auth">,
  { version, signal }: Session,
): Promise<McpImport> {
  const isUrl = /^https?:\/\//i.test(source);
  // Some servers on stdio end at any request before `initialize`, so only one at a URL is asked for its versions.
  const client = new Client(
    { name: "skill-sharing", version },
    { versionNegotiation: { mode: isUrl ? "auto" : "legacy" } },
  );
  signal.addEventListener("abort", () => void client.close());
  const secrets = new UpstreamSecrets();
  await (isUrl ? connectToUrl(client, source, secrets, flags) : connectToCommand(client, source));
  secrets.warnOfUnusedVariables(
    isUrl ? "an MCP server's URL takes only SKILL_SHARING_SECRET_BEARER" : "a command is given no secrets",
  );

  const selection = new Selection(flags.include);
  const imported = await fromMcp(client, {
    ...options,
    idPrefix: flags.idPrefix,
    include: ({ name }) => selection.includes([name]),
    timeoutMs: flags.timeout && Math.max(1, flags.timeout * 1000),
  }).catch((error) => {
    throw error instanceof TypeError
      ? asUsageError(error)
      : unreachable(`Cannot list the tools. ${secrets.hide(error.message)}`);
  });
  selection.warnOfUnusedPatterns();
  for (const { name, reason } of imported.skipped) printSkipped(name || "(no name)", reason);
  return imported;
}
