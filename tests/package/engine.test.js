// When the JSON Schema engine loads, and that it takes the schemas that people really generate.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { z } from "zod";
import { startBrowser } from "../harness/chromium.js";
import { createConsumer } from "../harness/consumer.js";
import { startWorker } from "../harness/workerd.js";

let consumer, api, constrained;
before(async () => {
  api = await (consumer = await createConsumer()).load();
  ({ constrained } = await consumer.load("behaviour/fixtures.js"));
});
after(() => consumer.remove());

const codesOf = ({ errors, warnings }) => [...errors, ...warnings].map(({ code }) => code);
const check = (page, schema) =>
  page.evaluate((skill) => globalThis.api.validateInputs(skill, { value: "b" }), constrained(schema, ""));

async function openSplit(t, name, imports) {
  consumer.write(name, `${imports} import * as api from "skill-sharing"; globalThis.api = api;`);
  const browser = await startBrowser(consumer, name, "--splitting");
  t.after(browser.close);
  return { ...(await browser.open()), served: browser.served };
}

test("a page fetches the engine once, for the first keyword that is not plain", async (t) => {
  const { page, served } = await openSplit(t, "lazy.js", "");
  const atStart = served.length;
  assert.deepEqual(codesOf(await check(page, { minLength: 2, enum: ["b"], format: "email" })), ["too-short"]);
  assert.equal(served.length, atStart);
  for (const _ of [1, 2]) assert.deepEqual(codesOf(await check(page, { pattern: "a" })), ["pattern-mismatch"]);
  assert.match(served.slice(atStart).join(), /^\/load-engine-inline-\w+\.js$/);
});

test("a page that cannot fetch the engine gets a warning that names the remedy", async (t) => {
  const { page } = await openSplit(t, "offline.js", "");
  await page.route("**/load-engine*", (route) => route.abort());
  const verdict = await check(page, { pattern: "a" });
  assert.deepEqual([verdict.valid, codesOf(verdict)], [true, ["schema-skipped"]]);
  assert.match(verdict.warnings[0].hint, /import "skill-sharing\/engine"/);
});

test("with skill-sharing/engine imported, a page fetches nothing later", async (t) => {
  const { page, served } = await openSplit(t, "eager.js", 'import "skill-sharing/engine";');
  const atStart = served.length;
  assert.deepEqual(codesOf(await check(page, { pattern: "a" })), ["pattern-mismatch"]);
  assert.equal(served.length, atStart);
});

test("a Worker can load the engine, and use it, in its global scope", async (t) => {
  consumer.write(
    "eager-worker.js",
    `import "skill-sharing/engine";
    import { validateInputs } from "skill-sharing";
    const verdict = await validateInputs(${JSON.stringify(constrained({ pattern: "a" }, ""))}, { value: "b" });
    export default { fetch: () => Response.json(verdict) };`,
  );
  const worker = await startWorker(consumer, "eager-worker.js");
  t.after(worker.close);
  assert.deepEqual(codesOf(await worker.ask({})), ["pattern-mismatch"]);
});

const numbered = (length, make) => Object.fromEntries(Array.from({ length }, (_, index) => [`m${index}`, make(index)]));

async function assertIsApplied(schema, good, bad) {
  const skill = constrained(schema, good);
  assert.ok(JSON.stringify(schema).length > 100_000);
  assert.deepEqual(codesOf(await api.checkSchemas(skill)), []);
  assert.deepEqual(codesOf(await api.validateInputs(skill, { value: good })), []);
  assert.deepEqual(codesOf(await api.validateInputs(skill, { value: bad })), ["pattern-mismatch"]);
}

test("a large schema from Zod is applied, in either draft", async () => {
  const tree = z.object({ name: z.string(), children: z.lazy(() => z.array(tree)) });
  const shape = (kind) => z.object({ kind: z.literal(kind), size: z.number().positive() });
  const record = () =>
    z.object({
      id: z.uuid(),
      email: z.email().nullable(),
      at: z.iso.datetime(),
      shape: z.discriminatedUnion("kind", [shape("round"), shape("square")]),
      pair: z.tuple([z.string(), z.int()]),
      tree,
    });
  const model = z.object(numbered(100, record));
  const good = numbered(100, () => ({
    id: "8f14e45f-ceea-467f-a0e6-7b1d5c2a9c3b",
    email: "a@a.example",
    at: "2026-01-15T08:00:00Z",
    shape: { kind: "square", size: 2 },
    pair: ["a", 1],
    tree: { name: "a", children: [{ name: "b", children: [] }] },
  }));
  for (const target of ["draft-2020-12", "draft-7"]) {
    await assertIsApplied(z.toJSONSchema(model, { target }), good, { ...good, m99: { ...good.m99, id: "7" } });
  }
});

