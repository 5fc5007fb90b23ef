// The subcommands that write, check and list documents: init, validate, discover and check.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertHas, assertLists } from "./support/assertions.js";
import { command, injecting, preloading } from "./support/command.js";
import { INDEX_PATH, ORIGIN, descriptor, entry, index } from "./support/documents.js";
import { inProject, load, write } from "./support/installed.js";
import { listen } from "./support/loopback.js";
import { network } from "./support/network.js";
import { ABOUT, skill } from "./support/serving.js";

const { validateDescriptor } = await load("skill-sharing");
const { createProvider } = await load("skill-sharing/provider");

const read = (name) => readFileSync(inProject(name), "utf8");
write("good.json", descriptor());
write("index.json", index());
write("bad.json", descriptor({ capability_type: "API" }));
write("warned.json", descriptor({ id: "shout" }));

const skills = [skill(), skill({ id: "example.a.task", capability_type: "task" })];
const live = await listen(createProvider({ provider: ABOUT, skills }).fetch);

test("--version prints the version, and --help the subcommands and their flags", async () => {
  const { version } = JSON.parse(read("node_modules/skill-sharing/package.json"));
  for (const flag of ["--version", "-V"]) assertHas(await command(flag), { code: 0, stdout: `${version}\n` });
  const help = await command("--help");
  assert.equal(help.code, 0);
  for (const name of ["validate", "discover", "invoke", "wait", "check", "init", "serve", "mcp"]) {
    assert.match(help.stdout, new RegExp(`\\b${name}\\b`));
  }
  for (const line of ["invoke -h", "help invoke"]) assertHas(await command(line), { code: 0, stdout: /--no-wait/ });
});

test("a wrong command line exits with 2", async () => {
  for (const line of ["no-such-command", "validate --no-such-flag good.json", "discover"]) {
    assertHas(await command(line), { code: 2, stdout: "", stderr: /./ });
  }
});

test("init writes a valid descriptor, and never overwrites a file", async () => {
  assertHas(await command("init"), { code: 0 });
  assertHas(validateDescriptor(read("skill.json")), { valid: true });
  assertHas(await command("init named.json --json"), { code: 0, json: { file: "named.json" } });
  assertHas(validateDescriptor(read("named.json")), { valid: true });
  assertHas(validateDescriptor((await command("init -")).stdout), { valid: true });

  write("taken.json", "mine");
  assertHas(await command("init taken.json --json"), {
    code: 2,
    json: { error: { code: "USAGE_ERROR", message: /./ } },
  });
  assert.equal(read("taken.json"), "mine");
});

test("validate reads files, URLs and standard input, and tells their kinds apart", async () => {
  const url = live + INDEX_PATH;
  assertHas(await command(`validate good.json index.json - ${url} --json`, { stdin: read("good.json") }), {
    code: 0,
    json: {
      ok: true,
      files: [
        { file: "good.json", kind: "descriptor", valid: true, edition: "1.0.0", errors: [] },
        { file: "index.json", kind: "index", valid: true },
        { file: "-", kind: "descriptor", valid: true },
        { file: url, kind: "index", valid: true },
      ],
    },
  });
});

test("validate exits with 1 for an invalid document or schema, and with 2 for an unreadable file", async () => {
  write("dangling.json", descriptor({ output: { content_type: "application/json", schema: { $ref: "#/absent" } } }));
  const errors = [{ code: "unknown-value", path: "/capability_type", location: { line: 8 } }];
  assertHas(await command("validate good.json bad.json dangling.json --json"), {
    code: 1,
    json: { ok: false, files: [{ valid: true }, { valid: false, errors }, { errors: [{ code: "invalid-schema" }] }] },
  });
  assertHas(await command("validate bad.json absent.json --json"), {
    code: 2,
    json: { ok: false, files: [{ valid: false }, { file: "absent.json", error: { code: "USAGE_ERROR" } }] },
  });
});

test("validate --strict fails on a warning", async () => {
  assertHas(await command("validate warned.json"), { code: 0 });
  assertHas(await command("validate warned.json --strict"), { code: 1 });
});

