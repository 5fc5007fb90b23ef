// `discover`, `invoke`, `wait` and `serve`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SkillError, memoryStore } from "skill-sharing/provider";
import { createRegistry } from "skill-sharing/registry";
import { NEEDS_KEY, descriptorAt, indexAt } from "../behaviour/fixtures.js";
import { DEFERRED, ID, RESTRICTED, authenticate, entry, providing, shout } from "../behaviour/server/fixtures.js";
import { consumer, run, start } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const WITH_KEY = { env: { SKILL_SHARING_API_KEY: "ann-secret\n" } };
const HI = ["--input", "text=hi"];
const hosting = (skill, options) => serve(providing(skill, { store: memoryStore(), ...options }).fetch);
const posts = ({ requests }) => requests.filter(({ method }) => method === "POST").length;

test("discover prints a table and the rejected entries, of a domain or a registry", async () => {
  const skills = (origin) => [
    entry(origin, "a.one", { name: "翻訳" }),
    entry(origin, "a.second", { capability_type: "task" }),
    entry(origin, "a.broken", { access: "open" }),
  ];
  const { origin } = await serve(() => Response.json({ ...indexAt(origin), skills: skills(origin) }));
  const { code, stdout } = await run(["discover", origin.replace("http://", "")]);
  assert.equal(code, 0);
  assert.deepEqual(stdout.split("\n").slice(1, 6), [
    "Trust: unsigned",
    "ID        NAME   TYPE  ACCESS  VERSION  DESCRIPTION",
    "a.one     翻訳   api   public  1.0.0    Does a thing",
    "a.second  Skill  task  public  1.0.0    Does a thing",
    "rejected: a.broken",
  ]);
  assert.match(stdout, /\/skills\/2\/access must be "public"/);

  const registry = createRegistry();
  await registry.add(origin);
  const listed = await run([
    "discover",
    "--registry",
    (await serve(registry.fetch)).origin,
    "--type",
    "task",
    "--json",
  ]);
  assert.deepEqual([listed.json().source, listed.json().skills.map(({ id }) => id)], ["registry", ["a.second"]]);
});

test("inputs are typed by the descriptor, and only the output goes to stdout", async () => {
  const types = { s: "string", n: "number", i: "integer", b: "boolean", a: "array", o: "object" };
  const inputs = Object.entries(types).map(([name, type]) => ({ name, type, description: "", required: false }));
  const { origin } = await hosting({ inputs, run: (given) => given });
  consumer.write("inputs.json", '\ufeff{"i": 1,\r\n"o": {"k": null}}');
  const pairs = ["s=007=x", "n=1.5", "i=2", "b=True", "a=[1]"].flatMap((pair) => ["--input", pair]);
  const { code, json, stderr } = await run(["invoke", origin, ID, "--inputs", "inputs.json", ...pairs]);
  assert.deepEqual([code, json()], [0, { s: "007=x", n: 1.5, i: 2, b: true, a: [1], o: { k: null } }]);
  assert.match(stderr, /accepted[^]*completed/);

  consumer.write("long.json", '\ufeff{ "o": { "id": 1234567890123456789 } }');
  consumer.write("wide.json", Buffer.from("\ufeff{}", "utf16le"));
  for (const [args, expected, words] of [
    [["-i", "n=1,5", "-i", "z=1"], 1, /"n" must be a number[^]*"z" is not one/],
    [["-i", "i=9007199254740993"], 2, /would be rounded. Send it as a string/],
    [["-i", "a=[1, 9007199254740993]"], 2, /--input a, at \/1, has an integer that would be rounded/],
    [["--inputs", "long.json"], 2, /long.json, at \/o\/id, has an integer that would be rounded/],
    [["-i", "s=a", "-i", "s=b"], 2, /given twice/],
    [["--inputs", "wide.json"], 2, /not UTF-8/],
  ]) {
    const refused = await run(["invoke", origin, ...args]);
    assert.deepEqual([refused.code, refused.stdout], [expected, ""]);
    assert.match(refused.stderr, words);
  }
});

