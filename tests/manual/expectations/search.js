// The page on search.
import assert from "node:assert/strict";

export default async function ({ consumer }) {
  const { createRegistry } = await consumer.load("registry.js");

  /** Makes a registry answer the next request, which is the only one that the block sends. */
  async function withRegistry() {
    const world = globalThis.fetch;
    const registry = createRegistry({ fetch: world });
    await registry.add("example.com");
    globalThis.fetch = (request) => {
      globalThis.fetch = world;
      return registry.fetch(request);
    };
  }

  return {
    "docs/search.md": [
      { holds: ({ printed }) => assert.equal(printed, "translate") },
      {
        given: withRegistry,
        holds: ({ skills, printed }) => assert.deepEqual([skills.map(({ id }) => id), printed], [["translate"], ""]),
      },
    ],
  };
}