test("validate --format chooses between text and workflow annotations", async () => {
  const { code, stdout } = await command("validate bad.json warned.json --format github");
  assert.equal(code, 1);
  assert.match(stdout, /^::error (?=.*\bfile=bad\.json\b)(?=.*\bline=8\b).*::./m);
  assert.match(stdout, /^::warning .*\bfile=warned\.json\b.*::./m);
  const text = await command("validate bad.json --format text");
  assertHas(text, { code: 1, stdout: /bad\.json/ });
  assert.doesNotMatch(text.stdout, /^::error/m);
});

test("colour is used only on a terminal, and not with NO_COLOR or a dumb terminal", async () => {
  const hasColour = async (env) => (await command("validate bad.json", { env })).stdout.includes("\u001b[");
  const terminal = { ...preloading("pretend-terminal.js"), TERM: "xterm-256color" };
  assert.equal(await hasColour(terminal), true);
  assert.equal(await hasColour({ ...terminal, NO_COLOR: "1" }), false);
  assert.equal(await hasColour({ ...terminal, TERM: "dumb" }), false);
  assert.equal(await hasColour({ TERM: terminal.TERM }), false);
});

test("discover lists a domain's skills, by --type if that is given", async () => {
  assertHas(await command(`discover ${new URL(live).host}`), { code: 0, stdout: /example\.a\.shout-v1/ });
  assertHas(await command(`discover ${live} --type task --json`), {
    code: 0,
    json: { source: "index", url: /^http:/, provider: ABOUT, skills: [{ id: "example.a.task" }], rejected: [] },
  });
});

test("discover --registry reads a registry, and a failure is printed as JSON", async () => {
  const env = await injecting(network({ "https://r.example/skills": { skills: [entry()] } }).fetch);
  assertHas(await command("discover --registry https://r.example --json", { env }), {
    code: 0,
    json: { source: "registry", skills: [entry()] },
  });
  assertHas(await command("discover https://r.example --json", { env }), {
    code: 1,
    json: { error: { code: "SKILL_NOT_FOUND", reason: "http", status: 404, message: /./, url: /r\.example/ } },
  });
});

test("check passes a sound provider", async () => {
  assertHas(await command(`check ${live} --json`), {
    code: 0,
    json: { ok: true, valid: true, url: live + INDEX_PATH, descriptors: 2, errors: [], trust: { status: "unsigned" } },
  });
});

test("check reports each finding with its URL, and calls no skill", async () => {
  const absent = entry({ id: "example.a.absent", descriptor_url: `${ORIGIN}/absent.json` });
  const secret = entry({ id: "example.a.secret", descriptor_url: `${ORIGIN}/secret.json`, access: "private" });
  const { fetch, sentTo } = network({
    [INDEX_PATH]: ({ query }) => index(query.type ? [] : [entry(), absent, secret]),
    "/shout.json": descriptor({ version: "2.0.0" }),
  });
  const { code, json } = await command("check a.example --json", { env: await injecting(fetch) });
  assertHas({ code, ...json }, { code: 1, ok: false, valid: false });
  for (const finding of ["entry-mismatch", "unreachable", "private-entry", "type-filter", "cors"]) {
    assertLists(json.errors, { code: finding, url: /^https:\/\/a\.example\//, message: /./ });
  }
  assert.deepEqual(sentTo("/call"), []);
});

test("check --no-cors allows a host without CORS, and --strict fails on a warning", async () => {
  const staticHost = network({ [INDEX_PATH]: index(), "/shout.json": descriptor() });
  const env = await injecting(staticHost.fetch);
  assertHas(await command("check a.example", { env }), { code: 1 });
  assertHas(await command("check a.example --no-cors", { env }), { code: 0 });
  const { code, json } = await command("check a.example --no-cors --strict --json", { env });
  assertHas({ code, ...json }, { code: 1, ok: false, valid: true });
  assertLists(json.warnings, { code: "type-filter-ignored" });
});
