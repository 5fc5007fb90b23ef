// Bundles the package as one CommonJS file for Jest, whose `require` cannot load an ES module. The entries in it start
// when they are first required, and share their modules as they do elsewhere.
import path from "node:path";

/** @type {import("esbuild").Plugin} The package holds each module as a file too, so its text need not be repeated. */
const readWasmFromFiles = {
  name: "read wasm from files",
  setup(build) {
    build.onLoad({ filter: /\/js\/wasm\/\w+-inline\.js$/ }, ({ path: file }) => ({
      contents: `export default "${path.basename(file, "-inline.js")}_bg.wasm";`,
    }));
    build.onLoad({ filter: /\/js\/decode-wasm\.js$/ }, () => ({
      contents: `export const decodeWasm = (name) =>
        jest.requireActual("node:fs").readFileSync(\`\${__dirname}/../js/wasm/\${name}\`);`,
    }));
  },
};

/**
 * @param {string[]} loaders the entries' files in dist/js
 * @param {string} outfile
 */
export async function buildForJest(loaders, outfile) {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  // `jest.spyOn` cannot replace a getter, so `load` copies the exports.
  const contents = `const entries = { ${loaders.map((name) => `"${name}": () => require("./${name}")`)} };
    exports.load = (name) => Object.defineProperty({ ...entries[name]() }, "__esModule", { value: true });`;
  await build({
    stdin: { contents, resolveDir: "dist/js" },
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    banner: { js: '"use strict";' },
    keepNames: true,
    inject: ["scripts/jest-globals.js"],
    plugins: [readWasmFromFiles],
  });
}
