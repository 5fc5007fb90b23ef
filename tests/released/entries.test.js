// Every entry of the package has its released exports, by `import`, by `require` and on Workers.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { assertHas, assertLists } from "./support/assertions.js";
import { descriptor, inSignedEdition, input } from "./support/documents.js";
import { inProject, installWithNpm, load, write } from "./support/installed.js";
import { run, runForJson } from "./support/processes.js";

const STORES = ["d1Store", "denoKvStore", "memoryStore"];
const EXPORTS = {
  main: [
    "SkillError",
    "beginAuthorization",
    "checkSchemas",
    "createClient",
    "discover",
    "finishAuthorization",
    "generateSigningKey",
    "getDescriptor",
    "getStatus",
    "inputSchema",
    "invoke",
    "isCompatible",
    "parseDescriptor",
    "serializeDescriptor",
    "signDocument",
    "submit",
    "validateDescriptor",
    "validateIndex",
    "validateInputs",
    "verifyDocument",
    "waitFor",
  ],
  provider: ["SkillError", "createProvider", "generateSigningKey", ...STORES],
  registry: ["SkillError", "createRegistry", ...STORES],
  tools: ["SkillError", "toTools"],
};

/** `report` comes from programs/use-entries.js. */
function assertEntriesWork(report) {
  for (const [entry, names] of Object.entries(EXPORTS)) {
    const missing = names.filter((name) => !report.functions[entry].includes(name));
    assert.deepEqual(missing, [], `The ${entry} entry lacks exports.`);
  }
  assertHas(report, { output: "HI", refusal: "invalid-inputs", hasOneErrorClass: true });
}

test("npm installs the tarball, and links its command", async () => {
  const folder = inProject("by-npm");
  mkdirSync(folder);
  installWithNpm(folder);
  const command = path.join(folder, "node_modules/.bin/skill-sharing");
  assertHas(await run(command, ["--version"]), { code: 0, stdout: /^\d+\.\d+\.\d+/ });
});

test("the entries work by import", async () => {
  assertEntriesWork(await runForJson(process.execPath, ["import-entries.js"]));
});

test("the entries work by require", async () => {
  assertEntriesWork(await runForJson(process.execPath, ["require-entries.cjs"]));
});

test("the entries work in workerd, under the workerd condition", async (t) => {
  // These are wrangler's default conditions and kinds of module.
  const moduleTypes = { ".js": "ESModule", ".wasm": "CompiledWasm", ".bin": "Data", ".txt": "Text" };
  const folder = inProject("bundled");
  await build({
    entryPoints: [inProject("worker.js")],
    outdir: folder,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".wasm": "copy", ".bin": "copy", ".txt": "copy" },
  });
  const files = ["worker.js", ...readdirSync(folder).filter((name) => name !== "worker.js")];
  const worker = new Miniflare({
    cf: false,
    // At later dates a Worker may compile wasm while it starts, so the default entries would pass too.
    compatibilityDate: "2025-01-01",
    d1Databases: ["DB"],
    modulesRoot: folder,
    modules: files.map((name) => ({ type: moduleTypes[path.extname(name)], path: path.join(folder, name) })),
  });
  t.after(() => worker.dispose());
  const reply = await worker.dispatchFetch("http://localhost/");
  const text = await reply.text();
  assert.equal(reply.status, 200, text);
  assertEntriesWork(JSON.parse(text));
});

test("the engine entry loads the engine up front", async () => {
  const schema = { allOf: [{ patternProperties: { "^a": true } }], unevaluatedProperties: false };
  const documents = [descriptor({ inputs: [input("map", "object", { schema })] }), { map: { b: 1 } }];
  const args = ["engine-up-front.js", ...documents.map((document) => JSON.stringify(document))];
  const verdict = await runForJson(process.execPath, args);
  assert.equal(verdict.valid, false);
  assertLists(verdict.errors, { path: /^\/map/ });
});

test("the schemas and package.json can be imported and required", async () => {
  const names = ["schema/1.0.0/schema.json", "schema/1.0/schema.json", "package.json"];
  const imports = names.map((name) => `(await import("skill-sharing/${name}", { with: { type: "json" } })).default`);
  const program = write("import-json.js", `console.log(JSON.stringify([${imports}]));`);
  const require = createRequire(inProject("package.json"));
  const required = names.map((name) => require(`skill-sharing/${name}`));
  assert.deepEqual(await runForJson(process.execPath, [program]), required);

  const [unsigned, signed, manifest] = required;
  assertHas(manifest, { name: "skill-sharing", version: /^\d+\.\d+\.\d+/ });
  for (const schema of [unsigned, signed]) {
    assertHas(schema, { $schema: "https://json-schema.org/draft/2020-12/schema" });
    for (const name of ["SkillIndex", "InvocationRequest", "InvocationResponse", "SkillIndexEntry"]) {
      assert.ok(schema.$defs[name], `The schema does not define ${name}.`);
    }
  }
  assertHas(signed.$defs, { KeyDocument: {}, Proof: {}, ErrorEnvelope: {} });

  // The root of each schema is its edition's descriptor. The package's own engine can apply it.
  const { validateInputs } = await load("skill-sharing");
  for (const [schema, document] of [
    [unsigned, descriptor()],
    [signed, inSignedEdition(descriptor())],
  ]) {
    const checker = descriptor({ inputs: [input("document", "object", { schema })] });
    assertHas(await validateInputs(checker, { document }), { valid: true });
    assertHas(await validateInputs(checker, { document: { ...document, endpoint: undefined } }), { valid: false });
  }
});
