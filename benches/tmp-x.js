// A provider's inline call, against Hono with Zod on the same work. Both get a `Request` in this process, so that no
// time on a socket hides the difference.
import assert from "node:assert/strict";
import { Hono } from "hono";
import { createProvider, defineSkill } from "skill-sharing/provider";
import { z } from "zod";
import { inRounds, show } from "./figures.js";

const [ROUNDS, CALLS] = [15, 1000];
const ID = "com.example.invite-v1";
const INPUTS = { to: "ann@example.com", team: "0b9f1c52-7c3e-4a51-9d27-6f1e8a4c3b70", seats: 3 };
const BODY = JSON.stringify({ caller: { id: "ifay_anonymous", type: "ifay" }, skill_id: ID, inputs: INPUTS });

const seats = z.int().min(1);
const SIMPLE = z.strictObject({ to: z.string().min(3), team: z.string().max(64), seats });
const WITH_PATTERNS = z.strictObject({ to: z.email(), team: z.uuid(), seats });

/** @param {Record<string, any>} inputs */
const run = async ({ to, seats: count }) => ({ invited: to, seats: count });

/** @param {import("skill-sharing/provider").Skill} skill */
const providerOf = (skill) => createProvider({ provider: { name: "Benchmark" }, skills: [skill] });

/** @param {z.ZodObject} input */
const typed = (input) => defineSkill({ id: ID, description: "Invites someone", input, run });

/**
 * The same descriptor, but without the schema library, so that its JSON Schemas check the inputs.
 * @param {z.ZodObject} input
 */
const plain = (input) => ({ ...JSON.parse(JSON.stringify(typed(input))), run });

/**
 * It routes, checks the request and its inputs, and answers with the same envelope and headers.
 * @param {z.ZodObject} inputs
 */
function honoWith(inputs) {
  const caller = z.strictObject({ id: z.string(), type: z.string() });
  const call = z.strictObject({ caller, skill_id: z.literal(ID), inputs });
  const headers = {
    "access-control-allow-origin": "*",
    "access-control-expose-headers": "Retry-After",
    "cache-control": "no-store",
  };
  return new Hono().post("/skills/:id/invoke", async (context) => {
    const { data, error } = call.safeParse(await context.req.json());
    if (!data) return context.json({ error }, 400);
    const created_at = new Date().toISOString();
    const output = await run(data.inputs);
    const completed_at = new Date().toISOString();
    const timestamps = { created_at, updated_at: completed_at, completed_at };
    const execution_id = `exec_${crypto.randomUUID()}`;
    return context.json(
      { execution_id, skill_id: data.skill_id, timestamps, status: "completed", output },
      200,
      headers,
    );
  });
}

/**
 * Returns a measure of the microseconds for one call.
 * @param {{ fetch(request: Request): Response | Promise<Response> }} handler
 */
function timing(handler) {
  const headers = { host: "a.example", "content-type": "application/json", "content-length": String(BODY.length) };
  const init = { method: "POST", headers, body: BODY };
  return async () => {
    let text = "";
    const start = performance.now();
    for (let count = 0; count < CALLS; count++) {
      text = await (await handler.fetch(new Request(`https://a.example/skills/${ID}/invoke`, init))).text();
    }
    const microseconds = ((performance.now() - start) * 1000) / CALLS;
    assert.deepEqual(JSON.parse(text).output, await run(INPUTS));
    return microseconds;
  };
}

/** @type {Parameters<typeof show>[1]} */
const rows = {};
for (const [name, input] of []) {
  const measures = {
    hono: timing(honoWith(input)),
    plain: timing(providerOf(plain(input))),
    typed: timing(providerOf(typed(input))),
  };
  await inRounds(3, measures);
  const { of, ratio } = await inRounds(ROUNDS, measures);
  for (const kind of ["plain", "typed"]) {
    rows[`${kind} skill, ${name}`] = { "ours, µs": of(kind), "Hono, µs": of("hono"), ratio: ratio(kind, "hono") };
  }
}
show("An inline call, against Hono with Zod", rows);

/** @param {number} count */
function manySkills(count) {
  const skill = plain(SIMPLE);
  const skills = Array.from({ length: count }, (_, index) => ({ ...skill, id: index > 0 ? `${ID}.${index}` : ID }));
  return { provider: { name: "Benchmark" }, skills };
}

/** @param {number} count */
function construction(count) {
  const options = manySkills(count);
  return async () => {
    const start = performance.now();
    createProvider(options);
    return ((performance.now() - start) * 1000) / count;
  };
}

const sized = await inRounds(5, {
  "call, few": timing(createProvider(manySkills(100))),
  "call, many": timing(createProvider(manySkills(10_000))),
  "construction, few": construction(100),
  "construction, many": construction(10_000),
});
const compared = (/** @type {string} */ what) => ({
  "of 100, µs": sized.of(`${what}, few`),
  "of 10,000, µs": sized.of(`${what}, many`),
  ratio: sized.ratio(`${what}, many`, `${what}, few`),
});
show("A provider of many skills", {
  "one call": compared("call"),
  "construction, for each skill": compared("construction"),
});
