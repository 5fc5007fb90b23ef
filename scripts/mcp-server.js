// Bundles the server of `createMcpHandler` with the MCP SDK, so that the package has no dependencies for an app to install.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { licencesOf } from "./licences.js";

const SOURCE = "src/js/mcp/server";
const OUTPUT = "dist/js/mcp/server";

/** @type {import("esbuild").Plugin} */
const leaveThePackageOut = {
  name: "leave the package out",
  setup(build) {
    build.onResolve({ filter: /^\.\.\/.*\.js$/ }, ({ path: name, resolveDir }) => {
      const file = path.relative("src/js", path.resolve(resolveDir, name)).replaceAll(path.sep, "/");
      return file.startsWith("../") ? undefined : { path: `../../${file}`, external: true };
    });
  },
};

export async function buildMcpServer() {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  const { metafile } = await build({
    entryPoints: [`${SOURCE}/answer.ts`],
    outfile: `${OUTPUT}/bundle.js`,
    bundle: true,
    format: "esm",
    // The SDK's build for browsers needs nothing of Node, and generates no code, so it runs everywhere.
    platform: "browser",
    target: "es2022",
    minify: true,
    keepNames: true,
    metafile: true,
    inject: ["scripts/mcp-globals.js"],
    plugins: [leaveThePackageOut],
  });
  writeFileSync(`${OUTPUT}/licences.txt`, licencesOf(metafile).join("\n\n"));
}
