// `toTools`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, assertLists } from "./support/assertions.js";
import {
  ID,
  INDEX_PATH,
  INPUTS,
  NEEDS_KEY,
  ORIGIN,
  completed,
  descriptor,
  entry,
  inSignedEdition,
  index,
  readSample,
  response,
} from "./support/documents.js";
import { load } from "./support/installed.js";
import { network } from "./support/network.js";

const { discover } = await load("skill-sharing");
const { SkillError, toTools } = await load("skill-sharing/tools");

async function toolsOf(routes, options) {
  const served = network({ [INDEX_PATH]: index(), "/shout.json": descriptor(), "/call": completed(), ...routes });
  const { fetch } = served;
  return { ...served, tools: await toTools(await discover("a.example", { fetch }), { fetch, ...options }) };
}

test("a tool describes its skill, and execute gives the output", async () => {
  const { tools } = await toolsOf();
  const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
  assertHas(tools, [{ name: "example_a_shout-v1", title: "Shout", description: "Upper-cases a text", inputSchema }]);
  const [{ execute }] = tools;
  assert.equal(await execute(INPUTS), "HI");
});

test("names stay the same, as prompts and hosts' permissions refer to them", async () => {
  for (const { id, from, name } of readSample("tool-names.json")) {
    const { fetch } = network({
      [INDEX_PATH]: index([entry({ id })]),
      [`https://b.example${INDEX_PATH}`]: index([], "https://b.example"),
      "https://r.example/skills": [entry({ id })],
      "/shout.json": descriptor({ id }),
    });
    const discoveries = {
      "one domain": await discover("a.example", { fetch }),
      "two domains": [await discover("a.example", { fetch }), await discover("b.example", { fetch })],
      "a registry": await discover({ registry: "https://r.example" }, { fetch }),
    };
    assertHas(await toTools(discoveries[from], { fetch }), [{ name }]);
  }
});

test("execute rejects with a SkillError that names a wrong input, or passes on a failure", async () => {
  const failed = response("failed", { error: { code: "NO_INK", message: "Out of ink" } });
  const { tools } = await toolsOf({ "/call": failed });
  const error = await assertFails(tools[0].execute({}), { reason: "invalid-inputs", message: /text/ });
  assert.ok(error instanceof SkillError);
  await assertFails(tools[0].execute(INPUTS), { code: "EXECUTION_FAILED", message: /Out of ink/ });
});

test("execute takes a signal", async () => {
  const { tools, sentTo } = await toolsOf();
  const reason = new Error("The user left.");
  await assert.rejects(tools[0].execute(INPUTS, { signal: AbortSignal.abort(reason) }), (error) => error === reason);
  assert.deepEqual(sentTo("/call"), []);
});

test("the options are a client's", async () => {
  const events = [];
  const caller = { id: "ifay_agent", type: "ifay" };
  const options = {
    credentials: { apiKey: "alice-key", origins: [ORIGIN] },
    caller,
    onEvent: (event) => events.push(event),
  };
  const { tools, sentTo } = await toolsOf({ "/shout.json": descriptor(NEEDS_KEY) }, options);
  await tools[0].execute(INPUTS);
  const [{ headers, body }] = sentTo("/call");
  assertHas({ headers, ...JSON.parse(body) }, { headers: { "x-api-key": "alice-key" }, caller });
  assertLists(events, { type: "request", url: `${ORIGIN}/call` });
  await assert.rejects(toolsOf({}, { credentials: { apiKey: "alice-key" } }), TypeError);
});

test("onSkip hears of a skill that cannot be read or trusted", async () => {
  const unproven = inSignedEdition(descriptor());
  for (const [document, options, expected] of [
    [undefined, {}, { code: "SKILL_NOT_FOUND" }],
    [unproven, {}, { reason: "untrusted" }],
    [descriptor(), { trust: "signed" }, { reason: "untrusted" }],
  ]) {
    const skipped = [];
    const onSkip = (error, skill) => skipped.push({ error, skill });
    assert.deepEqual((await toolsOf({ "/shout.json": document }, { ...options, onSkip })).tools, []);
    assertHas(skipped, [{ error: expected, skill: { id: ID } }]);
  }
  const { tools } = await toolsOf({ "/shout.json": unproven }, { confirmUnverified: () => true });
  assert.equal(await tools[0].execute(INPUTS), "HI");
});
