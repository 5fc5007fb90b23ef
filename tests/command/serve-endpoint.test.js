// The MCP endpoint of `skill-sharing serve`.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/commands.js";
import { consumer, start } from "../harness/command.js";
import { MODERN, V1, connectHost } from "../harness/mcp-hosts.js";
import { serve } from "../harness/serve.js";

const EVERYTHING = path.join(root, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

async function serving(...args) {
  const { says } = start(["serve", ...args, "--port", "0", "--json"], { env: { GREETING: "Hello" } });
  const printed = JSON.parse((await says("stdout", /.*\n/))[0]);
  return { ...printed, mcp: `${printed.url}/mcp` };
}

test("a provider's skills are at /mcp too, and the address is printed", async (t) => {
  consumer.write(
    "greeter.js",
    `import { createProvider, defineSkill } from "skill-sharing/provider";
    export default createProvider((env) => ({
      provider: { name: "A" },
      skills: [defineSkill({ id: "a.greet", description: "Greets", run: () => env.GREETING })],
    }));`,
  );
  const { says } = start(["serve", "greeter.js", "--port", "0"], { env: { GREETING: "Hello" } });
  const [, url] = await says("stderr", /MCP hosts can connect to (\S+)\n/);
  assert.equal((await (await connectHost(t, V1, url)).call("a_greet")).content[0].text, "Hello");
  await says("stderr", /POST \/mcp 200/);
});

test("any other module gets /mcp itself", async () => {
  consumer.write("own.js", 'export default { fetch: () => new Response("Mine") };');
  consumer.write(
    "list.js",
    'import { createRegistry } from "skill-sharing/registry"; export default createRegistry();',
  );
  assert.equal(await (await fetch((await serving("own.js")).mcp, { method: "POST" })).text(), "Mine");
  assert.equal((await fetch((await serving("list.js")).mcp, { method: "POST" })).status, 404);
});

test("with --openapi or --mcp, /mcp needs the key", async (t) => {
  const api = await serve(() => Response.json({ name: "Rex" }));
  const paths = { "/pet": { get: { operationId: "getPet", responses: { 200: { description: "A pet" } } } } };
  consumer.write("pets.json", JSON.stringify({ openapi: "3.1.0", info: { title: "Pets", version: "1" }, paths }));
  for (const [args, name, inputs, expected] of [
    [["--openapi", "pets.json", "--base-url", api.origin], "a_getPet", {}, '{"name":"Rex"}'],
    [["--mcp", `node "${EVERYTHING}" stdio`], "a_echo", { message: "hi" }, "Echo: hi"],
  ]) {
    const { mcp, key } = await serving(...args, "--id-prefix", "a");
    for (const headers of [{}, { "x-api-key": `${key}0` }]) {
      await assert.rejects(connectHost(t, V1, mcp, headers), { code: 401 });
    }
    for (const [kind, headers] of [
      [V1, { "x-api-key": key }],
      [MODERN, { authorization: `Bearer ${key}` }],
    ]) {
      assert.equal((await (await connectHost(t, kind, mcp, headers)).call(name, inputs)).content[0].text, expected);
    }
  }
  assert.equal(api.requests.length, 2);
});
