// Runs every test that needs nothing outside this repository.
import { readdirSync } from "node:fs";
import { findOrInstallChromium } from "./chromium.js";
import { output, root, run, runTogether } from "./commands.js";
import { findOrInstallFirefox } from "./firefox.js";
import { findOrInstallNode24 } from "./node-24.js";
import { findOrInstallPostgres } from "./postgres.js";
import { installPackages, setUpRust } from "./setup.js";

setUpRust();
await installPackages();
const programs = {
  CHROMIUM_PATH: await findOrInstallChromium(),
  FIREFOX_PATH: await findOrInstallFirefox(),
  NODE_24_PATH: findOrInstallNode24(),
  POSTGRES_BIN: findOrInstallPostgres(),
};
// Much of a build leaves a core idle, so the crate's tests run beside it.
await runTogether("scripts/build.js", "scripts/test-rust.js");

const files = ["package", "command", "manual", "playground", "released"]
  .flatMap((folder) => readdirSync(`tests/${folder}`).map((name) => `tests/${folder}/${name}`))
  .filter((file) => file.endsWith(".test.js"));
const TARBALL = `${root}target/${output("npm", ["pack", "--silent", "--pack-destination=target"])}`;
// Only two files run at a time, because each starts whole runtimes.
run("node", ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], { ...programs, TARBALL });
