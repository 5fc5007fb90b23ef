// `serve --mcp`, on a published server and on small ones of our own.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { connect } from "skill-sharing";
import { root } from "../../scripts/commands.js";
import { consumer, run, start } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const EVERYTHING = path.join(root, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const KEY = "serve-key-0123456789";

/** It has a helper that shares its pipes and outlives it, and it ignores the end of its input and SIGTERM. */
const STUBBORN = `import { spawn } from "node:child_process";
  import { createInterface } from "node:readline";
  const helper = spawn("sleep", ["60"], { stdio: "inherit" });
  process.on("SIGTERM", () => {});
  console.error("pids", process.pid, helper.pid, "\\x1b[2J");
  const results = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "own", version: "1" } },
    "tools/list": { tools: ["show", "hang"].map((name) => ({ name, inputSchema: {} })).concat({ name: "bad" }) },
    show: { content: [], structuredContent: { args: process.argv.slice(2), env: Object.keys(process.env) } },
  };
  for await (const line of createInterface(process.stdin)) {
    const { id, method, params } = JSON.parse(line);
    const result = results[params?.name ?? method];
    if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    else if (id) console.error("hanging");
  }`;

async function serving(source, flags = [], env = { SKILL_SHARING_SERVE_KEY: KEY }) {
  consumer.write("my server.js", STUBBORN);
  const server = start(["serve", "--mcp", source, "--port", "0", "--json", ...flags], { env });
  const printed = JSON.parse((await server.says("stdout", /.*\n/))[0]);
  const credentials = { apiKey: printed.key ?? KEY };
  return { ...server, printed, ...(await connect(printed.url, { credentials })) };
}

const pidsOf = async ({ says }) => (await says("stderr", /pids (\d+) (\d+)/)).slice(1);

/** One that has ended but was not yet reaped does not count. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);

async function assertEnded(pids) {
  for (let waited = 0; waited < 5000 && pids.some(isRunning); waited += 50) await sleep(50);
  assert.deepEqual(pids.filter(isRunning), []);
}

test("a published server's tools are called with a key, report progress, and fail clearly once it dies", async () => {
  const command = `sh -c 'echo pids $$ $$ >&2; exec node "${EVERYTHING}" stdio'`;
  const server = await serving(command, ["--id-prefix", "a"], {});
  const { printed, invoke, submit, cancel } = server;
  assert.ok(printed.skills > 10 && printed.key.length >= 32);
  assert.deepEqual(
    printed.skipped.map(({ name }) => name),
    ["simulate-research-query"],
  );
  assert.equal((await invoke("a.echo", { message: "hi" })).output, "Echo: hi");
  assert.equal(typeof (await invoke("a.get-structured-content", { location: "Chicago" })).output.temperature, "number");
  assert.ok((await invoke("a.get-tiny-image")).output.some(({ type }) => type === "image"));
  for (const headers of [{}, { "x-api-key": `${printed.key}0` }, { authorization: "Bearer " }]) {
    assert.equal((await fetch(`${printed.url}/skills/a.echo/invoke`, { method: "POST", headers })).status, 401);
  }

  const long = ["a.trigger-long-running-operation", { duration: 50, steps: 500 }];
  assert.equal((await cancel(await submit(...long))).error.code, "CANCELLED");
  const [pid] = await pidsOf(server);
  const totals = [];
  const onEvent = ({ type, total }) =>
    type === "progress" && totals.push(total) === 1 && process.kill(Number(pid), "SIGKILL");
  await assert.rejects(invoke(...long, { onEvent }), /MCP server has closed, before the tool answered/);
  assert.equal(totals[0], 500);
  await assert.rejects(invoke("a.echo", { message: "hi" }), /MCP server has closed, so the tool did not run/);
  await server.says("stderr", /The MCP server ended on SIGKILL/);
});

test("the child gets its quoted arguments and no secret, and ends when serve does", async () => {
  const env = { SKILL_SHARING_SERVE_KEY: KEY, SKILL_SHARING_SECRET_A: "a", SKILL_SHARING_TOKEN: "t", ITS_OWN: "1" };
  const words = String.raw`node "my server.js" 'a "b"' c\ d --e="f \"g\"" "" $HOME;`;
  const server = await serving(words, ["--include", "SH*", "--include", "bad", "--include", "nope"], env);
  assert.deepEqual([server.printed.skills, server.printed.key], [1, undefined]);
  const { output } = await server.invoke("own.show");
  assert.deepEqual(output.args, ['a "b"', "c d", '--e=f "g"', "", "$HOME;"]);
  assert.deepEqual(
    output.env.filter((name) => /SKILL_SHARING|ITS_OWN/.test(name)),
    ["ITS_OWN"],
  );

  const pids = await pidsOf(server);
  assert.ok(pids.every(isRunning));
  server.child.kill("SIGTERM");
  const { stdout, stderr } = await server.ended;
  await assertEnded(pids);
  assert.match(
    stderr,
    /\\u001b\[2J[^]*SKILL_SHARING_SECRET_A is not used[^]*nope matches nothing[^]*skipped: bad: Its/,
  );
  assert.doesNotMatch(stdout + stderr, new RegExp(`${KEY}|server ended`));
});

test("a call does not hang when the server dies and its helper keeps the pipes open", async () => {
  const server = await serving("node 'my server.js'");
  const call = server.invoke("own.hang", {}, { timeoutMs: 10_000 });
  await server.says("stderr", /hanging/);
  const pids = await pidsOf(server);
  process.kill(Number(pids[0]), "SIGKILL");
  await assert.rejects(call, /MCP server has closed/);
  await assertEnded(pids);
});

test("a server that cannot be started or served is explained, and leaves no process", async () => {
  const { port } = new URL((await serve(() => new Response())).origin);
  const cases = [
    [["absent.js"], 2, /Name the program that runs it, as in --mcp "node absent.js"/],
    [["localhost:3000/mcp"], 2, /A URL must start with http/],
    [["node", "server.js"], 2, /Put a command of several words in quotes/],
    [["absent-command"], 2, /Cannot start absent-command: no such file/],
    [["node 'open"], 2, /quote that is not closed/],
    [[" "], 2, /must be a URL or a command/],
    [["node -e process.exitCode=3"], 1, /did not answer as an MCP server.*exit code 3/],
    [["node 'my server.js'", "--port", port], 2, /already in use/],
    [["node 'my server.js'", "--id-prefix", "a b"], 2, /--id-prefix must be/],
    [["node 'my server.js'", "--include", "nope"], 1, /No skill was made/],
    [[`http://127.0.0.1:${port}/mcp`], 1, /Cannot connect to the MCP server/],
  ];
  const ends = await Promise.all(cases.map(([args]) => run(["serve", "--mcp", ...args])));
  for (const [at, { code, stderr }] of ends.entries()) {
    assert.match(stderr, cases[at][2]);
    assert.equal(code, cases[at][1], stderr);
    await assertEnded(/pids (\d+) (\d+)/.exec(stderr)?.slice(1) ?? []);
  }
});

test("a server at a URL gets its token, and never the caller's key", async () => {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "remote", version: "2.0.0" });
    server.registerTool("ping", {}, () => ({ content: [{ type: "text", text: "pong" }] }));
    return server;
  });
  const { origin, requests } = await serve((request) => handler.fetch(request));
  const server = await serving(`${origin}/mcp`, [], {
    SKILL_SHARING_SERVE_KEY: KEY,
    SKILL_SHARING_SECRET_BEARER: "up",
  });
  assert.equal((await server.invoke("remote.ping")).output, "pong");
  assert.deepEqual(new Set(requests.map(({ headers }) => headers.authorization)), new Set(["Bearer up"]));
  assert.doesNotMatch(JSON.stringify(requests.map(({ headers }) => headers)), new RegExp(KEY));
});
