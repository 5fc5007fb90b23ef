// `defineSkill` on the installed tarball: its types, and what it loads.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { after, test } from "node:test";
import { root } from "../../scripts/commands.js";
import { createConsumer } from "../harness/consumer.js";

const consumer = await createConsumer();
after(consumer.remove);
cpSync(`${root}tests/package/typed`, consumer.folder, { recursive: true });

/** Returns the compiler's errors. Declarations are written too, as they fail for a type that cannot be named. */
async function compile(files, options) {
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    types: [],
    skipLibCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    outDir: "declared",
    ...options,
  };
  consumer.write("tsconfig.json", JSON.stringify({ compilerOptions, files }));
  return consumer.run("tsc", "--pretty", "false").catch((error) => error.stdout || error.message);
}

for (const exactOptionalPropertyTypes of [false, true]) {
  test(`types flow from schemas to run and to callers, with exactOptionalPropertyTypes ${exactOptionalPropertyTypes}`, async () => {
    assert.equal(await compile(["libraries.ts", "providers.ts"], { exactOptionalPropertyTypes }), "");
  });
}

test("a type error names the mistake in a few lines", async () => {
  consumer.write(
    "mistakes.ts",
    `import { connect } from "skill-sharing";
    import { defineSkill } from "skill-sharing/provider";
    import * as v from "valibot";
    import * as z from "zod";
    import type { Skills } from "./libraries.js";
    const shop = await connect<Skills>("example.com");
    shop.invoke("zod", { sku: "A1", at: "", cuont: 2 });
    defineSkill({ id: "a", description: "", output: z.object({ total: z.number() }), run: () => ({ total: "1" }) });
    defineSkill({ id: "a", description: "", input: v.object({}), run() {} });`,
  );
  const errors = (await compile(["mistakes.ts"])).split(/^(?=mistakes\.ts)/m);
  assert.equal(errors.length, 3, errors.join(""));
  assert.match(errors[0], /'cuont' does not exist in type/);
  assert.match(errors[1], /Type 'string' is not assignable to type 'number'/);
  assert.match(errors[2], /Property 'jsonSchema' is missing/);
  for (const error of errors) assert.ok(error.length < 1000, error);
});

test("a provider of 200 skills type-checks, and keeps the types of the last", async () => {
  const skill = (_, index) => `defineSkill({
    id: "com.example.skill-${index}", description: "Does a thing",
    input: z.object({ text${index}: z.string(), count: z.int().default(1), tags: z.array(z.enum(["a", "b"])).optional() }),
    output: z.object({ total${index}: z.number(), lines: z.array(z.object({ text: z.string() })) }),
    run: ({ text${index}: text, count }) => ({ total${index}: count, lines: [{ text }] }),
  })`;
  consumer.write(
    "many.ts",
    `import { connect } from "skill-sharing";
    import { type InferSkills, createProvider, defineSkill } from "skill-sharing/provider";
    import * as z from "zod";
    const provider = createProvider({ provider: { name: "Example" }, skills: [${Array.from({ length: 200 }, skill)}] });
    const shop = await connect<InferSkills<typeof provider>>("example.com");
    const { output } = await shop.invoke("com.example.skill-199", { text199: "a" });
    output.total199 satisfies number;
    // @ts-expect-error
    output.total198;`,
  );
  assert.equal(await compile(["many.ts"]), "");
});

test("a typed skill is checked without the engine, which a plain skill with the same parameters loads", async () => {
  consumer.write(
    "engine-use.js",
    `import { createProvider, defineSkill } from "skill-sharing/provider";
    import * as z from "zod";
    let compiled = 0;
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, [bytes]) => (compiled++, new Module(bytes)) });
    const schema = z.object({ to: z.email() });
    const typed = defineSkill({ id: "a.b", description: "Mails", input: schema, output: schema, run: (it) => it });
    for (const skill of [typed, Object.fromEntries(Object.entries(typed))]) {
      const { fetch } = createProvider({ provider: { name: "Example" }, skills: [skill] });
      for (const to of ["a@example.com", "nobody"]) {
        const body = JSON.stringify({ caller: { id: "a", type: "ifay" }, skill_id: "a.b", inputs: { to } });
        const { status } = await fetch(new Request("https://a.example/skills/a.b/invoke", { method: "POST", body }));
        console.log(status, compiled > 0);
      }
    }`,
  );
  assert.equal(await consumer.run("node", "engine-use.js"), "200 false\n400 false\n200 true\n400 true\n");
});
