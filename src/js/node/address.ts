// Works out the URL of a Node request. Any caller can write its target and its Host header, so neither is trusted.
import type { NodeRequest } from "./types.js";

/** What a request's first line asks for. */
export interface Target {
  path: string;
  query: string;
  /** A proxy may send a whole URL, whose host then counts instead of the Host header. */
  host: string | undefined;
}

const TARGET = /^(?:https?:\/\/([^/?#]*))?(\/[^?#]*)([^#]*)/i;
/** `URL` resolves these and Express does not, so `/open/../skills` would slip past a middleware that guards `/skills`. */
const CHANGES_SEGMENTS = /\\|\/(?:\.|%2e){1,2}(?:\/|$)/i;
/** Each of these would end the host, and make the rest of the header a user's name or a path. */
const ENDS_HOST = /[\s/\\?#@]/;

/** Returns undefined if the target has no path, or one that can be read in two ways. */
export function targetOf(request: NodeRequest): Target | undefined {
  const [, host, path, query = ""] = TARGET.exec(request.url ?? "") ?? [];
  return path === undefined || CHANGES_SEGMENTS.test(path) ? undefined : { path, query, host };
}

/** Returns undefined if the host is missing or malformed. Forwarded headers are ignored, as anyone can send them. */
export function urlOf({ headers, socket }: NodeRequest, target: Target): string | undefined {
  const host = String(target.host ?? headers[":authority"] ?? headers.host ?? "");
  const url = `${socket.encrypted ? "https" : "http"}://${host}${target.path}${target.query}`;
  return host !== "" && !ENDS_HOST.test(host) && URL.canParse(url) ? url : undefined;
}
