// The official SDK's clients, as hosts that connect over Streamable HTTP.
import * as v2 from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const ABOUT = { name: "host", version: "1.0.0" };

export const V1 = "version 1";
export const V2 = "version 2";
export const MODERN = "version 2, in revision 2026-07-28";

/** Returns the client, with a `call` that is the same for all. It is closed when the test ends. */
export async function connectHost(t, kind, url, headers = {}) {
  const mode = kind === MODERN ? { pin: "2026-07-28" } : "legacy";
  const client = kind === V1 ? new Client(ABOUT) : new v2.Client(ABOUT, { versionNegotiation: { mode } });
  const Transport = kind === V1 ? StreamableHTTPClientTransport : v2.StreamableHTTPClientTransport;
  t.after(() => client.close());
  await client.connect(new Transport(new URL(url), { requestInit: { headers } }));
  return Object.assign(client, {
    call: (name, inputs, options) =>
      client.callTool({ name, arguments: inputs }, ...(kind === V1 ? [undefined, options] : [options])),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  });
}
