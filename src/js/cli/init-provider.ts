// `skill-sharing init --provider`
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { UsageError } from "./failure.js";
import { describeSystemError } from "./files.js";
import { packOwnPackage } from "./own-package.js";
import { asArgument } from "./shell-words.js";
import { printable, stdout, toJson } from "./terminal.js";

const PROVIDER = `// @ts-check
import { createProvider, defineSkill } from "skill-sharing/provider";
import { z } from "zod";

const greet = defineSkill({
  id: "com.example.greet-v1",
  description: "Greets someone by name",
  input: z.object({
    name: z.string().min(1).describe("Whom to greet"),
    loudly: z.boolean().default(false).describe("Whether to shout"),
  }),
  output: z.object({ greeting: z.string() }),
  run({ name, loudly }) {
    const greeting = \`Hello, \${name}!\`;
    return { greeting: loudly ? greeting.toUpperCase() : greeting };
  },
});

export default createProvider({
  provider: { name: "Example" },
  skills: [greet],
});
`;

/** Tells editors and `tsc` how to check the provider. */
const TSCONFIG = {
  compilerOptions: {
    module: "nodenext",
    target: "es2022",
    strict: true,
    allowJs: true,
    noEmit: true,
    skipLibCheck: true,
  },
};

const asFile = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

async function filesOf(folder: string): Promise<Map<string, string | Uint8Array>> {
  // The package is in no registry, where its name could be a stranger's. So the project gets a copy of this one.
  const tarball = await packOwnPackage();
  const name =
    path
      .basename(path.resolve(folder))
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const manifest = {
    name: [...name, "skills"].join("-").replace(/skills-skills$/, "skills"),
    private: true,
    type: "module",
    scripts: { start: "skill-sharing serve provider.js" },
    dependencies: { "skill-sharing": `file:${tarball.name}`, zod: "^4.2.0" },
  };
  const files = new Map<string, string | Uint8Array>([
    ["package.json", asFile(manifest)],
    ["provider.js", PROVIDER],
    ["tsconfig.json", asFile(TSCONFIG)],
    [tarball.name, tarball.bytes],
  ]);
  // A new repository often has one already.
  if (!existsSync(path.join(folder, ".gitignore"))) files.set(".gitignore", "node_modules\n");
  return files;
}

/** Writes all of the files, or leaves none. */
async function writeAll(folder: string, files: Map<string, string | Uint8Array>): Promise<void> {
  const written: string[] = [];
  let file = folder;
  try {
    await mkdir(folder, { recursive: true });
    for (const [name, content] of files) {
      file = path.join(folder, name);
      // With "wx", the write fails if a file or a link is already there.
      await writeFile(file, content, { flag: "wx" });
      written.push(file);
    }
  } catch (error) {
    await Promise.all(written.map((ours) => rm(ours)));
    throw new UsageError(
      `Cannot write ${file}: ${describeSystemError(error)}. No file was changed. Name another folder.`,
    );
  }
}

export async function initProvider(folder: string, flags: { json?: boolean }): Promise<void> {
  const files = await filesOf(folder);
  await writeAll(folder, files);
  if (flags.json) return stdout.line(toJson({ directory: folder, files: [...files.keys()] }));
  const lines = [
    `Wrote a provider to ${path.join(folder, "provider.js")}. Start it with:`,
    "",
    ...(path.relative(".", folder) ? [`  cd ${asArgument(folder)}`] : []),
    "  npm install",
    "  npm start",
    "",
    "Then call it from another terminal in that folder, at the address that it prints:",
    "",
    "  npx skill-sharing invoke 127.0.0.1:8787 --input name=Ann",
  ];
  for (const line of lines) stdout.line(printable(line));
}
