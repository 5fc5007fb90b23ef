// A strict TypeScript program that uses every released type and option still compiles.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { test } from "node:test";
import { inProject, write } from "./support/installed.js";
import { devTool, run } from "./support/processes.js";

const PROGRAMS = ["typed-documents", "typed-client", "typed-servers"];
const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: false,
  noEmit: true,
  target: "es2022",
  lib: ["es2023", "dom"],
  types: [],
};
const BUNDLER = { module: "esnext", moduleResolution: "bundler" };

for (const name of PROGRAMS) copyFileSync(inProject(`${name}.ts`), inProject(`${name}.cts`));

for (const [way, extension, options] of [
  ["as ES modules", "ts", { module: "nodenext" }],
  ["as CommonJS", "cts", { module: "nodenext" }],
  ["for a bundler", "ts", BUNDLER],
  ["for Workers", "ts", { ...BUNDLER, customConditions: ["workerd"] }],
]) {
  test(`the programs compile ${way}`, async () => {
    const files = PROGRAMS.map((name) => `${name}.${extension}`);
    write("tsconfig.json", { compilerOptions: { ...STRICT, ...options }, files });
    const { code, stdout, stderr } = await run(devTool("tsc"), ["--project", "."]);
    assert.equal(code, 0, stdout + stderr);
  });
}
