// The page on skills as tools.
import assert from "node:assert/strict";
import { MockLanguageModelV3 } from "ai/test";
import { CALL as call } from "../world.js";

export default function ({ consumer }) {
  const given = () => call;
  const reply = (part, unified) => ({
    content: [part],
    finishReason: { unified },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  });

  return {
    "docs/tools.md": [
      {
        given,
        holds: ({ answer, forTheModel }) => assert.deepEqual([answer, forTheModel[0].name], ["Bonjour", "translate"]),
      },
      {
        given() {
          consumer.link("ai");
          const replies = [
            reply(
              { type: "tool-call", toolCallId: "c1", toolName: "translate", input: '{"text":"Hello"}' },
              "tool-calls",
            ),
            reply({ type: "text", text: "Done" }, "stop"),
          ];
          const model = new MockLanguageModelV3({ doGenerate: async () => replies.shift() });
          return { ...call, model, prompt: "Translate Hello" };
        },
        holds: ({ steps }) => assert.equal(steps[0].toolResults[0].output, "Bonjour"),
      },
      { given, holds: ({ answer, check }) => assert.deepEqual([answer, check.name], ["Bonjour", "check_execution"]) },
      {
        given,
        holds: ({ answer, forTheModel }) => assert.deepEqual([answer, forTheModel[0].strict], ["Bonjour", true]),
      },
    ],
  };
}
