// Forms, calls, the code that they are copied as, and the demo provider.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { memoryStore } from "skill-sharing/provider";
import { descriptorAt } from "../behaviour/fixtures.js";
import { DEFERRED, RESTRICTED, authenticate, providing } from "../behaviour/server/fixtures.js";
import { open, openPage } from "../harness/playground.js";
import { serve } from "../harness/serve.js";

const ANY_REQUEST = { "access-control-allow-origin": "*", "access-control-allow-headers": "*" };
const input = (name, type, more) => ({ name, type, description: "", required: false, ...more });
const stepsOn = async (page) => (await page.locator(".timeline li").allInnerTexts()).map((text) => text.split(" ")[0]);

async function trying(t, skill, options) {
  const received = [];
  const provider = providing(
    { run: (inputs) => (received.push(inputs), `Call ${received.length} is done`), ...skill },
    options,
  );
  const server = await serve(provider.fetch);
  const browser = await openPage(t);
  await browser.discover(server.origin);
  await browser.press("Try Shout");
  return { ...browser, ...server, provider, received };
}

test("a call with a key shows its timeline and output, and the key nowhere", async (t) => {
  const run = async (_, { principal }) => (
    await new Promise((done) => setTimeout(done, 600)),
    `Hello, ${principal.id}`
  );
  const { page, field, press, sees, origin } = await trying(
    t,
    { ...RESTRICTED, run },
    { authenticate, store: memoryStore() },
  );
  await sees(`Credentials go only to ${origin}`);
  await press("Call");
  await sees("It needs valid credentials");
  await field("API key").fill('sk"live/0123');
  await press("Call");
  await sees("Hello, [redacted]");
  assert.deepEqual(await stepsOn(page), ["sent", "accepted", "running", "completed"]);
  await page.locator(".log summary", { hasText: "POST" }).click();
  await sees("x-api-key: [redacted]");
  assert.doesNotMatch(await page.locator("body").textContent(), /live/);
});

test("each kind of field gives its value, and shows its errors beside it", async (t) => {
  const inputs = [
    input("text", "string", { required: true }),
    input("note", "string"),
    input("count", "integer", { default: 7, schema: { maximum: 10 } }),
    input("loud", "boolean"),
    input("size", "number", { required: true, schema: { enum: [1, 2.5] } }),
    input("a/b", "array", { schema: { items: { type: "string" } } }),
  ];
  const { page, field, press, sees, received } = await trying(t, { inputs });
  const errorOf = (name, text) =>
    page
      .locator(".field", { has: field(name) })
      .getByText(text)
      .waitFor();
  await field("count").fill("11");
  await errorOf("count", "at most 10");
  await field("count").pressSequentially("e");
  await errorOf("count", "not a number");
  await field("a/b").fill("[1");
  await errorOf("a/b", "not JSON");
  await field("a/b").fill("[1]");
  await errorOf("a/b", "must be a string");
  await press("Call");
  await errorOf("size", "required");

  for (const name of ["count", "a/b"]) await field(name).fill("");
  await field("size").selectOption({ label: "2.5" });
  await press("Call");
  await sees("Call 1 is done");
  await field("loud").check();
  await field("a/b").fill('["x"]');
  await press("Call");
  await sees("Call 2 is done");
  const first = { text: "", count: 7, size: 2.5 };
  assert.deepEqual(received, [first, { ...first, loud: true, "a/b": ["x"] }]);
});

test("a double click makes one call, and Cancel ends it and its polls", async (t) => {
  const { page, press, sees, requests } = await trying(t, DEFERRED, { store: memoryStore() });
  await page.getByRole("button", { name: "Call" }).dblclick();
  await sees(/^running/);
  await press("Cancel");
  await sees("The provider has cancelled the work.");
  const count = requests.length;
  await page.waitForTimeout(1500);
  const posted = requests.filter(({ method }) => method === "POST").map(({ url }) => url.split("/").at(-1));
  assert.deepEqual([requests.length, posted], [count, ["invoke", "cancel"]]);
  assert.equal((await stepsOn(page)).at(-1), "cancelled");
});