test("a skill is named by its id, its URL or its file, and a failure is exit code 1", async () => {
  const fail = () => Promise.reject(new SkillError("EXECUTION_FAILED", "Out of ink"));
  const server = await hosting({}, { skills: [shout(), shout({ id: "a.fails", run: fail })] });
  const url = `${server.origin}/skills/${ID}`;
  consumer.write("shout.json", await (await fetch(url)).text());
  for (const target of [[server.origin, ID], [url], ["shout.json"]]) {
    assert.equal((await run(["invoke", ...target, ...HI])).stdout, "HI\n");
  }
  for (const [target, expected, words] of [
    [[server.origin], 2, /Name the skill.*a\.fails/],
    [[server.origin, "a.absent"], 1, /no usable skill a\.absent.*a\.fails/],
    [["absent.json"], 2, /Cannot read absent\.json/],
    [[server.origin, "a.fails"], 1, /Out of ink/],
  ]) {
    const { code, stdout, stderr } = await run(["invoke", ...target, ...HI]);
    assert.deepEqual([code, stdout], [expected, ""]);
    assert.match(stderr, words);
  }
  assert.equal(posts(server), 4);
  const [done, failed] = [
    await run(["invoke", url, ...HI, "--json"]),
    await run(["invoke", server.origin, "a.fails", ...HI, "--json"]),
  ];
  assert.deepEqual([done.json().output, failed.json().error.code], ["HI", "EXECUTION_FAILED"]);
});

test("invoke fetches a descriptor once, even if it may not be cached", async () => {
  const path = `/skills/${ID}`;
  for (const [skill, isMoved] of [
    [{}, false],
    [{}, true],
    [{ ...RESTRICTED, access: "private" }, false],
  ]) {
    const provider = providing(skill, { authenticate });
    const { origin, requests } = await serve(async (request) => {
      if (isMoved && request.url.endsWith(path)) return Response.redirect(`${request.url}?moved`, 307);
      const response = await provider.fetch(request);
      response.headers.set("cache-control", "no-store");
      return response;
    });
    const { code, stdout } = await run(["invoke", origin, ID, ...HI], WITH_KEY);
    assert.deepEqual([code, stdout], [0, "HI\n"]);
    assert.deepEqual(
      requests.map(({ url }) => url),
      ["/.well-known/skill-sharing", path, ...(isMoved ? [`${path}?moved`] : []), `${path}/invoke`],
    );
  }
});

test("--no-wait, Ctrl-C and a timeout each give an execution that wait resumes, and the skill runs once", async () => {
  const provider = providing({ ...DEFERRED, ...RESTRICTED }, { store: memoryStore(), authenticate });
  const server = await serve(provider.fetch);
  const args = ["invoke", server.origin, ...HI];
  const interrupted = start(args, WITH_KEY);
  await interrupted.says("stderr", /accepted/);
  interrupted.child.kill("SIGINT");
  const ends = [
    await run([...args, "--no-wait"], WITH_KEY),
    await interrupted.ended,
    await run([...args, "--timeout", "1"], WITH_KEY),
  ];
  assert.deepEqual(
    ends.map(({ code }) => code),
    [0, 130, 1],
  );
  for (const saved of [ends[0].stdout, ends[1].stdout, ends[2].stderr.trim().split("\n").at(-1)]) {
    assert.doesNotMatch(saved, /ann-secret/);
    await provider.complete(JSON.parse(saved).execution_id, { done: true });
    assert.deepEqual((await run(["wait", "-"], { ...WITH_KEY, input: saved })).json(), { done: true });
  }
  assert.equal(posts(server), 3);
});

test("Ctrl-C while the call is on its way waits for its id", async () => {
  const provider = providing(DEFERRED, { store: memoryStore() });
  const { origin } = await serve(async (request) => {
    if (request.method === "POST") await (call.child.kill("SIGINT"), sleep(300));
    return provider.fetch(request);
  });
  const call = start(["invoke", origin, ...HI]);
  const { code, json } = await call.ended;
  assert.deepEqual([code, json().status], [130, "accepted"]);
});

