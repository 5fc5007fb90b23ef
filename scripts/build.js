// Builds dist/, which with schema/ and docs/ is the npm package, and then the playground.
import { cpSync, rmSync } from "node:fs";
import { buildCommandLine } from "./cli.js";
import { run } from "./commands.js";
import { buildCommonJs } from "./commonjs.js";
import { setUp } from "./setup.js";
import { buildSite } from "./site.js";
import { checkSizes } from "./sizes.js";
import { GLUE, buildDecoder } from "./wasm-imports.js";
import { MODULES, buildModule } from "./wasm.js";

setUp();
buildDecoder();
MODULES.forEach(buildModule);

rmSync("dist", { recursive: true, force: true });
run("tsc", ["--project", "tsconfig.build.json"]);
cpSync(`${GLUE}/decoder.js`, "dist/js/wasm/decoder.js");
for (const name of MODULES) {
  // The bare wasm is for Workers, where the command line does not run.
  for (const file of [`${name}.js`, `${name}-inline.js`, ...(name === "audit" ? [] : [`${name}_bg.wasm`])]) {
    cpSync(`${GLUE}/${file}`, `dist/js/wasm/${file}`);
  }
}

buildCommonJs();
await buildCommandLine();
await buildSite();
await checkSizes();
