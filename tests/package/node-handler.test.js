// `toNodeHandler` on each runtime that has `node:http`, with Express 5. `tests/installs/servers.test.js` adds Express 4.
import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import http2 from "node:http2";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { findOrInstallNode24 } from "../../scripts/node-24.js";
import { createConsumer } from "../harness/consumer.js";
import { reportPrinted } from "../harness/report.js";
import { listen } from "../harness/servers.js";

let consumer;
before(async () => {
  consumer = await createConsumer();
  consumer.link("express");
  consumer.write("node.js", 'export * from "skill-sharing/node";');
});
after(() => consumer.remove());

for (const [runtime, ...command] of [
  ["this Node", "node"],
  ["Node 24", findOrInstallNode24()],
  ["Deno", "deno", "run", "--allow-net=127.0.0.1", "--allow-env", "--allow-read"],
  ["Bun", "bun", "--no-install"],
]) {
  test(runtime, async (t) => reportPrinted(t, await consumer.run(...command, "behaviour/server/run-node-handler.js")));
}

test("it serves HTTP/2 as well", async (t) => {
  const { toNodeHandler } = await consumer.load("node.js");
  const fetch = async (request) => Response.json([request.url, await request.text(), request.signal.aborted]);
  const server = http2.createServer(toNodeHandler({ fetch }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const session = http2.connect(origin);
  t.after(() => [session.destroy(), server.close()]);
  const stream = session.request({ ":method": "POST", ":path": "/a?b" }).end("hi");
  assert.deepEqual(await json(stream), [`${origin}/a?b`, "hi", false]);
});

test("a signal that has outlived all use of its request still aborts", { timeout: 10_000 }, async (t) => {
  const { toNodeHandler } = await consumer.load("node.js");
  setFlagsFromString("--expose-gc");
  const signals = [];
  const server = await listen(
    toNodeHandler({ fetch: (request) => (signals.push(request.signal), new Promise(() => {})) }),
  );
  t.after(server.close);
  const call = get(server.origin).on("error", () => {});
  do await sleep(10);
  while (signals.length === 0);
  runInNewContext("gc")();
  call.destroy();
  await once(signals[0], "abort");
});

test("the types fit node:http, Express and the database drivers, and need none of them", async () => {
  const check = (...flags) =>
    consumer
      .run("tsc", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", ...flags)
      .catch((error) => error.stdout);
  const imports = `import { toNodeHandler } from "skill-sharing/node";
    import { createProvider, postgresStore, sqliteStore } from "skill-sharing/provider";
    const provider = createProvider((env: { NAME: string }) => ({ provider: { name: env.NAME }, skills: [] }));`;
  consumer.write(
    "alone.ts",
    `${imports}
    toNodeHandler(provider, { env: { NAME: "A" } });
    toNodeHandler({ fetch: () => new Response() });
    // @ts-expect-error
    toNodeHandler(provider, { env: { NAME: 1 } });
    // @ts-expect-error
    sqliteStore("skills.db");`,
  );
  assert.equal(await check("--skipLibCheck", "false", "alone.ts"), "");

  consumer.link("@types/node", "@types/express", "@types/pg", "pg", "@electric-sql/pglite");
  consumer.write(
    "together.ts",
    `${imports}
    import { createServer } from "node:http";
    import { createSecureServer } from "node:http2";
    import { PGlite } from "@electric-sql/pglite";
    import express from "express";
    import pg from "pg";
    createServer(toNodeHandler(provider));
    createSecureServer({}, toNodeHandler(provider));
    express().use(toNodeHandler(provider)).use("/api", toNodeHandler(provider)).get("/a", toNodeHandler(provider));
    [new pg.Pool(), new pg.Client(), new PGlite()].map(postgresStore);`,
  );
  assert.equal(await check("--skipLibCheck", "--exactOptionalPropertyTypes", "--types", "node", "together.ts"), "");
});
