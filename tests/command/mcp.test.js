// `mcp`, through the official MCP client.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { SkillError, memoryStore } from "skill-sharing/provider";
import { descriptorAt } from "../behaviour/fixtures.js";
import { DEFERRED, RESTRICTED, authenticate, entry, providing, shout } from "../behaviour/server/fixtures.js";
import { bin, consumer, run, start } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const skills = [
  shout({ id: "a.shout" }),
  shout({ id: "a.slow", run: () => sleep(2500, { waited: true }) }),
  shout({ id: "a.fails", run: () => Promise.reject(new SkillError("EXECUTION_FAILED", "Out of ink")) }),
  shout({ id: "a.vault", ...RESTRICTED, access: "private", run: (_, { principal }) => [principal.id] }),
  shout({ id: "a.endless", ...DEFERRED }),
];
const hosting = () => serve(providing({}, { skills, authenticate, store: memoryStore() }).fetch);

async function connect(t, targets, env) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: bin(), args: ["mcp", ...targets], env, stderr: "ignore" }));
  t.after(() => client.close());
  return client;
}

test("an app that installs the package installs nothing else", () => {
  // The tests' own libraries are put beside it by hand, so they are not in the lock file.
  const { packages } = JSON.parse(readFileSync(consumer.file("package-lock.json"), "utf8"));
  assert.deepEqual(Object.keys(packages), ["", "node_modules/skill-sharing"]);
});

test("skills are listed and called, a slow and a failing one among them", async (t) => {
  const client = await connect(t, [(await hosting()).origin], { SKILL_SHARING_API_KEY: "ann" });
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["a_shout", "a_slow", "a_fails", "a_vault", "a_endless"],
  );
  const { title, description, inputSchema } = tools[0];
  assert.deepEqual([title, description, inputSchema.required], ["Shout", "Upper-cases text", ["text"]]);

  const beats = [];
  const call = (name, inputs = { text: "hi" }) =>
    client.callTool({ name, arguments: inputs }, { onprogress: (beat) => beats.push(beat) });
  const results = await Promise.all([
    call("a_slow"),
    call("a_shout"),
    call("a_vault"),
    call("a_fails"),
    call("a_shout", { txt: "hi" }),
  ]);
  const texts = results.map(({ content }) => content[0].text);
  assert.deepEqual(texts.slice(0, 3), ['{"waited":true}', "HI", '["ann"]']);
  assert.deepEqual([results[0].structuredContent, beats.length > 1], [{ waited: true }, true]);
  assert.deepEqual(
    results.map(({ isError }) => Boolean(isError)),
    [false, false, false, true, true],
  );
  assert.match(texts[3], /Out of ink/);
  assert.match(texts[4], /nothing ran[^]*"text" is required[^]*Did you mean "text"/);
  await assert.rejects(call("a_absent"), /no tool a_absent/);
});

