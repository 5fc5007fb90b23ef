// Runs rustfmt and Clippy. They do not need the package to be built.
import { output, run } from "./commands.js";
import { WASM_TARGET, setUpRust } from "./setup.js";

setUpRust();
if (!output("cargo", ["fmt", "--version"])) run("rustup", ["component", "add", "rustfmt"]);
if (!output("cargo", ["clippy", "--version"])) run("rustup", ["component", "add", "clippy"]);

run("cargo", ["fmt", "--all", "--check"]);
const clippy = ["clippy", "--quiet", "--workspace", "--all-targets"];
const strictly = ["--", "--deny", "warnings"];
run("cargo", [...clippy, "--no-default-features", ...strictly, "--cfg=fuzzing"]);
run("cargo", [...clippy, "--exclude=fuzz", "--exclude=bind", `--target=${WASM_TARGET}`, ...strictly]);
