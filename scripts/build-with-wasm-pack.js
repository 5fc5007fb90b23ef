// Builds the core with wasm-pack, into target/wasm-pack.
import path from "node:path";
import { root } from "./commands.js";
import { installPackages } from "./setup.js";
import { runWasmPack } from "./wasm-pack.js";
import { CARGO_ENV } from "./wasm.js";

// wasm-opt comes from npm.
await installPackages();
const where = ["--out-dir", path.join(root, "target", "wasm-pack"), "--out-name", "core"];
runWasmPack("build", ["--target", "web", "--no-pack", ...where, "build/core-wasm"], CARGO_ENV);
