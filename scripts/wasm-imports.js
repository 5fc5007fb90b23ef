// Writes the files through which the shell imports wasm: each module as text, the decoder of that text, and their types.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { run } from "./commands.js";
import { encodeWasm } from "./encode-wasm.js";
import { isFresh } from "./freshness.js";

export const GLUE = "src/js/wasm";

/** @param {string} name */
export function writeImports(name) {
  const encoded = encodeWasm(readFileSync(`${GLUE}/${name}_bg.wasm`));
  // Workers import the wasm file itself.
  writeType(`${name}_bg.d.wasm.ts`, "WebAssembly.Module");
  writeType(`${name}-inline.d.ts`, 'import("../decode-wasm.js").EncodedWasm');
  writeValue(`${name}-inline.js`, encoded);
}

export function buildDecoder() {
  if (isFresh(`${GLUE}/decoder.js`, ["build/decoder.wat", "scripts/wasm-imports.js"])) return;
  mkdirSync(GLUE, { recursive: true });
  run("wasm-as", ["build/decoder.wat", "--output", `${GLUE}/decoder.wasm`]);
  writeType("decoder.d.ts", "number[]");
  writeValue("decoder.js", [...readFileSync(`${GLUE}/decoder.wasm`)]);
}

/**
 * @param {string} file
 * @param {unknown} value
 */
function writeValue(file, value) {
  writeFileSync(`${GLUE}/${file}`, `export default ${JSON.stringify(value)};\n`);
}

/**
 * @param {string} file
 * @param {string} type
 */
function writeType(file, type) {
  writeFileSync(`${GLUE}/${file}`, `declare const value: ${type};\nexport default value;\n`);
}
