// Serves `fetch` handlers on loopback, until the test file ends.
import { after } from "node:test";
import { getRequestListener } from "@hono/node-server";
import { listen } from "./servers.js";

// They are not closed after each test, because a failed check in an earlier hook would leave them open.
const servers = [];
after(() => servers.forEach((server) => server.close()));

/** Returns the server's origin, and a list to which each request is added. */
export async function serve(fetch) {
  const requests = [];
  const listener = getRequestListener(fetch, { overrideGlobalObjects: false });
  const server = await listen((request, response) => {
    requests.push(request);
    listener(request, response);
  });
  servers.push(server);
  return { origin: server.origin, requests };
}
