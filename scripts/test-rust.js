// Runs the crate's tests, natively and in wasm. They do not need the package to be built.
import { run } from "./commands.js";
import { runWasmPack } from "./wasm-pack.js";

run("cargo", ["test", "--quiet"]);
runWasmPack("test", ["--node", "--lib", "--test", "validation"]);