test("a large schema in Pydantic's manner, whose models all refer to each other, is applied", async () => {
  const reference = (index) => ({ $ref: `#/$defs/m${index % 300}` });
  const optional = (schema) => ({ anyOf: [schema, { type: "null" }], default: null });
  const $defs = numbered(300, (index) => ({
    title: `Model${index}`,
    type: "object",
    required: ["code"],
    properties: {
      code: { title: "Code", type: "string", pattern: "^[A-Z]{3}$" },
      count: optional({ type: "integer", minimum: 0 }),
      next: optional(reference(index + 1)),
      other: optional(reference(index * 7 + 3)),
      many: { title: "Many", type: "array", items: reference(index + 2) },
    },
  }));
  const good = { code: "ABC", next: { code: "DEF", other: null }, many: [{ code: "GHI", count: 1 }] };
  await assertIsApplied({ $defs, ...reference(0) }, good, { ...good, many: [{ code: "g" }] });
});

test("a pattern that lists thousands of alternatives is applied", async () => {
  const skill = constrained({ pattern: `^(${Object.keys(numbered(2000, Number)).join("|")})$` }, "");
  assert.deepEqual(codesOf(await api.validateInputs(skill, { value: "m1999" })), []);
  assert.deepEqual(codesOf(await api.validateInputs(skill, { value: "m2000" })), ["pattern-mismatch"]);
});

async function problems(schema, value) {
  const { errors, warnings } = await api.validateInputs(constrained(schema, value), { value });
  return [...errors, ...warnings].map(({ code, path }) => `${code} ${path}`);
}

test("a schema of 4,000 optional properties is applied", async () => {
  const optional = { anyOf: [{ type: "string", title: "x" }, { type: "null" }], default: null };
  assert.deepEqual(await problems({ properties: numbered(4000, () => optional) }, { m0: null }), []);
});

test("nullable holds in an OpenAPI component, whatever its name", async () => {
  const component = { type: "object", nullable: true, properties: { a: { type: "string", nullable: true } } };
  for (const name of ["Pet", "format", "title", "description", "default", "enum", "const", "properties", "a/b c"]) {
    const $ref = `#/components/schemas/${encodeURIComponent(name.replace("/", "~1"))}`;
    const schema = { items: { $ref }, components: { schemas: { [name]: component } } };
    for (const whole of [schema, { allOf: [{ $id: "https://a.example/pets", ...schema }] }]) {
      assert.deepEqual(await problems(whole, [null, { a: null }, { a: 1 }]), ["wrong-type /value/2/a"], name);
    }
  }
});

test("a reference leads through a key of patternProperties that compiles only without the u flag", async () => {
  for (const $schema of [undefined, "http://json-schema.org/draft-07/schema#"]) {
    for (const pattern of [String.raw`^[\w-.]+$`, String.raw`^[\w-.]/~%$`, "^a/b$"]) {
      const key = encodeURIComponent(pattern.replace("~", "~0").replace("/", "~1"));
      const owner = { patternProperties: { [pattern]: { items: { type: "string", nullable: true } } } };
      for (const base of ["#", "#/components/unused"]) {
        const properties = { "!": { $ref: `${base}/patternProperties/${key}/items` } };
        const schema = { $schema, ...owner, properties, components: { unused: owner } };
        assert.deepEqual(await problems(schema, { "!": null }), [], pattern);
        assert.deepEqual(await problems(schema, { "!": 1 }), ["wrong-type /value/!"], pattern);
      }
    }
  }
});

test("the schemas that one verdict or one registry listing looks over share one budget", async () => {
  let deep = { enum: Array(20_000).fill(0) };
  for (let level = 0; level < 80; level++) deep = { not: deep };
  const malformed = { minLength: "1", description: "x".repeat(50_000) };
  for (const [count, expected] of [
    [1, ["malformed-keyword"]],
    [5, []],
  ]) {
    const skills = [...Array(count).fill(deep), malformed].map((schema, index) => ({
      ...constrained(schema, ""),
      id: `a.n${index}`,
    }));
    const inputs = skills.map((skill) => ({ ...skill.inputs[0], name: skill.id }));
    assert.deepEqual(codesOf(api.validateDescriptor({ ...skills[0], inputs })), expected);
    const fetch = () => Response.json({ descriptors: skills });
    assert.deepEqual(codesOf({ errors: [], ...(await api.discover({ registry: "r.example" }, { fetch })) }), expected);
  }
});
