// Builds the schema engine, and bundles it into the folder that is named. This runs as a process of its own, so that the
// playground stays responsive meanwhile and outlives a failure.
import { cleanUpOnSignals, fail } from "../commands.js";
import { buildModules } from "../wasm.js";
import { bundleEngine } from "./bundles.js";

const folder = process.argv[2] ?? fail("Usage: node scripts/start/build-engine.js FOLDER");

cleanUpOnSignals();
// Cargo's list of crates would push the playground's address out of the terminal.
await buildModules(["engine"], { quiet: true });
await bundleEngine(folder);
