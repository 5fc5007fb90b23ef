// Starts wasm that is held in the JavaScript, so that no runtime or bundler has a file to find.
import { type EncodedWasm, decodeWasm } from "./decode-wasm.js";

export function startInline(encoded: EncodedWasm, start: (module: WebAssembly.Module) => void): void {
  try {
    start(new WebAssembly.Module(decodeWasm(encoded)));
  } catch (cause) {
    throw new Error(
      "skill-sharing could not start its WebAssembly. " +
        "If this page has a Content Security Policy, add 'wasm-unsafe-eval' to its script-src.",
      { cause },
    );
  }
}
