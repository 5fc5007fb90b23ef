// This is loaded before the command. It hands every request to the test's loopback server, which plays all hosts.
const realFetch = globalThis.fetch;

globalThis.fetch = async (...given) => {
  const request = new Request(...given);
  const { method, signal } = request;
  const headers = new Headers(request.headers);
  headers.set("x-requested-url", request.url);
  const body = request.body && (await request.arrayBuffer());
  const reply = await realFetch(process.env.TEST_NETWORK, { method, headers, body, signal, redirect: "manual" });
  // A copy has no `url`, so the command does not see where the reply really came from.
  return new Response(reply.body, reply);
};
