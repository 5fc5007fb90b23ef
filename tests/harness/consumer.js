// A project outside the checkout that has installed the packed tarball, as a user's would.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { root } from "../../scripts/commands.js";

/** Keeps the tools from calling home. */
const OFFLINE = {
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_SEND_METRICS: "false",
};

const LIBRARIES = ["chai", "hono", "@hono/node-server"].map((name) => `node_modules/${name}`);
/** These are large, so they are linked and not copied. */
const SCHEMA_LIBRARIES = ["zod", "valibot", "@valibot/to-json-schema", "arktype"];

/** `app` is a project to start from, with its lock file. Without one, it gets the suite and the examples. */
export async function createConsumer(app) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "skill-sharing-")));
  const env = { ...process.env, ...OFFLINE, WRANGLER_LOG_PATH: folder };
  const consumer = {
    folder,
    env,
    file: (name) => path.join(folder, name),
    write: (name, text) => writeFileSync(consumer.file(name), text),
    run: async (command, ...args) =>
      (await promisify(execFile)(command, args, { cwd: folder, env, timeout: 180_000 })).stdout,
    load: (name = "reexport.js") => import(pathToFileURL(consumer.file(name))),
    /** Lets the project import these of the repository's own packages. */
    link(...names) {
      for (const name of names.map((one) => `node_modules/${one}`).filter((one) => !existsSync(consumer.file(one)))) {
        mkdirSync(path.dirname(consumer.file(name)), { recursive: true });
        symlinkSync(path.join(root, name), consumer.file(name));
      }
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
  if (app) {
    cpSync(path.join(root, app), folder, { recursive: true });
    await consumer.run("npm", "ci", "--include=dev", "--no-audit");
  } else consumer.write("package.json", '{ "type": "module", "private": true }');
  consumer.tarball = process.env.TARBALL ?? consumer.file((await consumer.run("npm", "pack", root, "--silent")).trim());
  await consumer.run("npm", "install", "--offline", "--no-audit", consumer.tarball);
  if (!app) addSuite(consumer);
  return consumer;
}

function addSuite(consumer) {
  consumer.write("reexport.js", 'export * from "skill-sharing";');
  for (const part of ["provider", "registry", "tools"])
    consumer.write(`${part}.js`, `export * from "skill-sharing/${part}";`);
  for (const part of ["tests/behaviour", "tests/samples", "examples", ...LIBRARIES]) {
    cpSync(path.join(root, part), consumer.file(part.replace("tests/", "")), { recursive: true });
  }
  consumer.link(...SCHEMA_LIBRARIES);
}