test("with no secret, the model can tell its user which variable to set", async (t) => {
  const { origin } = await serve(providing(RESTRICTED, { authenticate }).fetch);
  const client = await connect(t, [origin]);
  const { content } = await client.callTool({ name: "com_example_shout-v1", arguments: { text: "hi" } });
  assert.match(content[0].text, /^[^{]*did not run[^{]*Set SKILL_SHARING_API_KEY[^{]*$/);
});

test("a call that the host cancels stops polling", async (t) => {
  const server = await hosting();
  const [client, controller] = [await connect(t, [server.origin]), new AbortController()];
  const call = client.callTool(
    { name: "a_endless", arguments: { text: "hi" } },
    { signal: controller.signal, onprogress: () => controller.abort() },
  );
  await assert.rejects(call);
  await sleep(300);
  const before = server.requests.length;
  await sleep(2500);
  assert.equal(server.requests.length, before);
});

test("several providers' tools have names of their own, which do not hang on who is up", async (t) => {
  let isUp = true;
  const flaky = await serve((request) =>
    isUp ? providing({}, { skills: skills.slice(0, 1) }).fetch(request) : new Response("", { status: 404 }),
  );
  const targets = [flaky.origin, (await hosting()).origin];
  const names = async () => (await (await connect(t, targets)).listTools()).tools.map(({ name }) => name);
  const all = await names();
  assert.equal(new Set(all).size, 5);
  isUp = false;
  assert.deepEqual(await names(), all.slice(1));
  const { code, stdout } = await run(["mcp", flaky.origin]);
  assert.deepEqual([code, stdout], [1, ""]);
});

/** A provider that is not ours. Each skill is a descriptor's changes, and `answer`, which answers its calls. */
async function hostingBare(bare) {
  const server = await serve(async (request) => {
    const [, folder, id] = new URL(request.url).pathname.split("/");
    if (folder === "call") return bare[id].answer(request);
    if (folder === "skills") {
      const { answer: _answer, stalls, ...changes } = bare[id];
      await stalls;
      const descriptor = descriptorAt(origin, {
        id,
        inputs: [],
        output: { content_type: "application/json" },
        ...changes,
      });
      return Response.json({
        ...descriptor,
        endpoint: { url: `${changes.at ?? origin}/call/${id}`, method: "POST" },
        at: undefined,
      });
    }
    const listed = Object.keys(bare).map((name) => entry(origin, name));
    return Response.json({ protocol: { version: "1.0.0" }, provider: { name: "A" }, skills: listed });
  });
  const { origin } = server;
  return server;
}

const giving = (body, type = "application/json", declared = type) => ({
  output: { content_type: declared },
  answer: () => new Response(body, { headers: { "content-type": type } }),
});

async function callerOf(t, bare) {
  const client = await connect(t, [(await hostingBare(bare)).origin]);
  return (name, inputs = {}) => client.callTool({ name, arguments: inputs });
}

test("a large output is sent in the fullest form that fits, and the connection survives", async (t) => {
  const [plain, quoted] = [{ text: "x".repeat(5_400_000) }, { text: '"'.repeat(3_000_000) }];
  const call = await callerOf(t, {
    plain: giving(JSON.stringify(plain)),
    quoted: giving(JSON.stringify(quoted)),
    list: giving(JSON.stringify([quoted])),
    file: giving(new Uint8Array(8_000_000), "application/pdf"),
    small: giving("[1]"),
  });
  const once = await call("plain");
  assert.ok(once.content[0].text === JSON.stringify(plain) && !once.structuredContent && !once.isError);
  assert.ok((await call("quoted")).structuredContent.text === quoted.text);
  for (const [name, words] of [
    ["list", /completed, but its output of 6\.0 MB does not fit[^]*It begins:\n\[\{"text"/],
    ["file", /completed, but its output of 8\.0 MB does not fit/],
  ]) {
    const { isError, content } = await call(name);
    assert.equal(isError, true);
    assert.match(content[0].text, words);
  }
  assert.equal((await call("small")).content[0].text, "[1]");
});

test("a list of tools that is too large for one message comes in pages", async (t) => {
  const inputs = [{ name: "a", type: "string", description: "x".repeat(1_000_000), required: false }];
  const names = Array.from({ length: 11 }, (_, index) => `wordy${index}`);
  const { origin } = await hostingBare(Object.fromEntries(names.map((name) => [name, { inputs }])));
  const client = await connect(t, [origin]);
  // Waiting for the last tool keeps a slow machine from listing only some.
  while ((await client.listTools()).tools.length < names.length) await sleep(200, undefined, { signal: t.signal });
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    names,
  );
});

test("an image or a sound is given as such, and any other file with its type", async (t) => {
  const [png, jpeg, other] = ["89504e470d0a1a0a", "ffd8ffe0", "00010203"].map((hex) => Buffer.from(hex, "hex"));
  const call = await callerOf(t, {
    png: giving(png, "image/png"),
    mislabelled: giving(jpeg, "image/jpeg", "image/png"),
    sound: giving(other, "audio/wav"),
    pdf: giving(other, "application/pdf", "Application/PDF; version=2"),
    tiff: giving(other, "image/tiff"),
  });
  const resource = (name, mimeType) => ({
    type: "resource",
    resource: { uri: `skill-sharing:${name}`, mimeType, blob: other.toString("base64") },
  });
  for (const [name, expected] of Object.entries({
    png: { type: "image", mimeType: "image/png", data: png.toString("base64") },
    mislabelled: { type: "image", mimeType: "image/jpeg", data: jpeg.toString("base64") },
    sound: { type: "audio", mimeType: "audio/wav", data: other.toString("base64") },
    pdf: resource("pdf", "application/pdf"),
    tiff: resource("tiff", "image/tiff"),
  })) {
    assert.deepEqual((await call(name)).content, [expected]);
  }
});

test("a long integer keeps its digits in an output, and is refused as an argument", async (t) => {
  const received = [];
  const exact = '{"id":1234567890123456789}';
  const call = await callerOf(t, {
    exact: giving(exact),
    takes: {
      inputs: [{ name: "filter[ids]", type: "array", description: "", required: true }],
      answer: async (request) => Response.json(received.push((await request.json()).inputs)),
    },
  });
  const { isError, content } = await call("takes", { filter_ids: [{ id: 2 ** 53 }] });
  assert.equal(isError, true);
  assert.match(content[0].text, /nothing ran[^]*"filter_ids"[^]*as a string/);
  await call("takes", { filter_ids: [Number.MAX_SAFE_INTEGER, 0.5] });
  assert.deepEqual(received, [{ "filter[ids]": [Number.MAX_SAFE_INTEGER, 0.5] }]);

  const result = await call("exact");
  assert.deepEqual([result.content, result.structuredContent], [[{ type: "text", text: exact }], undefined]);
});

test("a large argument of few digits is taken where the schema says number, and nowhere else", async (t) => {
  const input = (name, type, schema) => ({ name, type, description: "", required: false, schema });
  const sample = {
    properties: { mass: { $ref: "#/$defs/amount" }, id: { type: "integer" } },
    $defs: { amount: { anyOf: [{ type: "number" }, { type: "null" }] } },
  };
  const call = await callerOf(t, {
    takes: {
      inputs: [
        input("amount", "number"),
        input("id", "integer"),
        input("pair", "array", { prefixItems: [{ type: "integer" }], items: { type: "number" } }),
        input("sample", "object", sample),
        input("totals", "object", { additionalProperties: { type: "number" } }),
      ],
      answer: async (request) => Response.json((await request.json()).inputs),
    },
  });
  for (const inputs of [
    { amount: 6.022e23 },
    { amount: -1.23456789012345e18 },
    { pair: [1, 1e18] },
    { sample: { mass: 5.972e24 } },
    { totals: { constructor: 1e18 } },
  ]) {
    assert.deepEqual((await call("takes", inputs)).structuredContent, inputs);
  }
  for (const inputs of [
    { amount: 1.234567890123456e18 },
    { id: 1e18 },
    { pair: [1e18] },
    { sample: { id: 1e18 } },
    { sample: { other: 1e18 } },
  ]) {
    assert.match((await call("takes", inputs)).content[0].text, /too large for MCP/, JSON.stringify(inputs));
  }
});

test("a target or a descriptor that stalls holds up no other tool, and is announced when it answers", async (t) => {
  let release;
  const stalls = new Promise((resolve) => (release = resolve));
  const silent = await serve(() => new Promise(() => {}));
  const slow = await hostingBare({ late: { ...giving("1"), stalls }, early: giving("2") });
  // With this timeout nothing ends by itself, so whatever waited for the silent target would fail the test.
  const client = await connect(t, [silent.origin, slow.origin, "--timeout", "600"]);
  const stems = async () => (await client.listTools()).tools.map(({ name }) => name.split("__")[0]);
  const announced = new Promise((resolve) =>
    client.setNotificationHandler("notifications/tools/list_changed", resolve),
  );
  assert.deepEqual(await stems(), ["early"]);
  release();
  await announced;
  assert.deepEqual(await stems(), ["late", "early"]);
});

test("the command ends when its host leaves, even while a target stalls", async () => {
  const silent = await serve(() => new Promise(() => {}));
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1.0.0" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  assert.equal((await start(["mcp", silent.origin, "--timeout", "600"], { input }).ended).code, 0);
});

test("each target can have a secret of its own, and one that is shared brings a warning", async (t) => {
  const keyed = { ...RESTRICTED, answer: ({ headers }) => Response.json(headers.get("x-api-key")) };
  const first = await hostingBare({ first: keyed, borrowed: keyed });
  const second = await hostingBare({ second: keyed, borrowed: { ...keyed, at: first.origin } });
  const targets = [first.origin, second.origin];
  const [firstOwn, secondOwn] = targets.map((origin) => `SKILL_SHARING_API_KEY_127_0_0_1_${new URL(origin).port}`);

  const shared = { SKILL_SHARING_API_KEY: "shared-key" };
  const { stderr } = await run(["mcp", ...targets], { env: shared });
  assert.match(stderr, new RegExp(`^warning: .*SKILL_SHARING_API_KEY goes to each.*${firstOwn}, ${secondOwn}$`, "m"));
  assert.doesNotMatch(stderr, /shared-key/);
  const env = { ...shared, [firstOwn]: "first-key" };
  assert.doesNotMatch((await run(["mcp", ...targets], { env })).stderr, /warning/);

  const client = await connect(t, targets, env);
  const results = await Promise.all((await client.listTools()).tools.map(({ name }) => client.callTool({ name })));
  assert.deepEqual(
    results.map(({ isError, content }) => (isError ? "refused" : content[0].text)),
    ["first-key", "first-key", "shared-key", "refused"],
  );
});
