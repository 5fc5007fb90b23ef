// Bundles the command line with its libraries, so that the package has no dependencies for an app to install.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { licencesOf } from "./licences.js";

const SOURCE = "src/js/cli";
const OUTPUT = "dist/js/cli";

/** @type {import("esbuild").Plugin} */
const leaveThePackageOut = {
  name: "leave the package out",
  setup(build) {
    const isOurs = (/** @type {string} */ importer) => path.dirname(importer) === path.resolve(SOURCE);
    build.onResolve({ filter: /^\.\.\// }, ({ importer }) => (isOurs(importer) ? { external: true } : undefined));
  },
};

export async function buildCommandLine() {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  const { metafile } = await build({
    entryPoints: [`${SOURCE}/main.ts`],
    outdir: OUTPUT,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    minify: true,
    keepNames: true,
    metafile: true,
    plugins: [leaveThePackageOut],
    // The libraries that are written as CommonJS need a `require`.
    banner: {
      js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
    },
  });
  writeFileSync(`${OUTPUT}/licences.txt`, licencesOf(metafile).join("\n\n"));
}
