// `fromMcp`, with a client of each version of the official SDK, against a scripted server.
import assert from "node:assert/strict";
import path from "node:path";
import { after, describe, test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { root } from "../../scripts/commands.js";
import { createConsumer } from "../harness/consumer.js";

const consumer = await createConsumer();
after(() => consumer.remove());
consumer.write("from-mcp.js", 'export * from "skill-sharing/mcp";');
const { fromMcp } = await consumer.load("from-mcp.js");
const { connect } = await consumer.load();
const { createProvider, generateSigningKey, memoryStore } = await consumer.load("provider.js");

const PUBLIC = { access: "public", idPrefix: "a" };
const tool = (name, changes) => ({ name, inputSchema: { type: "object" }, ...changes });
const taking = (properties, more) => ({ inputSchema: { type: "object", properties, ...more } });
const text = (words) => ({ type: "text", text: words });
const idsOf = ({ skills }) => skills.map(({ id }) => id);

/** `list` and `call` are given a request's params. A call for which `call` returns nothing is not answered. */
async function connected(Client, list, call) {
  const serverInfo = { name: "@Acme/Files Server", title: "Files", version: "2.1.0" };
  const results = {
    initialize: () => ({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo }),
    "tools/list": typeof list === "function" ? list : () => ({ tools: list }),
    "tools/call": call,
  };
  const transport = {
    heard: [],
    async start() {},
    close: async () => transport.onclose(),
    say: (message) => transport.onmessage({ jsonrpc: "2.0", ...message }),
    async send({ id, method, params }) {
      transport.heard.push({ id, method, params });
      const result = results[method]?.(params);
      if (result) queueMicrotask(() => transport.say({ id, ...(result.error ? result : { result }) }));
    },
    async hears(method) {
      for (let turn = 0; turn < 1000; turn++, await nextTurn()) {
        const message = transport.heard.find((one) => one.method === method);
        if (message) return message;
      }
      throw new Error(`The server never got ${method}.`);
    },
  };
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(transport);
  return { client, transport };
}

async function published({ provider, skills }, options) {
  const errors = [];
  const handler = createProvider({ provider, skills, onError: (error) => errors.push(error), ...options });
  return { errors, handler, ...(await connect("a.example", { fetch: (request) => handler.fetch(request) })) };
}

for (const [major, Client] of Object.entries({ 1: Client1, 2: Client2 })) {
  describe(`with version ${major} of the SDK`, () => {
    test("tools of every page become skills, which take the options", async () => {
      const count = { type: "integer", description: "How many", default: 1 };
      const read = tool("read_file", {
        title: "Read",
        ...taking({ count, path: { type: "string" } }, { required: ["path"] }),
      });
      const pages = {
        undefined: { tools: [read], nextCursor: "b" },
        b: { tools: [], nextCursor: "c" },
        c: {
          tools: [tool("erase"), tool("list", { description: "Lists", outputSchema: { type: "object" } })],
          nextCursor: null,
        },
      };
      const { client } = await connected(Client, ({ cursor }) => pages[cursor]);
      const guard = { access: "private", auth: { type: "api_key" }, scopes: ["files"] };
      const imported = await fromMcp(client, { ...guard, timeoutMs: 5000, include: ({ name }) => name !== "erase" });
      assert.deepEqual(idsOf(imported), ["acme.files-server.read_file", "acme.files-server.list"]);
      assert.deepEqual([imported.provider, imported.skipped], [{ name: "Files" }, []]);
      const [{ name, version, access, auth, scopes, timeout_ms, inputs }, list] = imported.skills;
      assert.deepEqual([name, version, { access, auth, scopes }, timeout_ms], ["Read", "2.1.0", guard, 5000]);
      assert.deepEqual(
        inputs.map((input) => [input.name, input.type, input.description, input.required, input.default]),
        [
          ["count", "integer", "How many", false, undefined],
          ["path", "string", "", true, undefined],
        ],
      );
      assert.deepEqual([list.description, list.output.schema], ["Lists", { type: "object" }]);
    });

    test("a list that never ends is refused", async () => {
      for (const [list, words] of [
        [() => ({ tools: [], nextCursor: "same" }), /repeats a cursor/],
        [({ cursor = 0 }) => ({ tools: [], nextCursor: `${Number(cursor) + 1}` }), /within 1000 pages/],
        [() => ({ tools: Array(10_001).fill(tool("a")) }), /over 10000 tools/],
        [() => ({}), /no array of tools/],
      ]) {
        await assert.rejects(fromMcp((await connected(Client, list)).client, PUBLIC), words);
      }
    });

    test("a bad tool costs only itself, and ids are unique, stable and fit to be signed", async () => {
      let deep = { type: "string" };
      for (let depth = 0; depth < 20_000; depth++) deep = { items: deep };
      const bad = [
        null,
        tool("no-schema", { inputSchema: undefined }),
        tool("array", { inputSchema: { type: "array" } }),
        tool("malformed", taking({ a: { minimum: "one" } })),
        tool("remote", taking({ a: { $ref: "https://b.example/a.json" } })),
        tool("deep", taking({ deep })),
        tool(
          "huge",
          taking(
            { a: { $ref: "#/$defs/a" }, b: { $ref: "#/$defs/a" } },
            { $defs: { a: { const: "a".repeat(600_000) } } },
          ),
        ),
        tool("task", { execution: { taskSupport: "required" } }),
        tool("a-b"),
      ];
      const odd = [
        tool("a-b", { description: 7, title: "" }),
        tool("a b", { outputSchema: { type: "object", properties: { a: { $ref: "#/absent" } } } }),
        tool("a/b", { description: "\ud800", ...taking({ a: { const: "\udc00\\ud800" } }) }),
        tool("é\ud800".repeat(300), { description: "😀".repeat(600_000) }),
      ];
      const imported = await fromMcp((await connected(Client, [...odd, ...bad])).client, PUBLIC);
      assert.deepEqual(
        imported.skipped.map(({ name }) => name),
        bad.map((one) => one?.name ?? ""),
      );
      for (const { reason } of imported.skipped) assert.match(reason, /^[A-Z].{10,300}$/);
      const ids = idsOf(imported);
      assert.equal(new Set(ids).size, odd.length);
      for (const id of ids) assert.match(id, /^a\.[\w.-]{1,128}$/);
      assert.deepEqual(idsOf(await fromMcp((await connected(Client, [odd[2]])).client, PUBLIC)), [ids[2]]);

      const signing = await generateSigningKey("org_a#1");
      const { skills, errors } = await published(imported, {
        signing,
        provider: { name: "A", url: "https://a.example" },
      });
      assert.deepEqual([skills.length, errors], [odd.length, []]);
    });

    test("the output is the structured content, else the text, else the blocks", async () => {
      const image = { type: "image", data: "AAAA", mimeType: "image/png" };
      const outputSchema = { type: "object", properties: { n: { type: "number" } } };
      const tools = [tool("give it", { ...taking({ result: { type: "object" } }), outputSchema })];
      const { client, transport } = await connected(Client, tools, (params) => params.arguments.result);
      const { skills, invoke, errors } = await published(await fromMcp(client, PUBLIC));
      const give = (result) => invoke(skills[0].id, { result });
      for (const [result, output] of [
        [{ content: [text("1")], structuredContent: { n: 1 } }, { n: 1 }],
        [{ content: [], structuredContent: { n: "Not as promised" } }, { n: "Not as promised" }],
        [{ content: [text("{}"), text("b")] }, "{}\nb"],
        [{ content: [text("a"), image] }, [text("a"), image]],
        [{ content: [] }, []],
      ]) {
        assert.deepEqual((await give(result)).output, output);
      }
      assert.equal((await transport.hears("tools/call")).params.name, "give it");
      await assert.rejects(give({ isError: true, content: [text("Out of ink")] }), {
        code: "EXECUTION_FAILED",
        message: /Out of ink/,
      });
      await assert.rejects(give({ error: { code: -32602, message: "No such path" } }), /No such path/);
      assert.deepEqual(errors, []);
      await assert.rejects(
        give({ error: { code: -32603, message: "db.internal" } }),
        ({ message }) => !/internal/.test(message),
      );
      assert.match(errors[0].message, /db\.internal/);
    });

    test("progress and cancellation pass through", async () => {
      const { client, transport } = await connected(Client, [tool("slow")]);
      const { submit, waitFor, cancel, errors } = await published(await fromMcp(client, PUBLIC), {
        store: memoryStore(),
      });
      const execution = await submit("a.slow");
      const { id, params } = await transport.hears("tools/call");
      transport.say({
        method: "notifications/progress",
        params: { ...params["_meta"], progress: 1, total: 4, message: "One" },
      });
      const reports = [];
      const onEvent = (event) => event.type === "progress" && reports.push(event) && cancel(execution);
      await assert.rejects(waitFor(execution, { onEvent, timeoutMs: 5000 }), { reason: "cancelled" });
      assert.deepEqual(reports, [{ type: "progress", done: 1, total: 4, message: "One" }]);
      assert.deepEqual([(await transport.hears("notifications/cancelled")).params.requestId, errors], [id, []]);
    });

    test("a silent tool outlasts the SDK's minute, and is cancelled at its own timeout", async (t) => {
      const { client, transport } = await connected(Client, [tool("slow")]);
      const imported = await fromMcp(client, PUBLIC);
      t.mock.timers.enable({ apis: ["setTimeout"] });
      const output = imported.skills[0].run({}, { signal: new AbortController().signal });
      const { id } = await transport.hears("tools/call");
      t.mock.timers.tick(imported.skills[0].timeout_ms - 1);
      transport.say({ id, result: { content: [text("Late")] } });
      assert.deepEqual([await output, imported.skills[0].timeout_ms], ["Late", 600_000]);
      t.mock.timers.reset();

      const { invoke } = await published(await fromMcp(client, { ...PUBLIC, timeoutMs: 50 }));
      await assert.rejects(invoke("a.slow"), { code: "INVOCATION_TIMEOUT" });
      await transport.hears("notifications/cancelled");
    });

    test("a closed connection fails the call in flight, and later ones", async () => {
      const { client, transport } = await connected(Client, [tool("slow")], () => void transport.close());
      const { invoke } = await published(await fromMcp(client, PUBLIC));
      await assert.rejects(invoke("a.slow"), /has closed.*It may have run/);
      await assert.rejects(invoke("a.slow"), /has closed.*did not run/);
      await assert.rejects(fromMcp(client, PUBLIC), { name: "TypeError", message: /not connected/ });
    });
  });
}

test("a misused option is a TypeError that says how to fix it", async () => {
  const { client } = await connected(Client2, [tool("a")]);
  await assert.rejects(fromMcp({}, PUBLIC), { name: "TypeError", message: /a Client of the MCP SDK/ });
  for (const [options, message] of [
    [undefined, /access is required/],
    [{ auth: { type: "api_key" } }, /access is required/],
    [{ access: "open" }, /"public" or/],
    [{ access: "restricted" }, /needs auth/],
    [{ access: "restricted", auth: { type: "key" } }, /api_key/],
    [{ access: "public", scopes: ["a"] }, /has scopes, but is public/],
    [{ ...PUBLIC, idPrefix: "a b" }, /com\.example/],
    [{ ...PUBLIC, timeout: 1 }, /no member "timeout"/],
  ]) {
    await assert.rejects(fromMcp(client, options), { name: "TypeError", message });
  }
});

test("the types take a client of either version", async () => {
  consumer.link("@modelcontextprotocol/client", "@modelcontextprotocol/sdk");
  consumer.write(
    "clients.ts",
    `import { Client as Client2 } from "@modelcontextprotocol/client";
    import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
    import { fromMcp } from "skill-sharing/mcp";
    import { createProvider } from "skill-sharing/provider";
    const about = { name: "a", version: "1" };
    await fromMcp(new Client1(about), { access: "public", include: (tool) => tool.annotations?.readOnlyHint });
    const { provider, skills } = await fromMcp(new Client2(about), { access: "private", auth: { type: "api_key" } });
    createProvider({ provider, skills, authenticate: () => ({ id: "ann", plan: "pro" }) });
    // @ts-expect-error
    await fromMcp(new Client2(about), {});`,
  );
  const flags = ["--noEmit", "--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "--module", "nodenext"];
  const compiled = consumer.run(path.join(root, "node_modules/.bin/tsc"), ...flags, "clients.ts");
  assert.equal(await compiled.catch((error) => error.stdout), "");
});
