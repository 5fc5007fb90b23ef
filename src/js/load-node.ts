// `skill-sharing/node`. It loads no wasm, as the handler that it is given brings its own.
export * from "./node/api.js";
