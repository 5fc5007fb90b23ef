// `npm start` itself, with a `cargo` on PATH that holds back the engine's build until the test lets it go on or fail.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { discover, invoke } from "skill-sharing";
import { descriptorAt } from "../behaviour/fixtures.js";
import { openPage, siteFile } from "../harness/playground.js";

const REAL_CARGO = execFileSync("sh", ["-c", "command -v cargo"], { encoding: "utf8" }).trim();
const HELD_CARGO = `#!/bin/sh
folder=$(dirname "$0")
case "$*" in *--package=engine-wasm*)
  until [ -e "$folder/succeed" ] || [ -e "$folder/fail" ]; do sleep 0.1; done
  if [ -e "$folder/fail" ]; then echo "error: a planted failure" >&2; exit 101; fi
esac
exec "${REAL_CARGO}" "$@"
`;
/** Another test may hold Cargo's lock for a while. */
const PATIENCE_MS = 120_000;

const NEEDS_ENGINE = {
  ...descriptorAt("https://example.com"),
  inputs: [{ name: "code", type: "string", description: "", required: true, schema: { pattern: "^[0-9]+$" } }],
};

async function start(t, port = "0") {
  const folder = mkdtempSync(path.join(tmpdir(), "skill-sharing-"));
  writeFileSync(path.join(folder, "cargo"), HELD_CARGO, { mode: 0o755 });
  const env = { ...process.env, PORT: port, PATH: folder + path.delimiter + process.env.PATH };
  const child = spawn("node", ["scripts/start.js"], { env });
  // This waits for the output to close, so it also fails if a build is left running.
  const closed = once(child, "close");
  const stop = () => (child.kill(), closed);
  t.after(() => stop().then(() => rmSync(folder, { recursive: true })), { timeout: PATIENCE_MS });

  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (printed += chunk));
  async function prints(pattern) {
    const deadline = Date.now() + PATIENCE_MS;
    while (!pattern.test(printed) && child.exitCode === null && Date.now() < deadline) await sleep(50);
    return pattern.exec(printed) ?? assert.fail(`${pattern} is not in:\n${printed}`);
  }

  const [, url, provider, apiKey] = await prints(/Playground +(\S+)\nExample provider +(\S+).*\nIts API key +(\S+)\n/);
  const letEngine = (outcome) => writeFileSync(path.join(folder, outcome), "");
  return { url, provider, apiKey, prints, letEngine, stop };
}

async function openAt(t, url) {
  const browser = await openPage(t);
  await browser.page.goto(url);
  return browser;
}

async function assertNoVerdict({ page, sees }) {
  await sees("This descriptor is not fully checked yet");
  assert.equal(await page.locator(".verdict.good, .verdict.bad").count(), 0);
}

test("what needs no engine works while that is building, and the terminal and the page say so", async (t) => {
  const { url, provider, apiKey, prints } = await start(t);
  await prints(/The schema engine is still building/);
  const { skills } = await discover(provider, { credentials: { apiKey } });
  assert.equal((await invoke(skills[0], { text: "one two" }, { credentials: { apiKey } })).output.words, 2);

  const { page, sees, press, field } = await openAt(t, url);
  await sees("The schema engine is still building");
  await sees("Valid descriptor");
  await page.evaluate(axe.source);
  assert.deepEqual((await page.evaluate(() => globalThis.axe.run({ preload: false }))).violations, []);
  await press("Try this skill");
  await field("text").fill("to be or not to be");
  await press("Call");
  await sees('"words": 6');
});

test("a check that needs the engine has no verdict until it is built, and no work is lost then", async (t) => {
  const { url, prints, letEngine } = await start(t);
  const browser = await openAt(t, url);
  const { page, sees, press, field } = browser;
  await press("Try this skill");
  await field("text").fill("my work");
  await page.getByRole("tab", { name: "Validate" }).click();
  await field("Samples").selectOption("Broken: embedded schemas");
  await assertNoVerdict(browser);

  letEngine("succeed");
  await prints(/The schema engine is ready/);
  await sees("This descriptor has 2 errors");
  await sees("cannot be compiled");
  await page.getByText("still building").waitFor({ state: "detached" });
  await page.getByRole("tab", { name: "Try a skill" }).click();
  assert.equal(await field("text").inputValue(), "my work");
});

test("the form of a skill that needs the engine appears once that is built", async (t) => {
  const { url, prints, letEngine } = await start(t);
  const { page, sees, press, field, paste } = await openAt(t, url);
  await paste(NEEDS_ENGINE);
  await sees("not fully checked yet");
  await press("Try this skill");
  await sees("This skill cannot be tried yet");
  assert.equal(await page.getByRole("button", { name: "Call", exact: true }).count(), 0);

  letEngine("succeed");
  await prints(/The schema engine is ready/);
  await field("code").fill("letters");
  await sees(/must match/);
});

test("a failed build is reported, and the open page takes the engine from the next start", async (t) => {
  const first = await start(t);
  const browser = await openAt(t, first.url);
  await browser.field("Samples").selectOption("Broken: embedded schemas");
  first.letEngine("fail");
  await first.prints(/a planted failure[^]*The schema engine failed to build/);
  await browser.sees("The schema engine failed to build");
  await assertNoVerdict(browser);

  await first.stop();
  await browser.sees("npm start stopped");
  const second = await start(t, new URL(first.url).port);
  assert.equal(second.url, first.url);
  second.letEngine("succeed");
  await second.prints(/The schema engine is ready/);
  await browser.sees("This descriptor has 2 errors");
});

test("the static site neither asks about a build nor speaks of one", () => {
  const files = readdirSync(siteFile("."));
  assert.ok(files.includes("main.js"));
  const mentioning = files.filter((name) => /build-status|still building/.test(readFileSync(siteFile(name), "utf8")));
  assert.deepEqual(mentioning, []);
});
