// Installs the package as users do. These tests download their tools, and the one named "git" builds from nothing.
import { findOrInstallChromium } from "./chromium.js";
import { run } from "./commands.js";

const named = process.argv.slice(2);

run("node", ["scripts/build.js"]);
const files = (named.length > 0 ? named : ["tools", "servers", "test-runners", "mcp-conformance", "crate"]).map(
  (name) => `tests/installs/${name}.test.js`,
);
// One file's downloads overlap with another's work.
run("node", ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], {
  CHROMIUM_PATH: await findOrInstallChromium(),
});
