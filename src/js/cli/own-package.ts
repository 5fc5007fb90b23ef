// Packs the package that this command is part of, as a file that npm installs.
import { readFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { glob } from "tinyglobby";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** `npm pack` cannot do this, as it runs the `prepare` script, which an installed copy does not have. */
export async function packOwnPackage(): Promise<{ name: string; bytes: Uint8Array }> {
  const read = (file: string) => readFile(path.join(ROOT, file));
  const { scripts: _scripts, devDependencies: _tools, ...manifest } = JSON.parse(String(await read("package.json")));
  const entries = [{ name: "package/package.json", data: Buffer.from(JSON.stringify(manifest, null, 2)) }];
  for (const file of await glob(["README.md", ...manifest.files], { cwd: ROOT })) {
    entries.push({ name: `package/${file}`, data: await read(file) });
  }
  return { name: `${manifest.name}-${manifest.version}.tgz`, bytes: gzipSync(createTar(entries)) };
}
