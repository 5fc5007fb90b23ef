// The page on skills as tools, and the guide on agents.
import assert from "node:assert/strict";
import { MockLanguageModelV3 } from "ai/test";
import { CALL as call } from "../world.js";

const HELLO = { text: "Hello" };

/** A model that takes these turns. Each is given what the model was last told, and returns a tool and its arguments. */
function modelThat(...turns) {
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const told = prompt.at(-1).content[0].output?.value;
      const [toolName, input] = turns.shift()?.(told) ?? [];
      const part = toolName
        ? { type: "tool-call", toolCallId: `c${turns.length}`, toolName, input: JSON.stringify(input) }
        : { type: "text", text: told };
      const finishReason = { unified: toolName ? "tool-calls" : "stop" };
      return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    },
  });
}

export default function ({ consumer }) {
  consumer.link("ai");
  const given = () => call;
  const printsTranslation = ({ printed }) => assert.equal(printed, "Bonjour");

  return {
    "docs/tools.md": [
      {
        given,
        holds: ({ answer, forTheModel }) => assert.deepEqual([answer, forTheModel[0].name], ["Bonjour", "translate"]),
      },
      { given, holds: ({ answer, best }) => assert.deepEqual([answer, best.name], ["Bonjour", "translate"]) },
      { given, holds: ({ answer, check }) => assert.deepEqual([answer, check.name], ["Bonjour", "check_execution"]) },
      {
        given,
        holds: ({ answer, forTheModel }) => assert.deepEqual([answer, forTheModel[0].strict], ["Bonjour", true]),
      },
    ],
    "docs/guides/agents.md": [
      { given: () => ({ model: modelThat(() => ["translate", HELLO]) }), holds: printsTranslation },
      {
        async holds({ definitions, answer }) {
          assert.deepEqual(definitions[0].input_schema.required, ["text"]);
          assert.deepEqual(await answer({ name: "translate", input: HELLO }), { content: '"Bonjour"' });
          for (const [name, words] of [
            ["translate", /"text" is required/],
            ["other", /no such tool/],
          ]) {
            const { content, is_error } = await answer({ name, input: {} });
            assert.deepEqual([is_error, words.test(content)], [true, true]);
          }
        },
      },
      {
        given: () => ({
          model: modelThat(
            () => ["search_skills", { query: "translate into French" }],
            ([{ name }]) => ["call_skill", { name, arguments: HELLO }],
          ),
        }),
        holds: printsTranslation,
      },
      {
        async holds({ tools }) {
          assert.deepEqual(Object.keys(tools), ["search_skills", "call_skill", "check_execution"]);
          assert.equal(await tools.call_skill.execute({ name: "translate", arguments: HELLO }), "Bonjour");
        },
      },
    ],
  };
}
