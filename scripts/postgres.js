// Finds or installs a Postgres server, and starts one on loopback for a test or a benchmark.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { fail, output, root, run } from "./commands.js";
import { findProgram, installWithApt } from "./programs.js";

const ON_DEBIAN = "/usr/lib/postgresql";
const FROM_CONDA = path.join(root, "target/postgres");

/** @returns {string} the folder that holds `initdb` and `postgres` */
export function findOrInstallPostgres() {
  if (!find() && !installWithApt("postgresql") && findProgram(["micromamba"])) {
    run("micromamba", ["create", "--quiet", "--yes", `--prefix=${FROM_CONDA}`, "--channel=conda-forge", "postgresql"]);
  }
  return find() ?? fail("Postgres is missing. Install version 15 or later, or set POSTGRES_BIN.");
}

function find() {
  if (process.env.POSTGRES_BIN) return process.env.POSTGRES_BIN;
  const versions = existsSync(ON_DEBIAN) ? readdirSync(ON_DEBIAN).toSorted((a, b) => Number(b) - Number(a)) : [];
  const elsewhere = [...versions.map((version) => path.join(ON_DEBIAN, version)), FROM_CONDA];
  const program = findProgram(
    ["postgres"],
    elsewhere.map((folder) => path.join(folder, "bin/postgres")),
  );
  return program && path.dirname(realpathSync(program));
}

/**
 * Starts a server with no data. It sorts text as English does, like most real databases, and so not by bytes.
 * @param {string[]} [settings] such as "fsync=off"
 */
export async function startPostgres(settings = []) {
  const programs = findOrInstallPostgres();
  const folder = mkdtempSync(path.join(tmpdir(), "skill-sharing-postgres-"));
  const password = randomUUID();
  writeFileSync(path.join(folder, "password"), password);
  const owner = unprivilegedUser();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { cwd: folder, ...owner };

  const text = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"];
  const access = ["--username=postgres", "--pwfile=password", "--auth=password"];
  await promisify(execFile)(path.join(programs, "initdb"), ["--pgdata=data", "--no-sync", ...text, ...access], options);

  const port = await freePort();
  const flags = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", ...settings];
  const server = spawn(path.join(programs, "postgres"), ["-D", "data", ...flags.map((flag) => `--${flag}`)], options);
  const exited = once(server, "exit");
  process.on("exit", () => server.kill("SIGQUIT"));
  let log = "";
  await new Promise((resolve, reject) => {
    server.stderr.on("data", (chunk) => (log += chunk).includes("ready to accept connections") && resolve(undefined));
    exited.then(() => reject(new Error(`Postgres did not start:\n${log}`)), reject);
  });

  return {
    urlOf: (database = "postgres") => `postgres://postgres:${password}@127.0.0.1:${port}/${database}`,
    log: () => log,
    async stop() {
      server.kill("SIGQUIT");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Postgres refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  return { uid: Number(output("id", ["-u", "nobody"])), gid: Number(output("id", ["-g", "nobody"])) };
}

/** Postgres cannot choose one itself. */
async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}
