// `toAiSdk`, driven by the real `ai` package with its own mock model.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { discover } from "skill-sharing";
import { memoryStore } from "skill-sharing/provider";
import { toAiSdk, toTools } from "skill-sharing/tools";
import { providing, shout } from "../behaviour/server/fixtures.js";
import { createConsumer } from "../harness/consumer.js";
import { assertStrict } from "../harness/strict-rules.js";

const USAGE = { inputTokens: {}, outputTokens: {} };

async function toolsOf(skills, options) {
  const { fetch } = providing({}, { skills, store: memoryStore() });
  return toAiSdk(await toTools(await discover("a.example", { fetch }), { fetch, ...options }));
}

/** Each turn is given what the model was last told, and returns a tool's name and its arguments. */
async function converse(tools, turns, settings) {
  const told = [];
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const { role, content } = prompt.at(-1);
      if (role === "tool") told.push(content[0].output);
      const [toolName, input] = (await turns[told.length]?.(told.at(-1)?.value)) ?? [];
      const part = toolName
        ? { type: "tool-call", toolCallId: `c${told.length}`, toolName, input: JSON.stringify(input) }
        : { type: "text", text: "Done" };
      return {
        content: [part],
        finishReason: { unified: toolName ? "tool-calls" : "stop" },
        usage: USAGE,
        warnings: [],
      };
    },
  });
  const { steps } = await generateText({ model, tools, prompt: "Go", stopWhen: stepCountIs(20), ...settings });
  return { told, steps, offered: model.doGenerateCalls[0].tools };
}

for (const dialect of [undefined, "openai-strict"]) {
  test(`a model searches, calls, and collects a slow call, in the ${dialect ?? "plain"} dialect`, async () => {
    const runs = [];
    const skills = [
      ...Array.from({ length: 100 }, (_, number) => shout({ id: `a.n${number}`, description: "Sends mail" })),
      shout({ id: "a.loud", description: "Makes a text louder" }),
      shout({ id: "a.audit", description: "Audits a year", run: () => new Promise((resolve) => runs.push(resolve)) }),
    ];
    const tools = await toolsOf(skills, { search: true, waitMs: 1500, dialect });
    const inputs = dialect ? '{"text":"hi"}' : { text: "hi" };
    const callBest = ([{ name }]) => ["call_skill", { name, arguments: inputs }];
    const { told, offered } = await converse(tools, [
      () => ["search_skills", { query: "say it louder" }],
      callBest,
      () => ["search_skills", { query: "auditing" }],
      callBest,
      ({ handle }) => (runs[0]({ faults: 0 }), ["check_execution", { handle }]),
    ]);
    const [, quick, , slow, collected] = told.map(({ value }) => value);
    assert.deepEqual([quick, slow.pending, collected, runs.length], ["HI", true, { faults: 0 }, 1]);
    assert.deepEqual(
      offered.map(({ name, strict }) => [name, strict]),
      ["search_skills", "call_skill", "check_execution"].map((name) => [name, dialect && true]),
    );
    if (dialect) for (const { inputSchema } of offered) assertStrict(inputSchema);
    else assert.equal(offered[1].inputSchema.properties.arguments.additionalProperties, true);
  });
}

test("a model is told of a failure in words, and the SDK's signal ends a call", async () => {
  const controller = new AbortController();
  const stopping = () => new Promise((resolve) => setTimeout(resolve, 500, controller.abort(new Error("Stop"))));
  const tools = await toolsOf([shout({ id: "shout" }), shout({ id: "stop", run: stopping })]);
  const { told } = await converse(tools, [() => ["shout", {}]]);
  assert.equal(told[0].type, "error-text");
  assert.match(told[0].value, /nothing ran[^]*"text" is required/);
  const options = { abortSignal: controller.signal, toolCallId: "c1", messages: [] };
  await assert.rejects(tools.stop.execute({ text: "hi" }, options), /Stop/);
});

test("a model is shown the files that it can read, and is told of the others", async () => {
  const png = "\x89PNG\r\n\x1a\n" + "\xff".repeat(20_000);
  const told = (words) => ({ type: "text", value: `The skill completed, and returned a file of ${words}` });
  const shown = (type, mediaType, bytes) => ({ type: "content", value: [{ type, mediaType, data: btoa(bytes) }] });
  for (const [type, bytes, expected] of [
    ["image/jpeg", png, shown("image-data", "image/png", png)],
    ["application/pdf", "%PDF-1.7", shown("file-data", "application/pdf", "%PDF-1.7")],
    ["application/xml", "<a>\xc3\xa9</a>", { type: "text", value: "<a>é</a>" }],
    ["application/zip", "PK\x03\x04", told('4 bytes, of the type "application/zip"')],
    ["image/png", png.padEnd(4_000_000, "x"), told('4000000 bytes, of the type "image/png"')],
  ]) {
    const run = () => new Uint8Array(Buffer.from(bytes, "latin1"));
    const tools = await toolsOf([shout({ id: "file", output: { content_type: type }, run })]);
    const conversation = await converse(tools, [() => ["file", { text: "hi" }]]);
    const [seen] = conversation.told;
    assert.deepEqual(seen.type === "text" ? { ...seen, value: seen.value.split(". ")[0] } : seen, expected);
    const { output } = conversation.steps[0].toolResults[0];
    assert.deepEqual(output, { type: "file", mediaType: type, base64: btoa(bytes) });
    // A chat's history comes back as JSON, and is converted again.
    assert.deepEqual(tools.file.toModelOutput({ output: JSON.parse(JSON.stringify(output)) }), seen);
  }
});

test("a list that is not awaited, or that has one name twice, is refused", async () => {
  const none = { skills: [] };
  assert.throws(() => toAiSdk(toTools(none)), /TypeError.*awaited/);
  const tools = await toTools(none, { waitMs: 1 });
  assert.throws(() => toAiSdk([...tools, ...tools]), /TypeError: Two tools are named check_execution/);
});

const PROGRAM = `
import { type LanguageModel, type ToolSet, ToolLoopAgent, generateText, streamText } from "ai";
import { discover } from "skill-sharing";
import { type Pending, toAiSdk, toTools } from "skill-sharing/tools";

declare const model: LanguageModel;
const tools = toAiSdk(await toTools(await discover("example.com"), { waitMs: 20_000, dialect: "openai-strict" }));
const set: ToolSet = tools;
const { toolResults } = await generateText({ model, prompt: "Go", tools });
const pending = toolResults[0]?.output as Pending;
streamText({ model, prompt: "Go", tools: { ...set, ...tools } });
new ToolLoopAgent({ model, tools });
await toTools({ registry: "r.example" }, { search: true });
// @ts-expect-error
await toTools({ registry: "r.example" });
// @ts-expect-error
toAiSdk(toTools([]));
`;

test("the result type-checks as the SDK's tools", async () => {
  const consumer = await createConsumer();
  after(() => consumer.remove());
  consumer.link("ai");
  consumer.write("program.ts", PROGRAM);
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"];
  for (const more of [[], ["--exactOptionalPropertyTypes"]]) {
    assert.equal(await consumer.run("tsc", ...flags, ...more, "program.ts").catch((error) => error.stdout), "");
  }
});
