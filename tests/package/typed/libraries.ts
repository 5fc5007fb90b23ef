// Types flow from each library's schemas to `run`, and through the provider to a caller.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { connect } from "skill-sharing";
import { type InferSkills, createProvider, defineSkill } from "skill-sharing/provider";
import * as v from "valibot";
import * as z from "zod";
import { type Same, holds } from "./same.js";

const description = "Prices an order";

const zod = {
  input: z.object({ sku: z.string(), count: z.int().default(1), at: z.string().transform((text) => new Date(text)) }),
  output: z.object({ total: z.number().transform(String), state: z.enum(["ok", "late"]) }),
};
const valibot = {
  input: toStandardJsonSchema(
    v.object({ sku: v.string(), count: v.optional(v.number(), 1), at: v.pipe(v.string(), v.toDate()) }),
  ),
  output: toStandardJsonSchema(
    v.object({ total: v.pipe(v.number(), v.toString()), state: v.picklist(["ok", "late"]) }),
  ),
};
const arktype = {
  input: type({ sku: "string", count: "number = 1", at: "string.date.parse" }),
  output: type({ total: type("number").pipe((total) => String(total)), state: "'ok' | 'late'" }),
};

type Parsed = { sku: string; count: number; at: Date };

export const provider = createProvider({
  provider: { name: "Example" },
  skills: [
    defineSkill({
      id: "zod",
      description,
      ...zod,
      run(inputs) {
        holds<Same<typeof inputs, Parsed>>();
        return { total: inputs.count, state: "ok" };
      },
    }),
    defineSkill({
      id: "valibot",
      description,
      ...valibot,
      async run(inputs) {
        holds<Same<typeof inputs, Parsed>>();
        return { total: inputs.count, state: "ok" };
      },
    }),
    defineSkill({
      id: "arktype",
      description,
      ...arktype,
      run(inputs) {
        holds<Same<typeof inputs, Parsed>>();
        return { total: inputs.count, state: "late" };
      },
    }),
  ],
});

const about = { id: "a", description };
defineSkill({ ...about, output: zod.output, run: () => ({ total: 1, state: "ok" }) });
defineSkill({ ...about, run: async () => ({ total: 1, state: "ok" }), output: zod.output });
// @ts-expect-error -- `run` returns the total as it is before the transform
defineSkill({ ...about, ...zod, run: () => ({ total: "1", state: "ok" }) });
// @ts-expect-error -- the state is missing
defineSkill({ ...about, ...valibot, run: async () => ({ total: 1 }) });
// @ts-expect-error -- there is no such state
defineSkill({ ...about, ...arktype, run: () => ({ total: 1, state: "lost" }) });
// @ts-expect-error -- there is no such input
defineSkill({ ...about, input: zod.input, run: ({ skew }) => skew });
// @ts-expect-error -- it has not been through toStandardJsonSchema
defineSkill({ ...about, input: v.object({}), run() {} });
// @ts-expect-error -- it is not one schema
defineSkill({ ...about, input: { sku: z.string() }, run() {} });

export type Skills = InferSkills<typeof provider>;
holds<Same<keyof Skills, "zod" | "valibot" | "arktype">>();

const shop = await connect<Skills>("example.com");
const order = { sku: "A1", at: "2026-01-01" };
const outputs = [
  (await shop.invoke("zod", order)).output,
  (await shop.invoke("valibot", { ...order, count: 2 })).output,
  (await shop.waitFor(await shop.submit("arktype", order))).output,
] as const;
type Quote = { total: string; state: "ok" | "late" };
holds<Same<typeof outputs, readonly [Quote, Quote, Quote]>>();

// @ts-expect-error -- there is no such skill
await shop.invoke("yup", order);
// @ts-expect-error -- a caller sends the date as it is before the transform
await shop.invoke("zod", { ...order, at: new Date() });
// @ts-expect-error -- the sku is missing
await shop.invoke("valibot", { at: order.at });
// @ts-expect-error -- the count is a number
await shop.invoke("arktype", { ...order, count: "2" });