test("the copied JavaScript and curl make the same call as the page, whatever the text", async (t) => {
  const text = 'it\'s "$(echo x)" `echo y` \\ !$ \n\u009b\u202e é [1-2] {a,b} $& @file';
  const inputs = [input("text", "string"), input("__proto__", "string"), input("top", "integer", { default: 3 })];
  const auth = { type: "api_key", header: "X-'$HOME`Key" };
  for (const method of ["POST", "GET"]) {
    const calls = [];
    const { origin } = await serve(async (request) => {
      if (request.method !== "OPTIONS")
        calls.push([
          request.method,
          decodeURIComponent(request.url),
          request.headers.get(auth.header),
          await request.text().then((body) => body && JSON.parse(body)),
        ]);
      const reply = open({ execution_id: "1", status: "completed", output: "It is done" });
      return (reply.headers.set("access-control-allow-headers", "*"), reply);
    });
    const { paste, press, field, sees, copied } = await openPage(t);
    const endpoint = { url: `${origin}/it's/[1-2]/$(echo)`, method };
    await paste(descriptorAt(origin, { name: "Awkward", inputs, auth, access: "restricted", endpoint }));
    await sees(/^Awkward$/);
    await press("Try this skill");
    for (const name of ["text", "__proto__"]) await field(name).fill(text);
    await field("API key").fill("sk-0123456789");
    await press("Call");
    await sees("It is done");

    const [script, command] = [await copied("Copy as JavaScript"), await copied("Copy as curl")];
    assert.doesNotMatch(script + command, /sk-0123|[\u009b\u202e]/);
    const run = (...args) =>
      promisify(execFile)(args[0], args.slice(1), { env: { PATH: process.env.PATH, API_KEY: "sk-0123456789" } });
    await run("node", "--input-type=module", "--eval", script);
    await run("sh", "-c", command);
    assert.deepEqual(calls, [calls[0], calls[0], calls[0]]);
    assert.equal(calls[0][2], "sk-0123456789");
  }
});

test("every skill of the demo works, with no network", async (t) => {
  const { page, press, field, sees } = await openPage(t);
  const toList = () => page.getByRole("tab", { name: "Discover" }).click();
  await toList();
  await press("Explore the demo provider");
  await sees("6 skills");
  await page.getByText("Credentials, for").click();
  await press("Use the demo's key");
  await press("List skills");
  await sees("7 skills");
  const badges = new Set(await page.locator(".cards .badge:not(.plain)").allInnerTexts());
  assert.deepEqual(badges, new Set(["api", "plugin", "knowledge", "task", "public", "restricted", "private"]));

  for (const [name, typed, chosen, result, decision] of [
    ["Word count", { text: "a b a", top: "1" }, {}, /"word": "a",\s+"count": 2/],
    ["Convert a length", { length: "1" }, { from: "miles" }, '"length": 1609.34'],
    ["Glossary", {}, { term: "Access" }, "Anyone may see and call a public skill"],
    ["Statistics", { numbers: "[3, 1, 8]" }, {}, '"mean": 4'],
    ["Slow timer", { seconds: "1" }, {}, "waited_ms"],
    ["Always fails", {}, {}, "fails on purpose"],
    ["Ask for approval", { request: "A day off" }, {}, '"approved": true', "Approve"],
    ["Ask for approval", { request: "Another" }, {}, "The reviewer declined", "Decline"],
  ]) {
    await toList();
    await press(`Try ${name}`);
    for (const [label, text] of Object.entries(typed)) await field(label).fill(text);
    for (const [label, option] of Object.entries(chosen)) await field(label).selectOption(option);
    await press("Call");
    if (decision) await press(decision);
    await sees(result);
  }
});

test("an output's long integers are shown exactly", async (t) => {
  const body = '{"execution_id":"e1","status":"completed","output":{"id":1234567890123456789}}';
  const { origin } = await serve(({ method }) =>
    method === "GET"
      ? open(descriptorAt(origin, { inputs: [] }))
      : new Response(body, { headers: { "access-control-allow-origin": "*", "access-control-allow-headers": "*" } }),
  );
  const { page, discover, press, sees } = await openPage(t);
  await discover(`${origin}/skill.json`);
  await press("Try Summarize");
  await press("Call");
  await sees("cannot hold exactly");
  assert.match(await page.locator(".progress pre").innerText(), /"id": 1234567890123456789/);
});