test("a secret goes only to the origin that was typed, unless --origin adds one", async () => {
  const other = await serve(({ method }) =>
    Response.json({ execution_id: "e1", status: method === "POST" ? "accepted" : "completed", output: 1 }),
  );
  const listing = (changes) => serve(() => Response.json(descriptorAt(other.origin, changes)));
  const keysSeen = () => other.requests.splice(0).map(({ headers }) => headers["x-api-key"]);
  const [locked, open] = [
    `${(await listing(NEEDS_KEY)).origin}/skill`,
    `${(await listing({ auth: NEEDS_KEY.auth })).origin}/skill`,
  ];

  const refused = await run(["invoke", locked, ...HI], WITH_KEY);
  assert.deepEqual([refused.code, keysSeen()], [1, []]);
  assert.match(refused.stderr, /--origin/);
  await run(["invoke", locked, ...HI, "--origin", other.origin], WITH_KEY);
  assert.deepEqual(keysSeen(), ["ann-secret", "ann-secret"]);
  const { stdout: input } = await run(["invoke", open, ...HI, "--no-wait"], WITH_KEY);
  await run(["wait", "-"], { ...WITH_KEY, input });
  assert.deepEqual(keysSeen(), [undefined, undefined]);
});

test("with no secret, the advice names the variables and not the library's options", async () => {
  const oauth2 = { authorization_url: "https://a.example/authorize", token_url: "https://a.example/token", scopes: {} };
  for (const auth of [
    { type: "api_key" },
    { type: "oauth2", oauth2 },
    { type: "custom", custom: { instructions: "Ask", parameters: [] } },
  ]) {
    const { origin } = await serve(() => Response.json(descriptorAt(origin, { access: "restricted", auth })));
    const { stderr } = await run(["invoke", `${origin}/skill`, ...HI]);
    assert.match(
      stderr,
      /^error: .*needs credentials\. None were given[^{]*\.\n  hint: Set SKILL_SHARING_API_KEY.*\n$/,
    );
  }
});

test("control characters from a document or a reply never reach the terminal", async () => {
  const nasty = "a.\x1b]0;x\x07\x9b31m\rz\u202e";
  const described = (origin) =>
    descriptorAt(origin, { id: nasty, name: nasty, description: nasty, [nasty]: 1, provider: { name: nasty } });
  const { origin } = await serve(async (request) => {
    const { pathname } = new URL(request.url);
    const { text } = request.method === "POST" ? (await request.json()).inputs : {};
    const reply = {
      execution_id: nasty,
      status: text,
      output: nasty.slice(0, -1),
      error: { code: nasty, message: nasty },
    };
    const index = {
      ...indexAt(origin),
      provider: { name: nasty },
      skills: [entry(origin, nasty, { name: nasty }), { id: `${nasty}2` }],
    };
    return Response.json(text ? reply : pathname.startsWith("/skills") ? described(origin) : index);
  });
  for (const args of [
    ["discover", origin],
    ["check", origin],
    ["validate", `${origin}/skills/x`],
    ["invoke", origin, "a.absent"],
    ["invoke", `${origin}/skills/x`, "-i", "text=completed"],
    ["invoke", `${origin}/skills/x`, "-i", "text=failed"],
  ]) {
    for (const flags of [[], ["--json"]]) {
      const { stdout, stderr } = await run([...args, ...flags]);
      assert.match(stdout + stderr, /\\u009b/, args.join(" "));
      assert.doesNotMatch(stdout + stderr, /(?!\n)[\p{Cc}\u202e]/u, args.join(" "));
    }
  }
});

test("an output of bytes is written as it is", async () => {
  const bytes = Buffer.from([0, 255, 27, 10]);
  const skill = (origin) =>
    descriptorAt(origin, {
      output: { content_type: "image/png" },
      endpoint: { status_url: undefined, result_url: undefined },
    });
  const { origin } = await serve(({ method }) =>
    method === "GET" ? Response.json(skill(origin)) : new Response(bytes, { headers: { "content-type": "image/png" } }),
  );
  assert.deepEqual((await run(["invoke", `${origin}/skill`, ...HI])).bytes, bytes);
  assert.equal(
    (await run(["invoke", `${origin}/skill`, ...HI, "--json"])).json().output_base64,
    bytes.toString("base64"),
  );
});

test("serve puts a module's provider on loopback, and says why it cannot", async () => {
  const module = (skill) => `import { createProvider } from "skill-sharing/provider";
    import { shout } from "./behaviour/server/fixtures.js";
    export default createProvider(${skill});`;
  consumer.write(
    "my #1.js",
    module('(env) => ({ provider: { name: "A" }, skills: [shout({ run: () => env.WORD })] })'),
  );
  consumer.write("invalid.js", module('{ provider: { name: "A" }, skills: [shout({ version: "1" })] }'));
  const server = start(["serve", "my #1.js", "--port", "0"], { env: { WORD: "Served" } });
  const [origin, port] = await server.says("stdout", /http:\/\/127\.0\.0\.1:(\d+)/);
  assert.equal((await run(["invoke", origin, ...HI])).stdout, "Served\n");
  assert.equal((await run(["check", origin, "--strict"])).code, 0);
  for (const [args, expected, words] of [
    [["my #1.js", "--port", port], 2, /already in use/],
    [["absent.js"], 2, /no such file/],
    [["reexport.js"], 2, /default export/],
    [["invalid.js"], 1, /SemVer/],
  ]) {
    const { code, stderr } = await run(["serve", ...args]);
    assert.equal(code, expected);
    assert.match(stderr, words);
  }
});

test("invoke and wait print an output's long integers exactly, and as text", async () => {
  const body = '{"execution_id":"e1","status":"completed","output":{"ids":[1234567890123456789],"a":"\u202e"}}';
  const { origin } = await serve(() => new Response(body));
  consumer.write("exact.json", JSON.stringify(descriptorAt(origin)));
  consumer.write("exact-execution.json", (await run(["invoke", "exact.json", ...HI, "--no-wait"])).stdout);
  for (const args of [
    ["invoke", "exact.json", ...HI],
    ["wait", "exact-execution.json"],
  ]) {
    assert.equal((await run(args)).stdout, '{\n  "ids": [\n    1234567890123456789\n  ],\n  "a": "\\u202e"\n}\n');
    const { stdout, json } = await run([...args, "--json"]);
    assert.match(stdout, /\[\s+1234567890123456789\s+\]/);
    assert.equal(json().status, "completed");
  }
});

test("a descriptor's file is read as a consumer reads it, and a long default keeps its digits", async () => {
  const bodies = [];
  const { origin } = await serve(async (request) => {
    bodies.push(await request.text());
    return Response.json({ execution_id: "e1", status: "completed", output: 1 });
  });
  const inputs = [{ name: "id", type: "integer", description: "", required: false, default: "LONG" }];
  const save = (changes) => {
    const text = JSON.stringify({ ...descriptorAt(origin), inputs, ...changes }, null, 2);
    consumer.write("saved.json", text.replace('"LONG"', "1234567890123456789"));
    return text.split("\n");
  };
  save({ documentation_url: null, created_at: "last week" });
  const { code, stderr } = await run(["invoke", "saved.json"]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /warning[^]*created_at/);
  assert.match(bodies[0], /"id":1234567890123456789\b/);

  const line = save({ access: "open" }).indexOf('  "access": "open",') + 1;
  const { error } = (await run(["invoke", "saved.json", "--json"])).json();
  const [{ path, location }] = error.details;
  assert.deepEqual([path, location.line, location.column, bodies.length], ["/access", line, 13, 1]);
});
