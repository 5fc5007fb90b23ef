// Installs the tarball in a project outside the checkout, and loads its entries as that project would.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

const tarball = process.env.TARBALL;
if (!tarball) throw new Error("Set TARBALL to the absolute path of a packed skill-sharing tarball.");

export const project = realpathSync(mkdtempSync(path.join(tmpdir(), "skill-sharing-released-")));
process.on("exit", () => rmSync(project, { recursive: true, force: true }));

export const inProject = (name) => path.join(project, name);

/** Writes a file into the project, and returns its name. Any content but a string is written as JSON. */
export function write(name, content) {
  writeFileSync(inProject(name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  return name;
}

export function installWithNpm(folder) {
  const quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  execFileSync("npm", ["install", "--offline", "--prefix", folder, ...quietly, tarball], { cwd: folder });
}

/**
 * Does what npm does for a package without dependencies. npm takes seconds to start, and every test file has a project
 * of its own, so only entries.test.js waits for it.
 */
function install() {
  const folder = inProject("node_modules/skill-sharing");
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", tarball, "-C", folder, "--strip-components=1"]);
  const { bin, dependencies = {} } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  if (Object.keys(dependencies).length > 0) return installWithNpm(project);

  const program = path.join(folder, typeof bin === "string" ? bin : bin["skill-sharing"]);
  chmodSync(program, 0o755);
  mkdirSync(inProject("node_modules/.bin"));
  symlinkSync(program, inProject("node_modules/.bin/skill-sharing"));
}

write("package.json", { private: true, type: "module" });
install();
cpSync(new URL("../programs", import.meta.url), project, { recursive: true });

/** Only the tests' own requests to their loopback servers use this. */
export const realFetch = globalThis.fetch;
// If the package ever ignored its `fetch` option, the tests' made-up addresses must still not reach a network.
globalThis.fetch = () => Promise.reject(new Error("The test did not expect the global fetch to be used."));

const { importFromProject } = await import(pathToFileURL(inProject("import-from-project.js")));

/** Imports a specifier such as "skill-sharing/provider". */
export const load = importFromProject;
