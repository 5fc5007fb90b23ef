// The provider with two libraries that the repository does not install: Express 4, and better-sqlite3, which compiles.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { after, before, test } from "node:test";
import { root } from "../../scripts/commands.js";
import { createConsumer } from "../harness/consumer.js";
import { reportPrinted } from "../harness/report.js";

// Its ready-made builds are not in the registry, so it is compiled. Unoptimised, that takes a fraction of the time.
Object.assign(process.env, { npm_config_build_from_source: "true", CFLAGS: "-O0", CXXFLAGS: "-O0" });

let consumer;
before(async () => {
  consumer = await createConsumer("tests/installs/servers");
  for (const part of ["behaviour", "samples"]) cpSync(`${root}tests/${part}`, consumer.file(part), { recursive: true });
});
after(() => consumer.remove());

test("toNodeHandler in Express 4", async (t) => {
  await reportPrinted(t, await consumer.run("node", "behaviour/server/run-node-handler.js"));
});

test("sqliteStore on better-sqlite3", async (t) => {
  await reportPrinted(t, await consumer.run("node", "behaviour/server/run-sqlite.js", "better-sqlite3"));
});

test("the types fit Node 24's, and those of both SQLite drivers", async () => {
  consumer.write(
    "program.ts",
    `import { createServer } from "node:http";
    import { DatabaseSync } from "node:sqlite";
    import Database from "better-sqlite3";
    import { toNodeHandler } from "skill-sharing/node";
    import { createProvider, sqliteStore } from "skill-sharing/provider";
    for (const store of [sqliteStore(new DatabaseSync("a.db")), sqliteStore(new Database("a.db"))]) {
      createServer(toNodeHandler(createProvider({ provider: { name: "A" }, skills: [], store })));
    }`,
  );
  const flags = [
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--lib",
    "es2022",
    "--types",
    "node",
  ];
  assert.equal(await consumer.run("tsc", ...flags, "program.ts").catch((error) => error.stdout), "");
});
