// The main job, from the tarball, through each tool with its default settings.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { chromium } from "playwright-core";
import { findOrInstallChromium } from "../../scripts/chromium.js";
import { createConsumer } from "../harness/consumer.js";
import { listen } from "../harness/servers.js";
import { EXPECTED, startShouting } from "../harness/shouting.js";
import { startWorker } from "../harness/workerd.js";
import { blocksOf } from "../manual/blocks.js";

let consumer, provider, browser;
before(async () => {
  [consumer, provider] = [await createConsumer("tests/installs/app"), await startShouting()];
  browser = await chromium.launch({ executablePath: await findOrInstallChromium() });
  Object.assign(consumer.env, { PROVIDER: provider.origin, EXPECTED });
});
after(async () => [await browser.close(), provider.close(), consumer.remove()]);

const tool = (name) => consumer.file(`node_modules/.bin/${name}`);

async function assertPageWorks(origin) {
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`${origin}/?provider=${provider.origin}`);
  const shown = await page.textContent("output:not(:empty)").catch((error) => error.message);
  assert.deepEqual({ shown, errors }, { shown: EXPECTED, errors: [] });
  await page.close();
}

/** Serves the consumer's scripts, under a page with these tags. */
async function assertScriptWorks(t, tags) {
  const site = await listen((request, response) => {
    const file = consumer.file(request.url);
    if (!/\.m?js$/.test(file)) return response.setHeader("content-type", "text/html").end(`<output></output>${tags}`);
    if (!existsSync(file)) return response.writeHead(404).end();
    response.setHeader("content-type", "text/javascript").end(readFileSync(file));
  });
  t.after(site.close);
  await assertPageWorks(site.origin);
}

/** Runs a tool's server until the test ends, and gives the origin that it prints. */
async function start(t, name, ...args) {
  const child = spawn(tool(name), args, {
    cwd: consumer.folder,
    env: consumer.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => child.kill());
  let printed = "";
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
    const origin = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(stripVTControlCharacters((printed += chunk)));
    if (origin) return origin[0];
  }
  assert.fail(printed);
}

for (const [runtime, ...flags] of [["node"], ["deno", "run", "--allow-net=127.0.0.1"], ["bun", "--no-install"]]) {
  test(runtime, async () => {
    assert.equal((await consumer.run(runtime, ...flags, "process.js", provider.origin)).trim(), EXPECTED);
  });
}

test("node, by require", async () => {
  assert.equal((await consumer.run("node", "required.cjs", provider.origin)).trim(), "true HELLO true");
});

test("a page with no bundler", async (t) => {
  const [map] = blocksOf("docs/getting-started.md", "html");
  await assertScriptWorks(t, `${map}<script type="module" src="/src/index.js"></script>`);
});

test("esbuild, for a page", async (t) => {
  await consumer.run("esbuild", "src/index.js", "--bundle", "--outfile=out/page.js");
  await assertScriptWorks(t, '<script src="/out/page.js"></script>');
});

test("esbuild, minified and inlined in a page that names no charset", async (t) => {
  await consumer.run("esbuild", "src/index.js", "--bundle", "--minify", "--outfile=out/minified.js");
  await assertScriptWorks(t, `<script>${readFileSync(consumer.file("out/minified.js"), "utf8")}</script>`);
});

test("esbuild, for Node", async () => {
  await consumer.run("esbuild", "required.cjs", "--bundle", "--platform=node", "--outfile=out/program.cjs");
  assert.equal((await consumer.run("node", "out/program.cjs", provider.origin)).trim(), "true HELLO true");
});

test("webpack", async (t) => {
  await consumer.run(tool("webpack"));
  await assertScriptWorks(t, '<script src="/dist/main.js"></script>');
});

test("vite build", async (t) => {
  await consumer.run(tool("vite"), "build");
  await assertPageWorks(await start(t, "vite", "preview", "--host=127.0.0.1"));
});

test("vite's dev server", async (t) => {
  await assertPageWorks(await start(t, "vite", "--host=127.0.0.1"));
});

test("vite's SSR, built and in development", async () => {
  await consumer.run(tool("vite"), "build", "--ssr=process.js");
  consumer.write(
    "development.js",
    `const server = await (await import("vite")).createServer({ server: { middlewareMode: true, ws: false } });
    await server.ssrLoadModule("/process.js").finally(server.close);`,
  );
  for (const script of ["dist/process.js", "development.js"]) {
    assert.equal((await consumer.run("node", script, provider.origin)).trim().split("\n").at(-1), EXPECTED);
  }
});

test("vitest", async () => {
  assert.equal(
    JSON.parse(await consumer.run(tool("vitest"), "run", "job.spec.js", "--reporter=json")).numPassedTests,
    1,
  );
});

test("next, in a client component and a route handler", async (t) => {
  await consumer.run(tool("next"), "build");
  const origin = await start(t, "next", "start", "--hostname=127.0.0.1", "--port=0");
  await assertPageWorks(origin);
  assert.equal(await (await fetch(`${origin}/job?provider=${provider.origin}`)).text(), EXPECTED);
});

test("wrangler, and then workerd", async (t) => {
  const worker = await startWorker(consumer, "worker.js");
  t.after(worker.close);
  assert.equal(await worker.ask(provider.origin), EXPECTED);
});

test("publint and are-the-types-wrong find nothing", async () => {
  assert.match(await consumer.run(tool("publint"), "--strict", consumer.tarball), /All good/);
  assert.match(await consumer.run(tool("attw"), "--no-definitely-typed", consumer.tarball), /No problems found/);
});

test("strict TypeScript needs no dom library, in either module format", async () => {
  consumer.write("typed.cts", readFileSync(consumer.file("typed.ts")));
  const strict = ["--noEmit", "--strict", "--skipLibCheck", "false", "--module", "node16", "--lib", "es2022"];
  for (const program of [
    ["typed.ts", "typed.cts"],
    ["typed.ts", "typed-platform.ts", "--types", "node"],
    ["typed.ts", "typed-platform.ts", "--types", "@cloudflare/workers-types"],
  ]) {
    assert.equal(await consumer.run("tsc", ...strict, ...program).catch((error) => error.stdout), "");
  }
});
