// The page on typed skills.
import assert from "node:assert/strict";
import { through } from "../world.js";

export default function ({ api, servers }) {
  async function outputOf(provider, id, inputs) {
    return (await (await api.connect("example.com", through(provider))).invoke(id, inputs)).output;
  }

  return {
    "docs/typed-skills.md": [
      {
        holds: async ({ exported, quote }) =>
          assert.deepEqual(await outputOf(exported, quote.id, { sku: "A1" }), { total: 5 }),
      },
      {
        async holds({ shout }) {
          const provider = servers.createProvider({ provider: { name: "Example" }, skills: [shout] });
          assert.equal(await outputOf(provider, shout.id, { text: " hi " }), "HI");
        },
      },
    ],
  };
}
