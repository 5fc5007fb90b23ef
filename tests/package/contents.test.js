// What the tarball holds, and what a newcomer first does with it.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { root } from "../../scripts/commands.js";
import { createConsumer } from "../harness/consumer.js";

let consumer;
before(async () => (consumer = await createConsumer()));
after(() => consumer.remove());

test("exports the public names and no others", async () => {
  assert.equal(
    Object.keys(await consumer.load()).join(" "),
    "SkillError beginAuthorization cancel checkSchemas connect createClient discover finishAuthorization " +
      "generateSigningKey getDescriptor getStatus inputSchema invoke isCompatible parseDescriptor serializeDescriptor " +
      "signDocument submit validateDescriptor validateIndex validateInputs verifyDocument waitFor",
  );
  for (const [file, names] of [
    ["provider.js", "createProvider d1Store defineSkill denoKvStore generateSigningKey"],
    ["registry.js", "createRegistry d1Store denoKvStore"],
  ]) {
    const expected = `SkillError ${names} memoryStore postgresStore sqliteStore`;
    assert.equal(Object.keys(await consumer.load(file)).join(" "), expected);
  }
  assert.equal(Object.keys(await consumer.load("tools.js")).join(" "), "SkillError findSkills toAiSdk toTools");
});

test("can be required, and so can its schema", async () => {
  const script =
    'require("skill-sharing").isCompatible("1.0.0") && require("skill-sharing/schema/1.0.0/schema.json").title';
  assert.equal((await consumer.run("node", "--input-type=commonjs", "--print", script)).trim(), "SkillDescriptor");
});

test("holds no path of the machine that built it", () => {
  for (const name of ["core", "engine", "provider", "registry"]) {
    const wasm = readFileSync(consumer.file(`node_modules/skill-sharing/dist/js/wasm/${name}_bg.wasm`));
    for (const folder of [`${homedir()}/.`, root]) assert.ok(!wasm.includes(folder), `${name}: ${folder}`);
  }
});

test("the tour of `npm run demo` runs on it", async () => {
  const shown = await consumer.run("node", "examples/tour.js");
  assert.match(
    shown,
    /Did you mean "POST"\?[^]*word-count-v1[^]*accepted[^]*completed[^]*words: 9, longest: 'described'/,
  );
});

test("its types check under strict settings, and catch mistakes", async () => {
  consumer.write(
    "program.ts",
    `import { SkillError, type Execution, discover, invoke, submit, validateDescriptor, waitFor } from "skill-sharing";
    import { type Tokens, beginAuthorization, createClient, inputSchema, signDocument } from "skill-sharing";
    import "skill-sharing/engine";
    import { createProvider, memoryStore } from "skill-sharing/provider";
    import { createRegistry } from "skill-sharing/registry";
    declare const apiKey: string | undefined;
    const line: number | undefined = validateDescriptor("{}").errors[0]?.location?.line;
    const { skills } = await discover("example.com", { type: "api", fetch });
    const { output } = await invoke(skills[0], { line }, { credentials: { apiKey } });
    const stored: Execution = await submit(new URL("https://example.com/skill.json"));
    await waitFor(stored).catch((error) => error instanceof SkillError && error.reason === "deadline" && output);
    const oauth2 = { clientId: "app", clientSecret: apiKey, onTokens: async (tokens: Tokens) => tokens.expiresAt };
    const client = createClient({ credentials: [{ oauth2, origins: ["https://example.com"] }], schemas: false });
    const { pending, url } = await beginAuthorization(skills[0], { clientId: "app", redirectUri: location.href });
    const tokens: Tokens = await client.finishAuthorization(pending, url);
    const required: string[] = inputSchema(await client.getDescriptor(skills[0])).required;
    const pair = (await crypto.subtle.generateKey("Ed25519", true, ["sign"])) as CryptoKeyPair;
    const signed = await signDocument(await client.getDescriptor(skills[0]), { kid: "org_a#1", ...pair });
    await signDocument(signed, { kid: "org_a#1", privateKey: await crypto.subtle.exportKey("jwk", pair.privateKey) });
    await invoke(signed, {}, { trust: "signed", confirmUnverified: ({ reason }) => reason === "PROOF_EXPIRED" });
    const about = { name: "Shout", version: "1.0.0", description: "" };
    const provider = createProvider((env: { KEY: string }) => ({
      provider: { name: "Example" },
      store: memoryStore(),
      authenticate: async (request) => (request.headers.get("key") === env.KEY ? { id: "ann", plan: "pro" } : null),
      skills: [
        {
          ...about,
          id: "com.example.shout-v1",
          capability_type: "api",
          inputs: [{ name: "text", type: "string", description: "", required: true }],
          run: ({ text }, { principal, signal }) => [text.toUpperCase(), principal?.plan.length, signal.aborted],
        },
      ],
    }));
    const hasEnded: boolean = await provider.complete("id", output, { KEY: "" });
    const listed: number = (await createRegistry().add("example.com")).listed;
    // @ts-expect-error
    createProvider({ provider: { name: "Example" }, skills: [about] });
    // @ts-expect-error
    createClient({ credentials: { apiKey } });
    // @ts-expect-error
    await discover("example.com", { type: "service" });
    // @ts-expect-error
    await invoke(skills[0], {}, { apiKey });`,
  );
  for (const resolution of [
    ["--module", "nodenext"],
    ["--module", "esnext", "--moduleResolution", "bundler"],
  ]) {
    const strict = [
      "--noEmit",
      "--strict",
      "--exactOptionalPropertyTypes",
      "--target",
      "es2022",
      "--skipLibCheck",
      "false",
    ];
    assert.equal(await consumer.run("tsc", ...strict, ...resolution, "program.ts").catch((error) => error.stdout), "");
  }
});

test("the docs list exactly the diagnostic codes that the source has", () => {
  const sources = readdirSync(path.join(root, "src"), { recursive: true }).filter((name) => name.endsWith(".rs"));
  const code = sources.map((name) => readFileSync(path.join(root, "src", name), "utf8")).join("");
  const table = readFileSync(consumer.file("node_modules/skill-sharing/docs/diagnostics.md"), "utf8");
  const listed = [...table.matchAll(/^\| `([a-z0-9-]+)` +\| (?:error|warning)/gm)].map((match) => match[1]);
  const used = code.matchAll(
    /(?:Diagnostic::new|type_mismatch|wrong_type|unusable|Severity::\w+,|=>\s*\{?\s*(?=\(\s*"invalid-))\s*\(?\s*"([a-z0-9-]+)"/g,
  );
  assert.deepEqual(new Set(listed), new Set([...used].map((match) => match[1])));
});
