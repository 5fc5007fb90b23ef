// The rules of `createMcpHandler` that no SDK client shows: HTTP, limits, hang-ups, and what an app pays for it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { createConsumer } from "../harness/consumer.js";

const consumer = await createConsumer();
after(() => consumer.remove());
consumer.write("mcp.js", 'export * from "skill-sharing/mcp";');
const { createMcpHandler } = await consumer.load("mcp.js");
const { createProvider, generateSigningKey, memoryStore } = await consumer.load("provider.js");
const { createRegistry } = await consumer.load("registry.js");

const MCP_URL = "https://a.example/mcp";
const REVISION = "2026-07-28";
const GUARDED = { access: "restricted", auth: { type: "api_key" } };

const ABOUT = { id: "a.job", name: "Job", version: "1.0.0", capability_type: "api", description: "A job", inputs: [] };
const skill = (members) => ({ ...ABOUT, run: () => "done", ...members });
const providerOf = (members, options) =>
  createProvider({ provider: { name: "A", url: "https://a.example" }, skills: [skill(members)], ...options });
const handlerOf = (members, options) => createMcpHandler(providerOf(members, options));

function post(body, { url = MCP_URL, headers, signal } = {}) {
  const own = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const text = typeof body === "string" ? body : JSON.stringify({ jsonrpc: "2.0", id: 1, ...body });
  return new Request(url, { method: "POST", headers: { ...own, ...headers }, body: text, signal });
}

const list = (init, params) => post({ method: "tools/list", params }, init);
const call = (inputs, init) => post({ method: "tools/call", params: { name: "a_job", arguments: inputs } }, init);

function modernCall(signal) {
  const meta = {
    "io.modelcontextprotocol/protocolVersion": REVISION,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = { "mcp-protocol-version": REVISION, "mcp-method": "tools/call", "mcp-name": "a_job" };
  return post({ method: "tools/call", params: { name: "a_job", _meta: meta } }, { headers, signal });
}

/** The last message of the stream. */
const messageOf = async (reply) => JSON.parse([...(await (await reply).text()).matchAll(/^data: (.+)/gm)].at(-1)[1]);
const textOf = async (reply) => (await messageOf(reply)).result.content[0].text;

test("a mistake in the arguments is a TypeError", async () => {
  for (const wrong of [undefined, { fetch }, createRegistry()]) {
    assert.throws(() => createMcpHandler(wrong), {
      name: "TypeError",
      message: /provider must be what createProvider/,
    });
  }
  assert.throws(() => createMcpHandler(providerOf(), { path: "/mcp" }), TypeError);
  await assert.rejects(handlerOf().fetch({ url: "/mcp", headers: {} }), /toNodeHandler/);
});

test("a provider may sign, have a base URL, and have a store or none", async () => {
  const signing = await generateSigningKey("org_a#key-1");
  for (const options of [{}, { signing }, { signing, store: memoryStore() }, { baseUrl: "http://10.0.0.1/api" }]) {
    const handler = handlerOf({}, options);
    assert.equal(await textOf(handler.fetch(call({}, { url: "http://inner:8080/mcp" }))), "done");
    assert.equal((await messageOf(handler.fetch(list()))).result.tools[0].name, "a_job");
  }
});

test("any kind of credentials works, and run gets the caller's headers", async () => {
  const authenticate = ({ headers }) => headers.get("authorization") === "Bearer good" && { id: "ann" };
  const run = (_inputs, { principal, request }) => `${principal.id} ${request.headers.get("traceparent")}`;
  const oauth2 = { authorization_url: "https://a.example/authorize", token_url: "https://a.example/token", scopes: {} };
  for (const auth of [
    { type: "api_key" },
    { type: "oauth2", oauth2 },
    { type: "custom", custom: { instructions: "Ask", parameters: [] } },
  ]) {
    const handler = handlerOf({ access: "restricted", auth, run }, { authenticate, store: memoryStore() });
    const headers = { authorization: "Bearer good", traceparent: "00-1" };
    assert.equal(await textOf(handler.fetch(call({}, { headers }))), "ann 00-1");
    const refusal = await handler.fetch(call());
    assert.deepEqual([refusal.status, refusal.headers.has("www-authenticate")], [401, true]);
  }
});

test("a token that expires during the work is no 401, which would make the host call again", async () => {
  let runs = 0;
  const handler = handlerOf(
    { ...GUARDED, run: () => sleep(20, ++runs) },
    { authenticate: () => runs === 0 && { id: "ann" }, store: memoryStore() },
  );
  const response = await handler.fetch(call({}, { headers: { "x-api-key": "key" } }));
  assert.equal(response.status, 200);
  assert.match(await textOf(response), /may have run/);
  assert.equal(runs, 1);
});

test("a batch gets no 401 either, as one of its calls may have run", async () => {
  const skills = [skill({ ...GUARDED, id: "a.guarded" }), skill()];
  const calls = ["a_guarded", "a_job"].map((name, id) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name },
  }));
  const response = await handlerOf({}, { skills, authenticate: () => null }).fetch(post(JSON.stringify(calls)));
  assert.equal(response.status, 200);
  const events = await response.text();
  for (const expected of [/needs credentials/, /"done"/]) assert.match(events, expected);
});

