// The parts of `node:http` and Express that are used. They are spelt out so that users need no `@types/node`.

export interface NodeRequest extends AsyncIterable<Uint8Array | string> {
  method?: string | undefined;
  url?: string | undefined;
  headers: Record<string, string | string[] | undefined>;
  socket: { destroyed: boolean; encrypted?: boolean };
  /** Whether all of the request has arrived. */
  complete: boolean;
  readableDidRead: boolean;
  readableEnded: boolean;
  destroy(): unknown;
  /** The path at which Express has mounted the handler, and which it has taken off `url`. */
  baseUrl?: string;
  /** What a body parser has made of the body. */
  body?: unknown;
}

export interface NodeResponse {
  statusCode: number;
  headersSent: boolean;
  writableEnded: boolean;
  getHeader(name: string): number | string | string[] | undefined;
  setHeader(name: string, value: string | string[]): unknown;
  flushHeaders?(): void;
  write(chunk: Uint8Array): boolean;
  end(chunk?: unknown): unknown;
  destroy(): unknown;
  on(event: "close" | "drain", listener: () => void): unknown;
}

/** A provider, a registry, or anything else that answers as a Worker does. */
export interface FetchHandler<Env> {
  fetch(request: Request, env: Env, context: { waitUntil(work: Promise<unknown>): void }): Response | Promise<Response>;
}

/** A listener for `node:http`, and a middleware for Express. */
export type NodeHandler = (request: NodeRequest, response: NodeResponse, next?: (error?: unknown) => void) => void;

export interface NodeHandlerOptions<Env = unknown> {
  /** What a provider's or a registry's options are called with, if they are a function. `process.env` by default. */
  env?: Env | undefined;
}
