// `validate` and `init`, and the manners that all subcommands share.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { KEY, NEEDS_KEY, constrained, descriptorAt, descriptorText, indexAt } from "../behaviour/fixtures.js";
import { bin, consumer, run, start } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const slip = descriptorText.replace('"POST"', '"post"');
const file = (name, content) => (consumer.write(name, content), name);

test("each subcommand has help with examples, and a wrong command line is exit code 2", async () => {
  for (const name of ["validate", "discover", "invoke", "wait", "cancel", "types", "check", "init", "serve", "mcp"]) {
    const { code, stdout } = await run([name, "--help"]);
    assert.ok(code === 0 && stdout.includes(`Examples:\n  skill-sharing ${name}`), name);
  }
  assert.match((await run(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  for (const [args, words] of [
    [[], /Usage/],
    [["valdate"], /Did you mean validate/],
    [["validate"], /missing required argument/],
    [["validate", "a", "--format", "xml"], /Allowed choices/],
    [["serve"], /one thing to serve/],
    [["serve", "a.js", "--mcp", "b"], /one thing to serve/],
    [["serve", "--openapi", "a", "--mcp", "b"], /cannot be used with/],
    [["serve", "a.js", "--include", "b"], /--include needs --openapi or --mcp/],
    [["mcp"], /name a target/],
    [["mcp", "--openapi", "-"], /standard input is the MCP host's/],
    [["mcp", "127.0.0.1:1", "--base-url", "b"], /--base-url needs --openapi/],
    [["init", "a.json", "--provider", "b"], /not both/],
    [["invoke", "a.json", "--no-wait", "--output", "b"], /cannot be used with/],
    [["discover", "not a domain"], /must be a domain/],
    [["invoke", "127.0.0.1:1", "--timeout", "soon"], /number of seconds/],
    [["invoke", "127.0.0.1:1", "--input", "text"], /name=value/],
  ]) {
    const { code, stdout, stderr } = await run(args);
    assert.deepEqual([code, stdout], [2, ""], args.join(" "));
    assert.match(stderr, words);
  }
});

test("a failure says whether the skill may have run, and names the flag for an option", async () => {
  const { origin } = await serve(({ method, url }) =>
    method === "GET"
      ? Response.json(descriptorAt(origin, { ...NEEDS_KEY, endpoint: { url } }))
      : new Response("", { status: Number(url.slice(-3)) }),
  );
  const call = (status, ...flags) =>
    run(["invoke", `${origin}/${status}`, "-i", "text=hi", ...flags], { env: { SKILL_SHARING_API_KEY: KEY } });
  const [failed, refused, worded] = await Promise.all([call(500, "--json"), call(403, "--json"), call(403)]);
  assert.deepEqual([failed.json().error.mayHaveRun, refused.json().error.mayHaveRun], [true, false]);
  assert.match(worded.stderr, /hint: .*--caller/);
});

test("a problem is shown with its place, its line, a caret and the hint", async () => {
  const line = '{"name":\t"日本語", "version": "1.2"}';
  const { code, stdout } = await run(["validate", file("a.json", slip), "-"], { input: line });
  assert.equal(code, 1);
  assert.deepEqual(stdout.split("\n").slice(0, 5), [
    'a.json:16:15: error: /endpoint/method must be "GET", "POST", "PUT" or "DELETE", not "post". [unknown-value]',
    '  16 |     "method": "post",',
    "     |               ^^^^^^",
    '  hint: Did you mean "POST"?',
    "✗ a.json: invalid descriptor, edition 1.0.0, 1 error, 0 warnings",
  ]);
  assert.ok(stdout.includes(`  1 | ${line.replace("\t", "  ")}\n    | ${" ".repeat(31)}^^^^^\n`), stdout);
  const minified = await run(["validate", "-"], { input: JSON.stringify(JSON.parse(slip)) });
  assert.match(minified.stdout, /\n  1 \| ….{50}"post".{64}…\n    \| {52}\^{6}\n/);
});

test("descriptors as people save them give the right verdict, or the cause", async () => {
  mkdirSync(consumer.file("my skills"));
  const clean = await run(["validate", "--json", "-"], { input: slip });
  for (const saved of [`\ufeff${slip}`, slip.replaceAll("\n", "\r\n")]) {
    const { errors } = (await run(["validate", "--json", file("my skills/é 1.json", saved)])).json().files[0];
    const place = ({ path, location }) => [path, location.line, location.column];
    assert.deepEqual(errors.map(place), clean.json().files[0].errors.map(place));
  }
  for (const [saved, cause] of [
    [Buffer.from(`\ufeff${descriptorText}`, "utf16le"), /not UTF-8[^]*UTF-16/],
    [Buffer.from(`\ufeff${descriptorText}`, "utf16le").swap16(), /not UTF-8[^]*UTF-16/],
    [Buffer.from(descriptorText, "utf16le"), /UTF-16/],
    [Buffer.from(descriptorText.replace("Summarize", "Résumé"), "latin1"), /:6:13: error: The text is not UTF-8/],
    [`// Mine\n${descriptorText}`, /:1:1: [^]*comment/],
    ["", /empty/],
    [" ".repeat(9 << 20), /larger than 8 MiB/],
  ]) {
    const { code, stdout } = await run(["validate", file("saved.json", saved)]);
    assert.equal(code, 1);
    assert.match(stdout, cause);
  }
});

test("it takes indexes and URLs, compiles schemas, and goes on past a file that it cannot read", async () => {
  const { origin } = await serve(({ url }) =>
    url.endsWith("gone") ? new Response("", { status: 404 }) : new Response(slip),
  );
  const schemas = file("schemas.json", JSON.stringify(constrained({ pattern: "(" }, "")));
  const index = file("index.json", JSON.stringify(indexAt("https://a.example")));
  const { code, json } = await run([
    "validate",
    "--json",
    "absent.json",
    index,
    schemas,
    `${origin}/a`,
    `${origin}/gone`,
  ]);
  assert.deepEqual([code, json().ok], [2, false]);
  assert.deepEqual(
    json().files.map(({ kind, errors, error }) => [kind, errors[0]?.code ?? error?.code]),
    [
      [undefined, "USAGE_ERROR"],
      ["index", undefined],
      ["descriptor", "invalid-schema"],
      ["descriptor", "unknown-value"],
      [undefined, "SKILL_NOT_FOUND"],
    ],
  );
  assert.match((await run(["validate", "my skills"])).stderr, /Cannot read my skills: .*directory/);
});

test("a pattern that the shell has not expanded is expanded, unless a file has that name", async () => {
  mkdirSync(consumer.file("all (new)/deep"), { recursive: true });
  const [b, a, deep, bracketed] = ["b.json", "a.json", "deep/c.json", "[ab].json"].map((name) =>
    file(`all (new)/${name}`, descriptorText),
  );
  file("all (new)/notes.txt", "Not JSON");
  const patterns = ["all (new)/*.json", "all*/**/c.json", bracketed, consumer.file("all (new)/?.json"), "none/*.json"];
  const { code, json } = await run(["validate", "--json", ...patterns]);
  assert.deepEqual(
    json().files.map(({ file: name, valid }) => valid && name),
    [bracketed, a, b, deep, bracketed, consumer.file(a), consumer.file(b), false],
  );
  assert.deepEqual([code, json().files.at(-1).file], [2, "none/*.json"]);
});

test("validate and discover do not offer --origin, and say that it does nothing", async () => {
  const { origin } = await serve(() => Response.json(indexAt("https://a.example")));
  for (const name of ["validate", "discover"]) {
    assert.doesNotMatch((await run([name, "--help"])).stdout, /--origin <origin>/);
    const { code, stderr } = await run([name, origin, "--origin", "b.example"]);
    assert.deepEqual([code, stderr.startsWith(`warning: --origin has no effect on ${name}`)], [0, true]);
  }
});

test("the variable of a host's own secret is not that of a host which looks like it", async () => {
  // The command's `fetch` is replaced, so these hosts are never contacted.
  const preload = file(
    "echo.js",
    `globalThis.fetch = async ({ headers }) => (console.error(headers.get("x-api-key")), new Response("{}"));`,
  );
  const env = {
    NODE_OPTIONS: `--import=./${preload}`,
    SKILL_SHARING_API_KEY_API_A_EXAMPLE: "dotted",
    SKILL_SHARING_API_KEY_MY__A_EXAMPLE: "hyphened",
  };
  const urls = ["api.a.example", "api-a.example", "my-a.example", "my.a.example"].map((host) => `https://${host}/a`);
  assert.equal((await run(["validate", ...urls], { env })).stderr, "dotted\nnull\nhyphened\nnull\n");
});

test("--strict fails on a warning, and --format github writes annotations in which text stays text", async () => {
  const name = file("a,b:c.json", JSON.stringify(descriptorAt("https://a.example", { id: "100%\n::error::x" })));
  assert.equal((await run(["validate", name])).code, 0);
  const { code, stdout } = await run(["validate", "--strict", "--format", "github", name]);
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^::warning file=a%2Cb%3Ac.json,line=1,col=38,title=unqualified-id::\/id is "100%25\\u000a::error::x".*\n✗ .*\n$/,
  );
});

test("colour follows the terminal and NO_COLOR", async () => {
  const line = `'${bin()}' validate ${file("a.json", slip)}`;
  const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qc", line, "/dev/null"];
  const hasColour = async (env) => (await run(args, { command: "script", env })).stdout.includes("\x1b[31merror");
  assert.equal(await hasColour({ TERM: "xterm", NO_COLOR: "" }), true);
  assert.equal(await hasColour({ TERM: "xterm", NO_COLOR: "1" }), false);
});

test("a closed pipe ends quietly, with the verdict's exit code", async () => {
  const { child, ended } = start(["validate", ...Array(300).fill(file("a.json", slip))]);
  child.stdout.destroy();
  const { code, stderr } = await ended;
  assert.deepEqual([code, stderr], [1, ""]);
});

test("init writes a descriptor that passes --strict, and never overwrites a file", async () => {
  assert.equal((await run(["init"])).code, 0);
  assert.equal((await run(["validate", "--strict", "skill.json"])).code, 0);
  symlinkSync(file("mine.json", "Mine"), consumer.file("link.json"));
  for (const name of ["mine.json", "link.json"]) {
    const { code, stderr } = await run(["init", name]);
    assert.deepEqual([code, readFileSync(consumer.file("mine.json"), "utf8")], [2, "Mine"]);
    assert.match(stderr, /already exists/);
  }
});

test("the command that init suggests works", async () => {
  const env = { PATH: `${dirname(bin())}${delimiter}${process.env.PATH}`, npm_command: "" };
  for (const name of ["first.json", "Ann's $skill (1).json", "-x.json"]) {
    const [, suggested] = /check it with: (.*)/.exec((await run(["init", "--", name], { env })).stdout);
    const { code, stdout } = await run(["-c", suggested], { command: "sh", env });
    assert.deepEqual([code, stdout.includes(`${name}: valid descriptor`)], [0, true], suggested);
  }
  const { stdout } = await run(["--offline", "skill-sharing", "init", "second.json"], { command: "npx" });
  assert.match(stdout, /with: npx skill-sharing validate second\.json\n/);
});