test("a repeat with an Idempotency-Key gets the first call's result", async () => {
  let runs = 0;
  const handler = handlerOf({ run: () => ++runs }, { store: memoryStore() });
  const outputs = [];
  for (const key of ["one", "one", "two"]) {
    outputs.push(await textOf(handler.fetch(call({}, { headers: { "idempotency-key": key } }))));
  }
  assert.deepEqual(outputs, ["1", "1", "2"]);
});

test("a hang-up cancels in the modern revision alone, even before the provider has answered", async () => {
  for (const [requestOf, expected] of [
    [modernCall, "failed"],
    [(signal) => call({}, { signal }), "running"],
  ]) {
    const controller = new AbortController();
    let executionId;
    const provider = providerOf(
      { deferred: true, timeout_ms: 60_000, run: (_inputs, context) => void ({ executionId } = context) },
      { store: memoryStore(), beforeRun: () => controller.abort() },
    );
    const [request, work] = [requestOf(controller.signal), []];
    await createMcpHandler(provider).fetch(request, {}, { waitUntil: (one) => work.push(one) });
    for (const one of work) await one;
    assert.ok(request.signal.aborted);
    assert.equal((await provider.get(executionId)).status, expected);
  }
});

test("a hang-up aborts an inline skill that has abortOnDisconnect", async () => {
  const controller = new AbortController();
  const request = call({}, { signal: controller.signal });
  const outcome = await new Promise((resolve) => {
    function run(_inputs, { signal }) {
      controller.abort();
      return sleep(5000, "finished", { signal }).then(resolve, () => resolve("aborted"));
    }
    void handlerOf({ abortOnDisconnect: true, run }).fetch(request);
  });
  assert.deepEqual([request.signal.aborted, outcome], [true, "aborted"]);
});

test("nothing runs for a host that hung up while its credentials were checked", async () => {
  const controller = new AbortController();
  let runs = 0;
  const handler = handlerOf({ run: () => ++runs }, { authenticate: () => controller.abort() });
  await (await handler.fetch(call({}, { signal: controller.signal }))).text();
  assert.equal(runs, 0);
});

test("an integer that has lost digits is refused", async () => {
  const handler = handlerOf({ inputs: [{ name: "id", type: "integer", description: "Id", required: true }] });
  const body = (await call({ id: 0 }).text()).replace('"id":0', '"id":9007199254740993');
  assert.match(await textOf(handler.fetch(post(body))), /nothing ran[^]*too large/);
});

test("a request that is no MCP message gets a clear refusal", async () => {
  const handler = createMcpHandler(providerOf(), { maxBytes: 1000 });
  for (const [request, status] of [
    [new Request(MCP_URL), 405],
    [new Request(MCP_URL, { method: "DELETE" }), 405],
    [post(""), 400],
    [post("{"), 400],
    [post("null"), 400],
    [post("[]"), 400],
    [call({}, { headers: { "content-type": "text/plain" } }), 415],
    [call({ text: "a".repeat(1000) }), 413],
  ]) {
    const response = await handler.fetch(request);
    assert.deepEqual([response.status, typeof (await response.json()).error.message], [status, "string"]);
  }
  assert.equal((await messageOf(handler.fetch(list({}, { cursor: "a.other" })))).error.code, -32602);
});

