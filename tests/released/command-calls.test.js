// The subcommands that run skills: invoke, wait and serve.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHas, eventually } from "./support/assertions.js";
import { command, injecting, startCommand } from "./support/command.js";
import {
  ID,
  INDEX_PATH,
  NEEDS_KEY,
  ORIGIN,
  completed,
  descriptor,
  entry,
  inSignedEdition,
  index,
  input,
  readSample,
  response,
} from "./support/documents.js";
import { realFetch, write } from "./support/installed.js";
import { listen } from "./support/loopback.js";
import { network } from "./support/network.js";
import { skill } from "./support/serving.js";

const SHOUT = "invoke a.example --input text=hi";

/** Returns a provider of one skill at a.example, and a function that runs the command against it. */
async function hosting(changes, variables) {
  const routes = { [INDEX_PATH]: index(), "/shout.json": descriptor(), "/call": completed(), ...changes };
  const { fetch, sentTo } = network(routes);
  const env = { ...(await injecting(fetch)), ...variables };
  return { routes, sentTo, env, run: (line, stdin) => command(line, { env, stdin }) };
}

test("invoke takes a domain, a descriptor's URL or file, or a registry", async () => {
  const { run } = await hosting({ "https://r.example/skills": [entry()] });
  const file = write("shout.json", descriptor());
  for (const target of [`a.example ${ID}`, `${ORIGIN}/shout.json`, file, `--registry https://r.example ${ID}`]) {
    assertHas(await run(`invoke ${target} -i text=hi`), { code: 0, stdout: "HI\n" });
  }
});

test("invoke needs the id of one of several skills, and fails for an unknown one", async () => {
  const { run } = await hosting({ [INDEX_PATH]: index([entry(), entry({ id: "example.a.other" })]) });
  assertHas(await run(SHOUT), { code: 2, stdout: "" });
  assertHas(await run(`${SHOUT} example.a.absent --json`), { code: 1, json: { error: { code: "SKILL_NOT_FOUND" } } });
});

test("--input is read by the input's type, and overrides --inputs", async () => {
  const inputs = [input("text", "string"), input("count", "integer"), input("list", "array"), input("loud", "boolean")];
  const { run, sentTo } = await hosting({ "/shout.json": descriptor({ inputs }) });
  await run(`invoke a.example --inputs ${write("inputs.json", { text: "file", loud: true })} -i text=1=2 -i count=2`);
  await run("invoke a.example --inputs - --input list=[1,2]", '{ "count": 5 }');
  assert.deepEqual(
    sentTo("/call").map(({ body }) => JSON.parse(body).inputs),
    [
      { text: "1=2", count: 2, loud: true },
      { count: 5, list: [1, 2] },
    ],
  );
  assertHas(await run("invoke a.example -i count=many --json"), {
    code: 1,
    json: { error: { code: "VALIDATION_ERROR", reason: "invalid-inputs", details: [{ path: "/count" }] } },
  });
});

test("--caller and --idempotency-key are sent, and --json prints the whole result", async () => {
  const { run, sentTo } = await hosting();
  assertHas(await run(`${SHOUT} --caller cofay_abc --idempotency-key order-1 --json`), { code: 0, json: completed() });
  const [{ headers, body }] = sentTo("/call");
  assertHas(headers, { "idempotency-key": "order-1" });
  assertHas(JSON.parse(body), { caller: { id: "cofay_abc", type: "cofay" } });
});

test("an output is printed as JSON, as text without control characters, or as bytes", async () => {
  const { run, routes } = await hosting({ "/call": completed({ a: [1] }) });
  assert.deepEqual((await run(SHOUT)).json, { a: [1] });
  routes["/call"] = completed("a\u001bb");
  assertHas(await run(SHOUT), { stdout: "a\\u001bb\n" });

  routes["/shout.json"] = descriptor({ output: { content_type: "image/png" } });
  routes["/call"] = response("completed");
  routes["/result/e1"] = () => new Response(Uint8Array.of(0, 255, 16), { headers: { "content-type": "image/png" } });
  assert.deepEqual([...(await run(SHOUT)).bytes], [0, 255, 16]);
  assertHas(await run(`${SHOUT} --json`), { json: { output_base64: "AP8Q" } });
});

test("a failed run exits with 1, and prints nothing on standard output", async () => {
  const { run } = await hosting({ "/call": response("failed", { error: { code: "NO_INK", message: "Out of ink" } }) });
  assertHas(await run(SHOUT), { code: 1, stdout: "", stderr: /Out of ink/ });
});