test("a number is sent as it was typed, or not at all", async (t) => {
  const inputs = [input("count", "number"), input("record", "object")];
  const { page, field, press, sees, lacks, received } = await trying(t, { inputs });
  for (const [name, typed, problem] of [
    ["count", "1,5", "with no comma"],
    ["count", "1234567890123456789", "too many digits"],
    ["record", '{"id": 1234567890123456789}', "too many digits"],
  ]) {
    await field(name).fill(typed);
    await sees(problem);
    await press("Call");
    await lacks("curl -sS");
    await field(name).fill("");
  }
  await field("record").fill('{"id": "1234567890123456789", "mass": 6.022e23}');
  await field("count").fill("100");
  await field("count").hover();
  await page.mouse.wheel(0, 100);
  await press("Call");
  await sees("Call 1 is done");
  assert.deepEqual(received, [{ count: 100, record: { id: "1234567890123456789", mass: 6.022e23 } }]);
});

test("a double click on a skill that has ended between the clicks runs it once", async (t) => {
  const { page, sees, received } = await trying(t, { inputs: [] });
  await page.getByRole("button", { name: "Call", exact: true }).click();
  await sees("Call 1 is done");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.waitForTimeout(500);
  assert.equal(received.length, 1);
});

test("an optional switch can be unset again", async (t) => {
  const { field, press, sees, received } = await trying(t, { inputs: [input("loud", "boolean")] });
  await field("loud").check();
  await field("loud").uncheck();
  await press("Call");
  await sees("Call 1 is done");
  await press("Unset loud");
  await press("Call");
  await sees("Call 2 is done");
  assert.deepEqual(received, [{ loud: false }, {}]);
});

test("the curl of a polled skill leads to its output, and takes the key to no other origin", async (t) => {
  const id = "a/b?c #$(echo)&";
  const results = await serve(({ url }) => open(decodeURIComponent(new URL(url).pathname)));
  const statuses = ["accepted", "running", "completed"];
  const { origin, requests } = await serve(() => open({ execution_id: id, status: statuses.shift() }));
  const { paste, press, copied } = await openPage(t);
  await paste(descriptorAt(origin, { ...RESTRICTED, inputs: [], endpoint: { result_url: `${results.origin}/done` } }));
  await press("Try this skill");
  const env = { PATH: process.env.PATH, API_KEY: "sk-0123456789" };
  const { stdout } = await promisify(execFile)("sh", ["-c", await copied("Copy as curl")], { env });
  assert.equal(JSON.parse(stdout), `/done/${id}`);
  const keysOf = (received) => received.map(({ headers }) => headers["x-api-key"]);
  assert.deepEqual([keysOf(requests), keysOf(results.requests)], [Array(3).fill(env.API_KEY), [undefined]]);
});

test("a choice keeps its value when the descriptor lists the choices in another order", async (t) => {
  let choices = ["preview", "delete"];
  let sent;
  const { origin } = await serve(async (request) => {
    const { url, method } = request;
    if (method === "OPTIONS") return new Response(null, { status: 204, headers: ANY_REQUEST });
    if (method === "POST") sent = await request.json();
    if (method === "POST") return open({ execution_id: "e", status: "completed", output: "done" });
    const inputs = [input("mode", "string", { schema: { enum: choices } })];
    const skill = descriptorAt(origin, { name: "One", inputs });
    const { id, name, capability_type, description, access, version } = skill;
    const skills = [{ id, name, capability_type, description, access, version, descriptor_url: `${origin}/one` }];
    return open(url.endsWith("/one") ? skill : { protocol: skill.protocol, provider: skill.provider, skills });
  });
  const { page, discover, press, field, sees } = await openPage(t);
  await discover(origin);
  await press("Try One");
  await field("mode").selectOption({ label: "preview" });
  choices = choices.toReversed();
  await page.goBack();
  await press("Try One");
  await page.locator("option:nth-child(2)", { hasText: "delete" }).waitFor({ state: "attached" });
  await press("Call");
  await sees("Download");
  assert.deepEqual(sent.inputs, { mode: "preview" });
});

test("two skills of a registry that share an id are tried apart", async (t) => {
  const skills = ["Alpha", "Beta"].map((name, index) => descriptorAt(`http://127.0.0.1:${4001 + index}`, { name }));
  const registry = await serve(({ url }) => (url.includes("/skills") ? open(skills) : open({}, { status: 404 })));
  const { page, discover, press, field } = await openPage(t);
  await discover(registry.origin);
  await press("Try Alpha");
  await field("text").fill("for Alpha");
  await page.goBack();
  await press("Try Beta");
  assert.equal(await field("text").inputValue(), "");
});