test("a failure of the operator's code is told only to the operator", async () => {
  const errors = [];
  const onError = (error) => errors.push(error);
  const fail = () => assert.fail("hunter2");
  for (const [provider, status] of [
    [providerOf({}, { authenticate: fail, onError }), 503],
    [createProvider(fail), 500],
  ]) {
    const response = await createMcpHandler(provider, { onError }).fetch(list());
    assert.equal(response.status, status);
    assert.doesNotMatch(await response.text(), /hunter2/);
  }
  assert.equal(errors.length, 2);
});

test("the provider's cors decides which pages are served, but without TLS the default is loopback alone", async () => {
  const [page, local, plain] = ["https://page.example", "http://localhost:6274", "http://127.0.0.1/mcp"];
  for (const [cors, url, origin, allowed] of [
    [undefined, MCP_URL, page, "*"],
    [undefined, plain, page, null],
    [undefined, "http://page.example/mcp", "http://page.example", null],
    [undefined, plain, local, "*"],
    [[page], plain, page, page],
    [[page], MCP_URL, local, null],
    [false, MCP_URL, page, null],
  ]) {
    const handler = handlerOf({}, { cors });
    for (const request of [
      call({}, { url, headers: { origin } }),
      new Request(url, { method: "OPTIONS", headers: { origin } }),
    ]) {
      const { ok, headers } = await handler.fetch(request);
      assert.deepEqual(
        [ok, headers.get("access-control-allow-origin")],
        [allowed !== null, allowed],
        `${url} ${origin}`,
      );
    }
  }
});

test("each env has its own tools", async () => {
  const handler = createMcpHandler(
    createProvider((env) => ({ provider: { name: "A" }, skills: [skill({ description: env.TEXT })] })),
  );
  for (const TEXT of ["One", "Two"]) {
    assert.equal((await messageOf(handler.fetch(list(), { TEXT }))).result.tools[0].description, TEXT);
  }
});

test("a long list comes in pages, and has the caller's key checked once for each", async () => {
  const inputs = [{ name: "text", type: "string", description: "a".repeat(500_000), required: true }];
  const skills = Array.from({ length: 25 }, (_, n) => skill({ ...GUARDED, id: `a.job${n}`, inputs }));
  let checks = 0;
  const authenticate = ({ headers }) => headers.has("x-api-key") && { id: `ann${++checks}` };
  const handler = handlerOf({}, { skills, authenticate });
  const page = async (cursor) =>
    (await messageOf(handler.fetch(list({ headers: { "x-api-key": "key" } }, { cursor })))).result;
  const first = await page();
  const second = await page(first.nextCursor);
  assert.deepEqual(
    [...first.tools, ...second.tools].map(({ name }) => name),
    skills.map(({ id }) => id.replace(".", "_")),
  );
  assert.deepEqual([second.nextCursor, checks], [undefined, 2]);
});

test("it never tries to generate code, and leaves the settings of the app's Zod alone", async () => {
  consumer.write(
    "strict.js",
    `import * as z from "zod";
    import app from "./samples/mcp-server.js";
    z.config(z.locales.fr());
    globalThis.Function = new Proxy(Function, { construct: () => process.exit(1) });
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const body = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a_shout","arguments":{"text":"hi"}}}';
    const response = await app.fetch(new Request("${MCP_URL}", { method: "POST", headers, body }), { NAME: "A" });
    console.log(await response.text(), z.string().safeParse(1).error.message, z.config().jitless);`,
  );
  const printed = await consumer.run("node", "--disallow-code-generation-from-strings", "strict.js");
  assert.match(printed, /HI[^]*Entrée invalide[^]*undefined\n$/);
});

test("a bundler drops the SDK from an app that uses only fromMcp", async () => {
  async function hasSdk(name) {
    const stdin = { contents: `export { ${name} } from "skill-sharing/mcp";`, resolveDir: consumer.folder };
    const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
    return outputFiles[0].text.includes("notifications/initialized");
  }
  assert.deepEqual([await hasSdk("fromMcp"), await hasSdk("createMcpHandler")], [false, true]);
});

test("the package has the licences of what is bundled", () => {
  const licences = readFileSync(consumer.file("node_modules/skill-sharing/dist/js/mcp/server/licences.txt"), "utf8");
  for (const name of ["@modelcontextprotocol/server", "zod"]) assert.match(licences, new RegExp(`^${name}\n\n.`, "m"));
});
