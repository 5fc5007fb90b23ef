// `skill-sharing mcp`, through the official MCP client.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertHas } from "./support/assertions.js";
import { injecting } from "./support/command.js";
import {
  INDEX_PATH,
  INPUTS,
  NEEDS_KEY,
  ORIGIN,
  completed,
  descriptor,
  endpoint,
  entry,
  inSignedEdition,
  index,
  needsOAuth,
} from "./support/documents.js";
import { connect } from "./support/mcp.js";
import { network } from "./support/network.js";

const OTHER = "https://b.example";
/** The skills share one endpoint, which answers for whichever was called. */
const answering =
  (output) =>
  ({ body }) => ({ ...completed(output), skill_id: JSON.parse(body).skill_id });
const SHOUTED = { content: [{ type: "text", text: "HI" }] };

/** Returns the routes of a provider. `skills` has the members of each descriptor, under the skill's name. */
function providerOf(skills, origin = ORIGIN) {
  const routes = { [`${origin}/call`]: answering("HI") };
  const entries = Object.entries(skills).map(([name, members]) => {
    const id = `example.${name.toLowerCase()}`;
    const url = `${origin}/${id}.json`;
    routes[url] = { ...descriptor({ id, name }, origin), ...members };
    return entry({ id, name, descriptor_url: url, access: routes[url].access });
  });
  return { ...routes, [origin + INDEX_PATH]: index(entries, origin) };
}

test("a domain's skills are listed and called as tools", async (t) => {
  const routes = providerOf({ Shout: {} });
  const { toolTitled, callTool } = await connect(t, "a.example", await injecting(network(routes).fetch));
  assertHas(await toolTitled("Shout"), {
    name: "example_shout",
    description: "Upper-cases a text",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  });
  assertHas(await callTool("Shout", INPUTS), SHOUTED);
  assertHas(await callTool("Shout", {}), { isError: true, content: [{ type: "text", text: /text/ }] });

  routes[`${ORIGIN}/call`] = answering({ a: 1 });
  const { content, structuredContent } = await callTool("Shout", INPUTS);
  assert.deepEqual([JSON.parse(content[0].text), structuredContent], [{ a: 1 }, { a: 1 }]);
});

test("several targets are served, even if one cannot be read", async (t) => {
  const { fetch } = network({ ...providerOf({ First: {} }), ...providerOf({ Second: {} }, OTHER) });
  const { callTool } = await connect(t, "a.example absent.example b.example", await injecting(fetch));
  for (const title of ["First", "Second"]) assertHas(await callTool(title, INPUTS), SHOUTED);
});

test("--registry, --origin, --caller and the secrets apply to calls", async (t) => {
  const routes = providerOf({ Keyed: NEEDS_KEY, Bearer: needsOAuth() });
  const { fetch, sentTo } = network({ ...routes, "https://r.example/skills": routes[ORIGIN + INDEX_PATH].skills });
  const secrets = { SKILL_SHARING_API_KEY: "alice-key", SKILL_SHARING_TOKEN: "alice-token" };
  const line = `--registry https://r.example --origin ${ORIGIN} --caller ifay_alice`;
  const { callTool } = await connect(t, line, { ...(await injecting(fetch)), ...secrets });
  for (const title of ["Keyed", "Bearer"]) assertHas(await callTool(title, INPUTS), SHOUTED);
  assertHas(sentTo("/call"), [
    { headers: { "x-api-key": "alice-key" }, body: /"ifay_alice"/ },
    { headers: { authorization: "Bearer alice-token" } },
  ]);
});

test("--allow-http and --allow-local let a skill have such an endpoint", async (t) => {
  const origins = { Plain: "http://b.example", Local: "http://localhost:8787" };
  const { fetch } = network({
    ...providerOf({
      Plain: { endpoint: endpoint({}, origins.Plain) },
      Local: { endpoint: endpoint({}, origins.Local) },
    }),
    [`${origins.Plain}/call`]: answering("HI"),
    [`${origins.Local}/call`]: answering("HI"),
  });
  const { callTool } = await connect(t, "a.example --allow-http --allow-local", await injecting(fetch));
  for (const title of Object.keys(origins)) assertHas(await callTool(title, INPUTS), SHOUTED);
});

test("--signed leaves out edition 1.0.0, and --allow-unverified lets a missing proof in", async (t) => {
  const { protocol, provider } = inSignedEdition(descriptor());
  const { fetch } = network(providerOf({ Unsigned: {}, Unproven: { protocol, provider } }));
  const { client, callTool } = await connect(t, "a.example --signed --allow-unverified", await injecting(fetch));
  assertHas(await callTool("Unproven", INPUTS), SHOUTED);
  assert.ok((await client.listTools()).tools.every(({ title }) => title !== "Unsigned"));
});

test("--timeout replaces the skill's own timeout", async (t) => {
  const { fetch } = network({
    ...providerOf({ Slow: { endpoint: endpoint({ timeout_ms: 1 }) } }),
    [`${ORIGIN}/call`]: (request) => sleep(1000, answering("HI")(request)),
  });
  const { callTool } = await connect(t, "a.example --timeout 600", await injecting(fetch));
  assertHas(await callTool("Slow", INPUTS), SHOUTED);
});
