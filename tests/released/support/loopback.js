// Serves a `fetch` handler on a free port of 127.0.0.1 until the test file ends.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { after } from "node:test";

const servers = [];
after(() => servers.forEach((server) => server.close().closeAllConnections()));

/** Returns the server's origin. */
export async function listen(handler) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = await buffer(incoming).catch(() => Buffer.alloc(0));
    const init = { method, headers, ...(body.length > 0 && { body }) };
    const reply = await handler(new Request(`http://${headers.host}${incoming.url}`, init));
    outgoing.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
