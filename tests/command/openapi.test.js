// `serve --openapi` and `mcp --openapi`, in front of services on loopback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { connect } from "skill-sharing";
import { bin, consumer, run, start } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const SECRET = "upstream-0123456789";
const env = { SKILL_SHARING_SECRET_PET_AUTH: `${SECRET}\n` };
const responses = { 200: { description: "OK", content: { "application/json": {} } } };
const ID = { name: "id", in: "path", required: true, schema: { type: "integer" } };

const documentFor = (url, paths) => ({
  openapi: "3.0.3",
  info: { title: "Pets", version: "1.0.0" },
  servers: [{ url }],
  security: [{ "pet-auth": [] }],
  components: {
    securitySchemes: { "pet-auth": { type: "http", scheme: "bearer" }, other: { type: "http", scheme: "basic" } },
  },
  paths: paths ?? {
    "/pets/{id}": {
      get: { operationId: "getPet", parameters: [ID], responses },
      delete: { operationId: "deletePet", tags: ["Admin"], parameters: [ID], responses },
    },
    "/broken\x1b": { get: { parameters: [{ $ref: "other.yaml#/a" }], responses } },
  },
});

/** It echoes each request, as APIs do in their paging links. */
const service = () => serve(({ url, headers }) => Response.json({ url, as: headers.get("authorization") }));
const file = (document) => (consumer.write("api.json", JSON.stringify(document)), "api.json");
const serving = (args, more) =>
  start(["serve", "--port", "0", "--id-prefix", "a", "--openapi", ...args], { env: { ...env, ...more } });

test("serve forwards the calls of those who have its key, and says what it made", async () => {
  const { origin, requests } = await service();
  const server = serving([file(documentFor(`${origin}/v1`))], { SKILL_SHARING_SECRET_PETAUTH: "typo" });
  const [url] = await server.says("stdout", /http:\S+(?=\n)/);
  const [, key] = await server.says(
    "stdout",
    /^Made 2 skills, and skipped 1 operation\.\n.*SKILL_SHARING_API_KEY=(\w{32,})/,
  );
  const call = (SKILL_SHARING_API_KEY) =>
    run(["invoke", url, "a.getPet", "-i", "id=7"], { env: { SKILL_SHARING_API_KEY } });
  for (const wrong of ["", key.slice(1), SECRET]) assert.equal((await call(wrong)).code, 1);
  assert.equal((await fetch(`${url}/skills/a.getPet/invoke`, { method: "POST" })).status, 401);
  assert.equal(requests.length, 0);

  const called = await call(key);
  assert.equal(called.json().url, `${origin}/v1/pets/7`);
  assert.deepEqual(
    [requests[0].headers.authorization, requests[0].headers["x-api-key"]],
    [`Bearer ${SECRET}`, undefined],
  );
  server.child.kill();
  const { stdout, stderr } = await server.ended;
  assert.match(stderr, /^skipped: GET \/broken\\u001b: .*bundle/im);
  assert.match(stderr, /SKILL_SHARING_SECRET_PET_AUTH \(set\), SKILL_SHARING_SECRET_OTHER \(not set\)/);
  assert.match(stderr, /warning: SKILL_SHARING_SECRET_PETAUTH is not used/);
  assert.doesNotMatch(stdout + stderr + called.stdout, new RegExp(SECRET));
});

test("--include picks by id, tag, path or method, and --base-url replaces the server", async () => {
  const { origin } = await service();
  const name = file(documentFor("/relative"));
  const picked = async (...patterns) => {
    const flags = [name, "--json", "--base-url", origin, ...patterns.flatMap((pattern) => ["--include", pattern])];
    const server = serving(flags, { SKILL_SHARING_SERVE_KEY: "mine" });
    const { url, ...summary } = JSON.parse((await server.says("stdout", /.*\n/))[0]);
    const { skills, invoke } = await connect(url, { credentials: { apiKey: "mine" } });
    assert.equal((await invoke(skills[0].id, { id: 1 })).output.url, `${origin}/pets/1`);
    assert.deepEqual(summary, { skills: skills.length, skipped: [] });
    server.child.kill();
    return skills.map(({ id }) => id).join();
  };
  assert.deepEqual(
    await Promise.all([picked("admin"), picked("GET /p*s/*"), picked("/pets/{id}"), picked("*tePet", "getPet")]),
    ["a.deletePet", "a.getPet", "a.getPet,a.deletePet", "a.getPet,a.deletePet"],
  );
});

