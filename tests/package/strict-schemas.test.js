// The dialect `openai-strict`: every schema keeps to OpenAI's rules, and every skill can still be given its values.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { discover } from "skill-sharing";
import { toTools } from "skill-sharing/tools";
import { constrained, descriptorAt } from "../behaviour/fixtures.js";
import { assertStrict } from "../harness/strict-rules.js";

const NAMES = ["a", "b", "type", "$ref", "properties", "@id", "名前", "constructor", "x".repeat(65)];

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const objectOf = (count, make) => Object.fromEntries(times(count, (index) => [`p${index}`, make(index)]));
const compile = (schema) =>
  new Ajv({ strict: false, meta: false, validateSchema: false, logger: false, ownProperties: true }).compile(schema);

/** A strict tool whose output is the inputs that its skill was sent. */
async function echoing(descriptor, options) {
  const found = await discover("a.example/skill", { fetch: () => Response.json(descriptor) });
  const fetch = async (request) =>
    Response.json({ execution_id: "e1", status: "completed", output: (await request.json()).inputs });
  const [tool] = await toTools(found, { fetch, dialect: "openai-strict", ...options });
  if (tool) assertStrict(tool.inputSchema);
  return tool;
}

/**
 * Makes a schema, with a function that makes a value for it. That gives the `real` value, and what a model would have
 * `written` for it, but for the aliases.
 */
function generator(seed) {
  const random = xoroshiro128plus(seed);
  const below = (count) => uniformInt(random, 0, count - 1);
  const pick = (values) => values[below(values.length)];
  const $defs = {};

  const leaf =
    (write) =>
    (schema, ...values) => ({
      schema,
      sample() {
        const real = pick(values);
        return { real, written: write(real) };
      },
    });
  const same = leaf((value) => value);
  const text = leaf(JSON.stringify);
  const anything = text({}, "12", 12, { a: null }, [1]);
  const LEAVES = [
    same({ type: "string", minLength: 1, format: "uri" }, "a", "12", "null"),
    same({ type: "string", pattern: "^(?!b)" }, "a"),
    same({ type: "integer", minimum: 0, default: 1 }, 0, 7),
    same({ allOf: [{ type: "number" }, { type: "integer", maximum: 3 }, { maximum: 5 }] }, 3),
    same({ enum: ["a", 'say "b"', 2, true] }, "a", 'say "b"', 2, true),
    same({ oneOf: [{ const: "FR", title: "France" }, { const: 1 }, false] }, "FR", 1),
    same({ type: ["string", "boolean"] }, "true", true),
    anything,
    text({ type: "object" }, {}, { "any key": [null] }),
    text({ type: "object", additionalProperties: { type: "integer" } }, { n: 1 }),
    text({ type: "object", properties: { a: {} }, patternProperties: { "^x-": {} } }, { "x-a": 1 }),
    text({ properties: { a: {} }, if: { required: ["c"] }, else: { required: ["b"] } }, { a: 1, b: 2 }),
    text({ type: "array" }, [], ["1", 1]),
    text({ type: "array", prefixItems: [{ type: "string" }, { type: "integer" }] }, ["a", 1]),
    text({ anyOf: [{ type: "object" }, { enum: [""] }] }, "", { a: 1 }),
    text({ enum: [[1], { a: 1 }] }, [1], { a: 1 }),
  ];

  function object(depth, fixed = {}) {
    const members = NAMES.filter(() => below(4) === 0).map((name) => [name, any(depth - 1), below(2) === 0]);
    members.push(...Object.entries({ last: LEAVES[0], ...fixed }).map(([name, part]) => [name, part, true]));
    const partOf = (some) => ({
      properties: Object.fromEntries(some.map(([name, { schema }]) => [name, schema])),
      required: some.filter(([, , isRequired]) => isRequired).map(([name]) => name),
    });
    const halves = { allOf: [partOf(members.slice(0, 1)), partOf(members.slice(1))] };
    return {
      schema: {
        type: "object",
        ...pick([partOf(members), { ...partOf(members), additionalProperties: false }, halves]),
      },
      sample() {
        const given = members.map(([name, part, isRequired]) => [name, (isRequired || below(2)) && part.sample()]);
        return {
          real: Object.fromEntries(given.filter(([, value]) => value).map(([name, { real }]) => [name, real])),
          written: Object.fromEntries(given.map(([name, value]) => [name, value ? value.written : null])),
        };
      },
    };
  }

  function list(item) {
    return {
      schema: { type: "array", items: item.schema, maxItems: 2 },
      sample() {
        const items = times(below(3), item.sample);
        const real = items.map((one) => one.real);
        return { real, written: item === anything ? JSON.stringify(real) : items.map((one) => one.written) };
      },
    };
  }

  function union(depth) {
    const branches = times(2, (kind) => object(depth, { kind: same({ const: kind }, kind) }));
    const schema = { [pick(["anyOf", "oneOf"])]: branches.map((branch) => branch.schema) };
    return { schema, sample: () => pick(branches).sample() };
  }

  /** A definition that is used twice, and contains itself. */
  function linked(depth) {
    const name = `node ${Object.keys($defs).length}`;
    const reference = { $ref: `#/$defs/${encodeURIComponent(name)}`, description: "A node" };
    $defs[name] = {};
    const item = any(depth - 1);
    $defs[name] = { type: "object", properties: { item: item.schema, next: reference }, required: ["item"] };
    function sample() {
      const [{ real, written }, next] = [item.sample(), below(2) && sample()];
      return {
        real: { item: real, ...(next && { next: next.real }) },
        written: { item: written, next: next ? next.written : null },
      };
    }
    return { schema: reference, sample };
  }

  const any = (depth) =>
    depth === 0 ? pick(LEAVES) : pick([object, union, linked, () => list(any(depth - 1)), () => any(0)])(depth);
  const { schema, sample } = object(3);
  return { schema: { ...schema, $defs }, sample };
}

