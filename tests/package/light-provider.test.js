// The provider's entry that leaves the schema engine out.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { createConsumer } from "../harness/consumer.js";
import { startWorker } from "../harness/workerd.js";

let consumer, api, light, full, shout;
before(async () => {
  consumer = await createConsumer();
  consumer.write("light.js", 'export * from "skill-sharing/provider-light";');
  [api, light, full] = [await consumer.load(), await consumer.load("light.js"), await consumer.load("provider.js")];
  ({ shout } = await consumer.load("behaviour/server/fixtures.js"));
});
after(() => consumer.remove());

const withSchema = (schema) => ({
  provider: { name: "Example" },
  skills: [shout({ inputs: [{ name: "text", type: "string", description: "Text", required: true, schema }] })],
});

test("it exports the same names as the full entry, and the same SkillError", () => {
  assert.deepEqual(Object.keys(light), Object.keys(full));
  assert.equal(light.SkillError, api.SkillError);
});

test("a schema that needs the engine is refused at construction, even where other code has loaded the engine", async () => {
  const options = withSchema({ pattern: "^a" });
  const { fetch } = full.createProvider(options);
  const call = api.invoke("https://a.example/skills/com.example.shout-v1", { text: "b" }, { fetch, schemas: false });
  await assert.rejects(call, { status: 400 });
  assert.throws(() => light.createProvider(options), {
    code: "VALIDATION_ERROR",
    message:
      /"com.example.shout-v1" has a schema for its input "text" that needs the engine.*"skill-sharing\/provider"/,
  });
});

test("a schema of plain keywords is still applied", async () => {
  const { fetch } = light.createProvider(withSchema({ minLength: 2 }));
  const call = (text) =>
    api.invoke("https://a.example/skills/com.example.shout-v1", { text }, { fetch, schemas: false });
  assert.equal((await call("hi")).output, "HI");
  await assert.rejects(call("h"), { status: 400 });
});

test("a Worker uploads no engine, and a typed skill still has its patterns checked", async (t) => {
  consumer.write(
    "light-worker.js",
    `import { createProvider, defineSkill } from "skill-sharing/provider-light";
    import * as z from "zod";
    const input = z.object({ to: z.email() });
    const skill = defineSkill({ id: "com.example.mail", description: "Mails", input, run: ({ to }) => to });
    export default createProvider({ provider: { name: "Example" }, skills: [skill] });`,
  );
  const { origin, close } = await startWorker(consumer, "light-worker.js");
  t.after(close);
  const uploaded = readdirSync(consumer.file("worker-light-worker.js-2026-04-26"));
  assert.match(uploaded.filter((name) => name.endsWith(".wasm")).join(), /^[^,]*provider_bg\.wasm$/);
  const call = (to) => api.invoke(`${origin}/skills/com.example.mail`, { to }, { schemas: false });
  assert.equal((await call("ann@example.com")).output, "ann@example.com");
  await assert.rejects(call("ann"), { status: 400 });
});