test("--signed refuses edition 1.0.0, and --allow-unverified allows a missing proof", async () => {
  const { run, routes } = await hosting();
  const refused = { code: 1, json: { error: { reason: "untrusted" } } };
  assertHas(await run(`${SHOUT} --signed --json`), refused);
  routes["/shout.json"] = inSignedEdition(descriptor());
  assertHas(await run(`${SHOUT} --json`), refused);
  assertHas(await run(`${SHOUT} --allow-unverified`), { code: 0, stdout: "HI\n" });
});

test("--no-wait prints an execution, which wait resumes with the same secret", async () => {
  const { run, routes, sentTo } = await hosting(
    { "/shout.json": descriptor(NEEDS_KEY), "/call": response("accepted"), "/status/e1": response("running") },
    { SKILL_SHARING_API_KEY: "alice-key" },
  );
  const started = await run(`${SHOUT} --no-wait`);
  assertHas(started, { code: 0, json: { execution_id: "e1", skill_id: ID, status: "accepted" } });
  assert.doesNotMatch(started.stdout, /alice-key/);
  const file = write("job.json", started.stdout);
  assertHas(await run(`wait ${file} --timeout 0.1 --json`), {
    code: 1,
    json: { error: { code: "INVOCATION_TIMEOUT", reason: "deadline", execution: { execution_id: "e1" } } },
  });

  routes["/status/e1"] = completed();
  assertHas(await run(`wait ${file}`), { code: 0, stdout: "HI\n" });
  assertHas(await run("wait - --json", started.stdout), { code: 0, json: completed() });
  assertHas(sentTo("/status/e1").at(-1).headers, { "x-api-key": "alice-key" });
  assert.equal(sentTo("/call").length, 1);
  assertHas(await run("wait absent.json"), { code: 2 });
});

test("wait opens an execution that the released command printed", async () => {
  const { run, sentTo } = await hosting({ "/status/e1": completed() }, { SKILL_SHARING_API_KEY: "alice-key" });
  const file = write("released.json", readSample("executions.json").fromCommandLine);
  assertHas(await run(`wait ${file}`), { code: 0, stdout: "HI\n" });
  assertHas(sentTo("/status/e1"), [{ headers: { "x-api-key": "alice-key" } }]);
});

test("Ctrl-C exits with 130, and prints an execution that can be resumed", async () => {
  const { run, env, routes, sentTo } = await hosting({
    "/call": response("accepted"),
    "/status/e1": response("running"),
  });
  const { child, finished } = startCommand(`${SHOUT} --timeout 600`, { env });
  await eventually(() => sentTo("/status/e1").length > 0);
  child.kill("SIGINT");
  const interrupted = await finished;
  assertHas(interrupted, { code: 130, json: { execution_id: "e1" } });
  routes["/status/e1"] = completed();
  assertHas(await run("wait -", interrupted.stdout), { code: 0, stdout: "HI\n" });
});

const MODULE = write(
  "provider.js",
  `import { createProvider } from "skill-sharing/provider";
  const skill = ${JSON.stringify(skill())};
  export default createProvider((env) => ({
    provider: { name: "A" },
    skills: [{ ...skill, run: ({ text }) => env.GREETING + text }],
  }));`,
);

async function serving(t, line) {
  const { child, printed } = startCommand(line, { env: { GREETING: "Oh, " } });
  t.after(() => child.kill());
  const [url] = await eventually(() => /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(printed()));
  return { url, printed };
}

test("serve serves a module's provider on loopback, with the environment as its env", async (t) => {
  const { url, printed } = await serving(t, `serve ${MODULE} -p 0 --json`);
  assertHas(JSON.parse(printed()), { url });
  assertHas(await command(`invoke ${url} --input text=hi`), { code: 0, stdout: "Oh, hi\n" });
});

test("serve finds a port by itself, and gives every path to a module that is not a provider", async (t) => {
  const file = write("plain.js", "export default { fetch: (request) => new Response(new URL(request.url).pathname) };");
  const { url } = await serving(t, `serve ${file}`);
  for (const path of ["/anything", "/mcp"]) assert.equal(await (await realFetch(url + path)).text(), path);
});

test("serve exits with 2 if --port is taken, or the module cannot be loaded", async () => {
  const { port } = new URL(await listen(() => new Response()));
  assertHas(await command(`serve ${MODULE} --port ${port}`), { code: 2 });
  assertHas(await command("serve absent.js --port 0"), { code: 2 });
});
