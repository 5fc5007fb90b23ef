// `discover --search`, and `mcp` with `--search` and `--wait`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { memoryStore } from "skill-sharing/provider";
import { createRegistry } from "skill-sharing/registry";
import { RESTRICTED, authenticate, providing, shout } from "../behaviour/server/fixtures.js";
import { bin, consumer, run } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const HI = { text: "hi" };
const ANN = { SKILL_SHARING_API_KEY: "ann" };

const mailers = (count) =>
  Array.from({ length: count }, (_, number) => shout({ id: `a.n${number}`, description: "Mails an invoice" }));
const refund = (changes) => shout({ id: "a.refundInvoice", description: "Pays a customer back", ...changes });
const hosting = (skills, options) => serve(providing({}, { skills, authenticate, ...options }).fetch);
const failing = () => serve(() => new Response("", { status: 404 }));

async function registryOf(...origins) {
  const registry = createRegistry();
  for (const origin of origins) await registry.add(origin);
  return registry;
}

async function connect(t, args, env) {
  const settings = { command: bin(), args: ["mcp", ...args], env, cwd: consumer.folder, stderr: "pipe" };
  const transport = new StdioClientTransport(settings);
  const stderr = transport.stderr.setEncoding("utf8").toArray();
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(transport);
  t.after(() => client.close());
  const call = (name, inputs, options) => client.callTool({ name, arguments: inputs }, options);
  return {
    call,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    search: async (query) => JSON.parse((await call("search_skills", { query })).content[0].text),
    /** Leaves, and returns all that the command wrote to stderr. */
    close: async () => (await client.close(), (await stderr).join("")),
  };
}

/** Checks until there is an answer that is not pending. */
async function collect({ call }, { handle }) {
  for (;;) {
    const result = await call("check_execution", { handle });
    if (!result.structuredContent?.pending) return result;
  }
}

test("discover --search ranks alike for a provider, our registry, and a registry that does not rank", async () => {
  const { origin } = await hosting([...mailers(12), refund({ capability_type: "task" }), shout()]);
  const registry = await registryOf(origin);
  const ranking = await serve(registry.fetch);
  const listing = await serve(({ url }) => registry.fetch(new Request(url.replace(/\?.*/, ""))));
  const query = ["--search", "Please refund my invoices"];
  for (const target of [[origin], ["--registry", ranking.origin], ["--registry", listing.origin]]) {
    const { skills, warnings } = (await run(["discover", ...target, ...query, "--limit", "2", "--json"])).json();
    assert.deepEqual([skills.map(({ id }) => id), warnings], [["a.refundInvoice", "a.n0"], []]);
  }
  assert.equal(ranking.requests.length, 1);
  assert.match((await run(["discover", origin, ...query])).stdout, /: 10 matching skills[^]*DESCRIPTION\na\.refundI/);
  assert.match((await run(["discover", origin, ...query, "--type", "task"])).stdout, /: 1 matching skill at/);
  const { code, stdout } = await run(["discover", origin, "--search", ""]);
  assert.deepEqual([code, /: 0 matching skills/.test(stdout)], [0, true]);
});

test("a wrong --limit or --wait is exit code 2", async () => {
  const { origin, requests } = await failing();
  for (const [args, words] of [
    [["discover", origin, "--limit", "2"], /--limit needs --search/],
    [["discover", origin, "--search", "a", "--limit", "0"], /whole number/],
    [["mcp", origin, "--wait", "soon"], /number of seconds/],
  ]) {
    const { code, stderr } = await run(args);
    assert.deepEqual([code, words.test(stderr), requests.length], [2, true, 0], stderr);
  }
});

test("mcp suggests --search for many skills, and not for a few", async (t) => {
  for (const count of [40, 41]) {
    const host = await connect(t, [(await hosting(mailers(count))).origin]);
    await host.names();
    assert.equal(/^hint: 41 skills.*--search/m.test(await host.close()), count === 41);
  }
});