/** Gives each property its alias. The description of an alias begins with the real name. */
function aliased(written, inputSchema) {
  const aliases = new Map();
  JSON.stringify(inputSchema, (key, value) => {
    if (/__[\da-f]{8}$/.test(key)) aliases.set(value.description.split("\n")[0], key);
    return value;
  });
  return JSON.parse(JSON.stringify(written), (_, value) =>
    Array.isArray(value) || typeof value !== "object" || !value
      ? value
      : Object.fromEntries(Object.entries(value).map(([name, member]) => [aliases.get(name) ?? name, member])),
  );
}

test("seeded skills: the strict schema takes a way to write each value, and the skill gets that value", async () => {
  let withDefinitions = 0;
  for (let seed = 0; seed < Number(process.env.STRICT_SCHEMAS ?? 80); seed++) {
    const { schema, sample } = generator(seed);
    const { inputSchema, execute } = await echoing(constrained(schema, {}), { schemas: false });
    const [fitsStrict, fitsReal] = [compile(inputSchema), compile(schema)];
    withDefinitions += "$defs" in inputSchema;
    for (const { real, written } of times(5, sample)) {
      const given = { value: aliased(written, inputSchema) };
      const about = `seed ${seed}: ${JSON.stringify(given)}`;
      assert.ok(fitsStrict(given), about);
      assert.deepEqual(await execute(given), { value: real }, about);
      assert.ok(fitsReal(real), about);
    }
  }
  assert.ok(withDefinitions > 10);
});

