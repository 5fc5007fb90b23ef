// Builds www/dist from the package that is in dist/. Every URL in it is relative, so it works under any path.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { licencesOf } from "./licences.js";

const SITE = "www/dist";

export async function buildSite() {
  // This is imported late, because it may only just have been installed.
  const { build } = await import("esbuild");
  rmSync(SITE, { recursive: true, force: true });
  const { metafile } = await build({
    // The engine is named, so that `www/src/engine.ts` can ask for it again after a failed download.
    entryPoints: { main: "www/src/main.tsx", style: "www/styles/style.css", engine: "dist/js/load-engine-inline.js" },
    outdir: SITE,
    bundle: true,
    splitting: true,
    format: "esm",
    minify: true,
    metafile: true,
  });
  copySiteFiles(SITE, metafile);
}

/**
 * Adds the files that esbuild does not write: the page, its icon, and the licences of what was bundled.
 * @param {string} folder
 * @param {import("esbuild").Metafile} metafile
 */
export function copySiteFiles(folder, metafile) {
  for (const file of ["index.html", "icon.svg"]) cpSync(`www/${file}`, `${folder}/${file}`);
  const own = `skill-sharing\n\n${readFileSync("LICENSE-MIT", "utf8")}`;
  writeFileSync(`${folder}/licences.txt`, [own, ...licencesOf(metafile)].join("\n\n"));
}