test("mcp --search finds and calls the skills of several targets, and a private one only with its key", async (t) => {
  const png = Buffer.from("89504e470d0a1a0a", "hex");
  const first = await hosting([...mailers(50), refund({ ...RESTRICTED, access: "private" })]);
  const second = await hosting([shout({ id: "b.draw", output: { content_type: "image/png" }, run: () => png })]);
  const args = [first.origin, second.origin, (await failing()).origin, "--search"];
  const ann = await connect(t, args, ANN);
  assert.deepEqual(await ann.names(), ["search_skills", "call_skill"]);
  const [[{ name }], [drawing]] = [await ann.search("a refund"), await ann.search("drawing")];
  assert.equal((await ann.call("call_skill", { name, arguments: HI })).content[0].text, "HI");
  assert.equal((await ann.call("call_skill", { name: drawing.name, arguments: HI })).content[0].type, "image");
  assert.ok(!first.requests.some(({ url }) => url.includes("a.n")));
  for (const [tool, inputs, words] of [
    ["call_skill", { name, arguments: { text: 2 ** 53 } }, /too large for MCP/],
    ["search_skills", { query: "" }, /not blank/],
  ]) {
    const { isError, content } = await ann.call(tool, inputs);
    assert.deepEqual([isError, words.test(content[0].text)], [true, true]);
  }
  assert.doesNotMatch(await ann.close(), /hint: .*--search/);

  const stranger = await connect(t, args);
  assert.deepEqual(await stranger.search("a refund"), []);
  assert.equal((await stranger.call("call_skill", { name, arguments: HI })).isError, true);
  assert.equal((await run(["mcp", (await failing()).origin, "--search"])).code, 1);
});

test("mcp --search asks registries at each search, and ranks their answers together", async (t) => {
  const registries = [await failing()];
  for (const skills of [mailers(8), [refund()]]) {
    registries.push(await serve((await registryOf((await hosting(skills)).origin)).fetch));
  }
  const host = await connect(t, ["--registry", ...registries.map(({ origin }) => origin), "--search"]);
  await host.names();
  assert.equal(registries[1].requests.length, 0);
  const found = await host.search("refund an invoice");
  assert.deepEqual([found.length, found[0].description], [5, "Pays a customer back"]);
  assert.equal((await host.call("call_skill", { name: found[0].name, arguments: HI })).content[0].text, "HI");
  assert.match(await host.close(), /^error: .*404/m);
});

test("mcp --wait gives a handle for a slow call, which runs once", async (t) => {
  for (const store of [undefined, memoryStore()]) {
    const runs = [];
    const slow = shout({ id: "check.execution", run: () => new Promise((resolve) => runs.push(resolve)) });
    const host = await connect(t, [(await hosting([slow], { store })).origin, "--wait", "0.2"]);
    const [name, check] = await host.names();
    assert.deepEqual([name.startsWith("check_execution__"), check], [true, "check_execution"]);
    const { structuredContent: pending, content } = await host.call(name, HI);
    assert.deepEqual([pending.pending, JSON.parse(content[0].text)], [true, pending]);
    assert.deepEqual((await host.call(check, { handle: pending.handle })).structuredContent, pending);
    while (runs.length === 0) await sleep(10);
    runs[0]({ id: 7 });
    assert.deepEqual([(await collect(host, pending)).structuredContent, runs.length], [{ id: 7 }, 1]);
    assert.equal((await host.call(check, { handle: "0".repeat(32) })).isError, true);
  }
});

test("a host that cancels call_skill during its first wait cancels the work", async (t) => {
  const signals = [];
  function work(_, { signal, progress }) {
    signals.push(signal);
    progress({ done: 1, message: "Started" });
    return sleep(30_000, 1, { signal, ref: false });
  }
  const { origin } = await hosting([refund({ ...RESTRICTED, run: work })], { store: memoryStore() });
  const host = await connect(t, [origin, "--search", "--wait", "20"], ANN);
  const controller = new AbortController();
  const options = { signal: controller.signal, onprogress: ({ message }) => message && controller.abort() };
  await assert.rejects(host.call("call_skill", { name: "a_refundInvoice", arguments: HI }, options));
  if (!signals[0].aborted) await once(signals[0], "abort", { signal: AbortSignal.timeout(5000) });
});

test("mcp --openapi takes --search and --wait", async (t) => {
  const replies = [];
  const service = await serve(() => new Promise((resolve) => replies.push(resolve)));
  const responses = { 200: { description: "OK", content: { "application/json": {} } } };
  const paths = { "/refunds": { post: { operationId: "payBack", summary: "Refund an invoice", responses } } };
  for (let number = 0; number < 50; number++) paths[`/${number}`] = { get: { responses } };
  const info = { title: "Shop", version: "1.0.0" };
  consumer.write("shop.json", JSON.stringify({ openapi: "3.0.3", info, servers: [{ url: service.origin }], paths }));
  const args = ["--openapi", "shop.json", "--id-prefix", "a"];
  assert.match((await run(["mcp", ...args])).stderr, /^hint: 51 skills.*--search/m);

  const host = await connect(t, [...args, "--search", "--wait", "0"]);
  assert.deepEqual(await host.names(), ["search_skills", "call_skill", "check_execution"]);
  const [{ name }] = await host.search("I want refunds");
  const pending = (await host.call("call_skill", { name, arguments: {} })).structuredContent;
  while (replies.length === 0) await sleep(10);
  replies[0](Response.json({ paid: true }));
  assert.deepEqual([name, (await collect(host, pending)).structuredContent], ["a_payBack", { paid: true }]);
});