test("limits that strict mode enforces are keywords, and the others are words", async () => {
  const properties = {
    id: { type: "string", format: "uuid", pattern: "^[a-f\\d-]+$", maxLength: 36 },
    site: { type: "string", format: "uri", pattern: "^(?!ftp)", description: "Its page" },
    size: { enum: ["S", "M"], default: "M" },
    never: false,
  };
  const oneOf = [{ required: ["site"] }, { required: ["size"] }];
  const { inputSchema } = await echoing(constrained({ properties, required: ["id"], oneOf }, {}));
  assert.deepEqual(inputSchema.properties.value.properties, {
    id: { type: "string", format: "uuid", pattern: "^[a-f\\d-]+$", description: "maxLength: 36" },
    site: { type: ["string", "null"], description: 'Its page\npattern: "^(?!ftp)"\nformat: "uri"' },
    size: { type: ["string", "null"], enum: ["S", "M", null], description: 'default: "M"' },
  });
});

test("a schema past one of OpenAI's limits gives up detail, and the skill stays callable", async () => {
  const word = { type: "string" };
  const nest = (levels, inner, wrap) => (levels === 0 ? inner : wrap(nest(levels - 1, inner, wrap)));
  const deepSchema = nest(14, word, (a) => ({ type: "object", properties: { a }, required: ["a"] }));
  const deep = (levels, inner) => nest(levels, inner, (a) => ({ a }));
  const codes = (count, length) => ({ enum: times(count, (index) => String(index).padStart(length, "c")) });
  const wide = { properties: objectOf(6000, () => word) };
  const longNames = { properties: Object.fromEntries(times(2000, (index) => [String(index).padStart(64, "n"), word])) };
  const unions = {
    allOf: times(40, (n) => ({ anyOf: times(2, (m) => ({ properties: { [`p${n}`]: { const: m } } })) })),
  };
  const repeated = {
    $defs: { it: { type: "string", description: "x".repeat(300_000), default: "y".repeat(300_000) } },
    properties: objectOf(3000, () => ({ $ref: "#/$defs/it" })),
  };
  for (const [schema, written, real] of [
    [deepSchema, deep(9, JSON.stringify(deep(5, "x"))), deep(14, "x")],
    [
      { properties: { a: codes(1500, 4), b: codes(600, 3), c: codes(600, 3) } },
      { a: "1499", b: null, c: "599" },
      { a: "1499", c: "599" },
    ],
    [{ properties: { a: codes(300, 60), b: codes(200, 1000) } }, { a: null, b: null }, {}],
    [wide, '{"p5999":"x"}', { p5999: "x" }],
    [longNames, "{}", {}],
    [unions, '{"p1":1}', { p1: 1 }],
    [{ $ref: "#/$defs/a", $defs: { a: { anyOf: [{ $ref: "#/$defs/a" }, word] } } }, "{}", {}],
    [repeated, objectOf(3000, () => null), {}],
  ]) {
    const { inputSchema, execute } = await echoing(constrained(schema, {}), { schemas: false });
    assert.ok(JSON.stringify(inputSchema).length < 2_000_000);
    if (schema !== repeated) assert.ok(compile(inputSchema)({ value: written }), JSON.stringify(written));
    assert.deepEqual(await execute({ value: written }), { value: real });
  }
});

test("a skill with more inputs than any strict schema may have is skipped, with the reason", async () => {
  const inputs = times(5001, (index) => ({ name: `p${index}`, type: "string", description: "", required: false }));
  const skipped = [];
  assert.equal(
    await echoing(descriptorAt("https://a.example", { inputs }), { onSkip: (error) => skipped.push(error) }),
    undefined,
  );
  assert.match(skipped[0].message, /more inputs than OpenAI's strict mode takes/);
  assert.deepEqual((await echoing(descriptorAt("https://a.example", { inputs: [] }))).inputSchema.properties, {});
});

test("unions inside unions read a deep value once", async () => {
  const branch = (kind) => ({ properties: { next: { $ref: "#" }, kind: { const: kind } }, required: ["kind"] });
  const { execute } = await echoing(constrained({ anyOf: times(4, branch) }, {}), { schemas: false });
  const chain = (length, end) => (length === 0 ? end : { next: chain(length - 1, end), kind: 3 });
  assert.deepEqual(await execute({ value: chain(50, { next: null, kind: 0 }) }), { value: chain(50, { kind: 0 }) });
});
