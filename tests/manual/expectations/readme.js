// The README. `translations.test.js` checks that the other languages have the same code.
import assert from "node:assert/strict";
import { blocksOf } from "../blocks.js";
import { through } from "../world.js";

export default function ({ api, consumer }) {
  return {
    "README.md": [
      {
        // The README says that its first block calls the skill which its second block publishes.
        async given() {
          consumer.write("provider.mjs", blocksOf("README.md", "js")[1]);
          return through((await consumer.load("provider.mjs")).default);
        },
        holds: ({ printed }) => assert.equal(printed, "Hello, Ann!"),
      },
      {
        async holds({ exported, greet }) {
          const { invoke } = await api.connect("example.com", through(exported));
          assert.deepEqual((await invoke(greet.id, { name: "Bo" })).output, { greeting: "Hello, Bo!" });
        },
      },
    ],
  };
}