test("a document at a URL may name only the origin that was typed", async () => {
  const other = await serve(() => Response.json(documentFor(other.origin)));
  const { origin, requests } = await serve(({ url }) => {
    if (url.endsWith("/moved")) return Response.redirect(`${other.origin}/api.json`, 302);
    return Response.json(documentFor(url.endsWith("/foreign") ? other.origin : "/v2"));
  });
  for (const path of ["foreign", "moved"]) {
    const server = serving([`${origin}/${path}`]);
    server.child.stdout.once("data", () => server.child.kill());
    const { code, stderr } = await server.ended;
    assert.equal(code, 2);
    assert.match(stderr, /the origin that the document came from.*--base-url/);
  }
  for (const args of [[`${origin}/own`], [`${origin}/foreign`, "--base-url", `${origin}/v2`]]) {
    const { url, key } = JSON.parse((await serving([...args, "--json"]).says("stdout", /.*\n/))[0]);
    await (await connect(url, { credentials: { token: key, apiKey: key } })).invoke("a.getPet", { id: 1 });
    assert.deepEqual([requests.at(-1).url, requests.at(-1).headers.authorization], ["/v2/pets/1", `Bearer ${SECRET}`]);
  }
  assert.deepEqual(
    other.requests.map(({ headers }) => headers.authorization),
    [undefined],
  );
});

test("a secret is sent over plain http to another machine only with --allow-http", async () => {
  // No skill is called, so nothing goes to this host.
  const name = file(documentFor("http://pets.example"));
  const outcome = async (...args) => {
    const server = serving(...args);
    server.child.stdout.once("data", () => server.child.kill());
    const { stdout, stderr } = await server.ended;
    return stdout || stderr;
  };
  assert.match(await outcome([name]), /http:\/\/pets\.example is plain http.*--allow-http/);
  assert.match(await outcome([name, "--allow-http"]), /^Made 2 skills/);
  assert.match(await outcome([name], { SKILL_SHARING_SECRET_PET_AUTH: "" }), /^Made 2 skills/);
});

test("a document that cannot be used is refused with its cause", async () => {
  const megabyte = new Uint8Array(2 ** 20).fill(32);
  const endless = await serve(() => new Response(new ReadableStream({ pull: (stream) => stream.enqueue(megabyte) })));
  consumer.write("list.yaml", "name: Not an API\n");
  for (const [args, expected, words] of [
    [["absent.yaml"], 2, /Cannot read absent\.yaml/],
    [["list.yaml"], 1, /OpenAPI/],
    [[file(documentFor("/")), "--base-url", "pets"], 2, /--base-url must be/],
    [[`${endless.origin}/api.json`], 1, /64 MiB/],
  ]) {
    const { code, stdout, stderr } = await serving(args).ended;
    assert.match(stderr, words);
    assert.deepEqual([code, stdout], [expected, ""]);
  }
});

test("mcp gives a host a thousand operations as tools, and reports on stderr", async (t) => {
  const { origin, requests } = await service();
  const { paths } = documentFor(origin);
  for (let index = 2; index < 1000; index++) paths[`/${index}`] = { get: { operationId: `get${index}`, responses } };
  const args = ["mcp", "--id-prefix", "a", "--openapi", file(documentFor(origin, paths))];
  const transport = new StdioClientTransport({ command: bin(), args, env, cwd: consumer.folder, stderr: "pipe" });
  const stderr = transport.stderr.setEncoding("utf8").toArray();
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(transport);
  t.after(() => client.close());

  assert.equal((await client.listTools()).tools.length, 1000);
  const { structuredContent } = await client.callTool({ name: "a_getPet", arguments: { id: 7 } });
  assert.deepEqual(
    [structuredContent.url, requests[0].headers.authorization],
    [`${origin}/pets/7`, `Bearer ${SECRET}`],
  );
  assert.equal((await client.callTool({ name: "a_getPet", arguments: { id: "../x" } })).isError, true);
  await client.close();
  assert.match((await stderr).join(""), /skipped: GET \/broken[^]*Made 1000 skills, and skipped 1 operation/);
});
