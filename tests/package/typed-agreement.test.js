// A typed skill's descriptor must accept what its Zod schema does. Set ZOD_SCHEMAS for a longer run.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as z from "zod";
import { createConsumer } from "../harness/consumer.js";
import { generator } from "./typed/zod-generator.js";

const SCHEMAS = Number(process.env.ZOD_SCHEMAS ?? 200);
const VALUES_PER_SCHEMA = 10;
/** Zod checks these formats in code, as it does a refinement, so a descriptor takes any string for them. */
const CHECKED_IN_CODE = /z\.(url|ipv6|cidrv6|stringbool)\(\)/g;

const consumer = await createConsumer();
after(consumer.remove);
const { validateInputs } = await consumer.load();
const { createProvider, defineSkill } = await consumer.load("provider.js");

function recursive(make) {
  const schema = make(z.lazy(() => schema));
  return schema;
}

const evaluate = (source) => new Function("z", "recursive", `return ${source}`)(z, recursive);

/** Returns a function that tells whether a consumer, and then the provider, accepts some inputs. */
async function judgesOf(input) {
  const skills = [defineSkill({ id: "a.b", description: "Checks", input, run() {} })];
  const { fetch } = createProvider({ provider: { name: "Example" }, skills });
  const descriptor = await (await fetch(new Request("https://a.example/skills/a.b"))).text();
  return async (inputs) => {
    const body = JSON.stringify({ caller: { id: "a", type: "ifay" }, skill_id: "a.b", inputs });
    const { status } = await fetch(new Request("https://a.example/skills/a.b/invoke", { method: "POST", body }));
    const { valid, warnings } = await validateInputs(descriptor, inputs);
    // A warning would mean that a schema was skipped.
    assert.deepEqual([warnings, status <= 400], [[], true], body);
    return [valid, status === 200];
  };
}

test("the descriptor and the provider agree on generated schemas and values", async (t) => {
  const next = generator(14);
  let accepted = 0;
  for (let count = 0; count < SCHEMAS; count++) {
    const { source, value } = next();
    const judge = await judgesOf(evaluate(source));
    for (const inputs of Array.from({ length: VALUES_PER_SCHEMA }, value)) {
      const [byConsumer, byProvider] = await judge(inputs);
      if (byConsumer !== byProvider) {
        const unrefined = evaluate(source.replaceAll(CHECKED_IN_CODE, "z.string()"));
        const [, withoutRefinements] = await (await judgesOf(unrefined))(inputs);
        assert.equal(byConsumer, withoutRefinements, `${source} with ${JSON.stringify(inputs)}`);
      }
      accepted += Number(byProvider);
    }
  }
  const share = accepted / (SCHEMAS * VALUES_PER_SCHEMA);
  t.diagnostic(`${accepted} of ${SCHEMAS * VALUES_PER_SCHEMA} values were accepted`);
  assert.ok(share > 0.3 && share < 0.7, "Both verdicts must be common.");
});

test("they differ in the ways that docs/typed-skills.md lists", async () => {
  const of = (a) => z.object({ a });
  const onlyConsumerAccepts = [
    [of(z.string().refine((text) => text !== "no")), { a: "no" }],
    [of(z.url()), { a: "no" }],
    [of(z.ipv6()), { a: "no" }],
    [of(z.stringbool()), { a: "maybe" }],
    [z.union([of(z.int()), z.object({ b: z.int() })]), {}],
  ];
  const onlyProviderAccepts = [
    [of(z.int()), { a: 1, unknown: 1 }],
    [of(z.coerce.number()), { a: "1" }],
    [of(z.int().catch(0)), { a: "no" }],
    [of(z.preprocess(String, z.string())), { a: 1 }],
    [of(z.string().trim().max(1)), { a: " a " }],
    [of(z.string().regex(/^a$/i)), { a: "A" }],
    [of(z.number().multipleOf(2)), { a: 2 ** 53 - 1 }],
    [of(z.tuple([z.any()], z.int())), { a: [] }],
    [of(z.record(z.enum(["b"]), z.any())), { a: {} }],
    [of(z.xor([z.url(), z.string()])), { a: "no" }],
  ];
  for (const [cases, expected] of [
    [onlyConsumerAccepts, [true, false]],
    [onlyProviderAccepts, [false, true]],
  ]) {
    for (const [input, inputs] of cases) {
      assert.deepEqual(await (await judgesOf(input))(inputs), expected, JSON.stringify(inputs));
    }
  }
});
