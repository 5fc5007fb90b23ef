// Builds dist/, which with schema/ and docs/ is the npm package, and then the playground.
import { cpSync, rmSync } from "node:fs";
import { bundleShell } from "./bundle-shell.js";
import { buildCommandLine } from "./cli.js";
import { run } from "./commands.js";
import { buildCommonJs } from "./commonjs.js";
import { buildMcpServer } from "./mcp-server.js";
import { buildSite } from "./site.js";
import { checkSizes } from "./sizes.js";
import { GLUE } from "./wasm-imports.js";
import { MODULES, buildModules } from "./wasm.js";

await buildModules(MODULES);

rmSync("dist", { recursive: true, force: true });
run("tsc", ["--project", "tsconfig.build.json"]);
const scripts = MODULES.flatMap((name) => [`${name}.js`, `${name}-inline.js`]);
// The bare wasm is for Workers, where the command line and its audit module do not run.
const bareModules = MODULES.filter((name) => name !== "audit").map((name) => `${name}_bg.wasm`);
for (const file of ["decoder.js", ...scripts, ...bareModules]) cpSync(`${GLUE}/${file}`, `dist/js/wasm/${file}`);

await buildMcpServer();
await buildCommonJs();
// This comes after the bundle for Jest, which replaces one of the modules.
await bundleShell();
await buildCommandLine();
await buildSite();
await checkSizes();
