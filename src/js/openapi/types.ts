// The types of `fromOpenApi`'s options and result.
import type { Provider } from "../documents.js";
import type { Principal, RunContext, Skill } from "../server/types.js";
import type { CommonOptions } from "../types.js";

/** What `include` is asked about. */
export interface OpenApiOperation {
  /** In upper case. */
  method: string;
  /** As the document writes it, such as `/pets/{id}`. */
  path: string;
  operationId: string | undefined;
  tags: string[];
  summary: string | undefined;
  deprecated: boolean;
}

export interface SkippedOperation {
  /** In upper case. It is `*` for a path whose operations cannot be read at all. */
  method: string;
  path: string;
  reason: string;
}

export type HeaderValues = Record<string, string> | Headers;

export interface OpenApiOptions<P extends Principal = Principal> {
  /** What each id starts with. By default the server's host in reverse, such as `com.example.api`. */
  idPrefix?: string | undefined;
  /** Replaces every server that the document names. */
  baseUrl?: string | URL | undefined;
  /** By the name of a security scheme: an API key, `user:password` for Basic, or a Bearer token. */
  secrets?: Record<string, string> | undefined;
  /** They go with every call. A function is asked for each call, so it can give a token for each principal. */
  headers?: HeaderValues | ((context: RunContext<P>) => HeaderValues | Promise<HeaderValues>) | undefined;
  /** Who may call the skills. It is required with `secrets` or `headers`. */
  access?: Skill["access"] | undefined;
  /** How callers prove who they are to this provider. It has nothing to do with the API's own security. */
  auth?: Skill["auth"] | undefined;
  /** Picks the operations that become skills. */
  include?: ((operation: OpenApiOperation) => boolean) | undefined;
  fetch?: CommonOptions["fetch"];
  /** How long a call may take. 30 seconds by default. */
  timeoutMs?: number | undefined;
  /** The largest reply. 8 MiB by default. */
  maxBytes?: number | undefined;
}

export interface OpenApiImport<P extends Principal = Principal> {
  /** It is named after the document's title. */
  provider: Provider;
  skills: Skill<P>[];
  /** The operations that could not become skills. Those that `include` left out are not listed. */
  skipped: SkippedOperation[];
}
