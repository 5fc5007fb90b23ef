// `mcp`, through the official MCP client.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { SkillError, memoryStore } from "skill-sharing/provider";
import { DEFERRED, RESTRICTED, authenticate, providing, shout } from "../behaviour/server/fixtures.js";
import { bin, consumer, run } from "../harness/command.js";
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
  const fixtures = ["@hono", "chai", "hono"];
  const installed = readdirSync(consumer.file("node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, [...fixtures, "skill-sharing"]);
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
