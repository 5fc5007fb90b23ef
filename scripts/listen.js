// Serves a `fetch` handler on loopback. `npm start` needs this before the package, and its `toNodeHandler`, is built.
import { once } from "node:events";
import { serve } from "@hono/node-server";

/** @param {(request: Request) => Response | Promise<Response>} fetch */
export async function listen(fetch, port = 0) {
  const server = serve({ fetch, hostname: "127.0.0.1", port });
  await once(server, "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${address.port}`, close: () => server.close() };
}
