// The flags and variables that the subcommands with requests share. command-mcp.test.js covers them for mcp.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHas, assertLists } from "./support/assertions.js";
import { command, injecting } from "./support/command.js";
import {
  INDEX_PATH,
  NEEDS_KEY,
  ORIGIN,
  completed,
  descriptor,
  endpoint,
  entry,
  index,
  needsOAuth,
  readSample,
} from "./support/documents.js";
import { write } from "./support/installed.js";
import { network, redirectTo, slowly } from "./support/network.js";

const OTHER = "https://b.example";
const LOCAL = "http://localhost:8787";
const KEY = { SKILL_SHARING_API_KEY: "alice-key" };
const TOKEN = { SKILL_SHARING_TOKEN: "alice-token" };
const executions = readSample("executions.json");

const routesAt = (origin) => ({
  [origin + INDEX_PATH]: index(),
  [`${origin}/status/e1`]: completed(),
  "/shout.json": descriptor(),
  "/call": completed(),
});

/** For each subcommand, a line whose first request goes to `origin`. */
const LINES = {
  validate: (origin) => `validate ${origin}${INDEX_PATH}`,
  discover: (origin) => `discover ${origin}`,
  invoke: (origin) => `invoke ${origin} --input text=hi`,
  wait: (origin) => `wait ${write("job.json", JSON.stringify(executions.running).replaceAll(ORIGIN, origin))}`,
  check: (origin) => `check ${origin} --no-cors`,
};

for (const [name, lineFor] of Object.entries(LINES)) {
  // To `validate`, a URL that cannot be fetched is a file that cannot be read.
  const failure = name === "validate" ? 2 : 1;

  test(`${name} --allow-http permits plain http`, async () => {
    const { fetch, requests } = network(routesAt("http://a.example"));
    const env = await injecting(fetch);
    assertHas(await command(lineFor("http://a.example"), { env }), { code: failure });
    assert.deepEqual(requests, []);
    assertHas(await command(`${lineFor("http://a.example")} --allow-http`, { env }), { code: 0 });
  });

  test(`${name} --allow-local lets a public server redirect to a local address`, async () => {
    const moved = { [INDEX_PATH]: redirectTo(LOCAL + INDEX_PATH), "/status/e1": redirectTo(`${LOCAL}/status/e1`) };
    const env = await injecting(network({ ...routesAt(LOCAL), ...moved }).fetch);
    assertHas(await command(lineFor(ORIGIN), { env }), { code: failure });
    assertHas(await command(`${lineFor(ORIGIN)} --allow-local`, { env }), { code: 0 });
  });

  test(`${name} --timeout limits the wait`, async () => {
    const env = await injecting(slowly(network(routesAt(ORIGIN)).fetch));
    assertHas(await command(`${lineFor(ORIGIN)} --timeout 0.05`, { env }), { code: failure });
  });
}

test("validate, discover and check send the secret to the origin that was typed", async () => {
  for (const [name, variables, headers] of [
    ["validate", KEY, { "x-api-key": "alice-key" }],
    ["discover", TOKEN, { authorization: "Bearer alice-token" }],
    ["check", KEY, { "x-api-key": "alice-key" }],
  ]) {
    const isKnown = (request) => Object.entries(headers).every(([header, value]) => request.headers[header] === value);
    const guarded = (request) => (isKnown(request) ? index() : new Response(null, { status: 401 }));
    const { fetch, requests } = network({ ...routesAt(ORIGIN), [INDEX_PATH]: name === "check" ? index() : guarded });
    const env = { ...(await injecting(fetch)), ...variables };
    assertHas(await command(`${LINES[name](ORIGIN)} --origin ${OTHER}`, { env }), { code: 0 });
    assertLists(requests, { headers });
  }
});

test("invoke sends a secret to another origin only with --origin, which may be repeated", async () => {
  for (const [members, variables, headers] of [
    [NEEDS_KEY, KEY, { "x-api-key": "alice-key" }],
    [needsOAuth(), TOKEN, { authorization: "Bearer alice-token" }],
  ]) {
    const { fetch, sentTo } = network({
      [INDEX_PATH]: index(),
      "/shout.json": descriptor({ ...members, endpoint: endpoint({}, OTHER) }),
      [`${OTHER}/call`]: completed(),
    });
    const env = { ...(await injecting(fetch)), ...variables };
    assertHas(await command(LINES.invoke(ORIGIN), { env }), { code: 1 });
    assertHas(await command(`${LINES.invoke(ORIGIN)} --origin ${OTHER} --origin c.example`, { env }), { code: 0 });
    assertHas(sentTo(`${OTHER}/call`), [{ headers }]);
  }
});

test("wait sends a secret to another origin only with --origin", async () => {
  const { fetch, requests } = network({ [`${OTHER}/status/e1`]: completed() });
  const env = { ...(await injecting(fetch)), ...KEY };
  const file = write("elsewhere.json", { ...executions.fromCommandLine, status_url: `${OTHER}/status/e1` });
  await command(`wait ${file}`, { env });
  await command(`wait ${file} --origin ${OTHER}`, { env });
  assertHas(requests, [{ headers: { "x-api-key": undefined } }, { headers: { "x-api-key": "alice-key" } }]);
});

test("check reads a private descriptor on another origin only with --origin", async () => {
  const isKnown = ({ headers }) => headers["x-api-key"] === "alice-key";
  const secret = descriptor({ ...NEEDS_KEY, access: "private" }, OTHER);
  const { fetch } = network({
    [INDEX_PATH]: (request) => index(isKnown(request) ? [entry({ access: "private" }, OTHER)] : []),
    [`${OTHER}/shout.json`]: (request) => (isKnown(request) ? secret : new Response(null, { status: 404 })),
  });
  const env = { ...(await injecting(fetch)), ...KEY };
  assertHas(await command(`${LINES.check(ORIGIN)} --json`, { env }), { json: { descriptors: 0 } });
  assertHas(await command(`${LINES.check(ORIGIN)} --json --origin ${OTHER}`, { env }), { json: { descriptors: 1 } });
});
