// Runs the package against public test data, which is not part of this repository.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { fail, run } from "./commands.js";

const folder = process.argv[2] ?? fail("Usage: npm run test:interop -- DIR");
const INTEROP_DATA = path.resolve(process.env.INIT_CWD ?? ".", folder);
for (const part of ["ssp", "jcs", "json-schema-test-suite", "openapi", "tool-retrieval"]) {
  if (!existsSync(path.join(INTEROP_DATA, part))) {
    fail(`${INTEROP_DATA} has no folder "${part}". docs/development.md says what it must hold.`);
  }
}

run("node", ["scripts/build.js"]);
const files = readdirSync("tests/interop").filter((name) => name.endsWith(".test.js"));
run("node", ["--test", "--test-reporter=spec", ...files.map((name) => `tests/interop/${name}`)], { INTEROP_DATA });
