// The types of the arguments and results of `fromMcp` and `createMcpHandler`.
import type { Access, Auth, Provider } from "../documents.js";
import type { Handler, Skill } from "../server/types.js";

/** A connected `Client` of the official MCP SDK, version 1 or 2. */
export interface McpClient {
  readonly transport?: unknown;
  getServerVersion(): { name: string; version: string; title?: string | undefined } | undefined;
  getServerCapabilities(): { tools?: unknown } | undefined;
  request(...args: never[]): Promise<unknown>;
  callTool(...args: never[]): Promise<unknown>;
}

/** A tool as its server lists it. Only its `name` has been checked. */
export interface McpTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  outputSchema?: Record<string, unknown>;
  /** What the server claims about the tool. */
  annotations?: {
    title?: string;
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
  execution?: { taskSupport?: string };
}

export interface McpOptions {
  /** Who may call the skills. There is no default, as the client may hold any power. */
  access: Access;
  /** How callers prove who they are. It is needed unless `access` is `public`. */
  auth?: Auth | undefined;
  /** A principal must have all of these. */
  scopes?: readonly string[] | undefined;
  /** What each id starts with, such as `com.example`. By default it is made from the server's name. */
  idPrefix?: string | undefined;
  /** Picks the tools that become skills. All do by default. */
  include?: ((tool: McpTool) => unknown) | undefined;
  /** How long a tool may run. Ten minutes by default. */
  timeoutMs?: number | undefined;
}

export interface McpImport {
  provider: Provider;
  skills: Skill[];
  /** The tools that cannot be skills, and why. Those that `include` left out are not here. */
  skipped: { name: string; reason: string }[];
}

export interface McpHandlerOptions {
  /** The largest request. 8 MiB by default. The provider's own limit applies too. */
  maxBytes?: number | undefined;
  /** Hears of the handler's own failures, and of a skill that cannot be a tool. `console.error` by default. */
  onError?: ((error: unknown) => unknown) | undefined;
}

/** Returns a `fetch` handler that serves a provider's skills as MCP tools over Streamable HTTP, at any path. */
export type CreateMcpHandler = <Env>(provider: Handler<Env>, options?: McpHandlerOptions) => Handler<Env>;
