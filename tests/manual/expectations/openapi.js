// The guide and the reference for importing an OpenAPI document.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { register } from "node:module";
import { API_KEY, SKILLS, through } from "../world.js";

const SAMPLE = new URL("../../samples/openapi.yaml", import.meta.url);

/** A module hook that imports YAML as Wrangler does. `tests/package/openapi-worker.test.js` uses Wrangler itself. */
const YAML_AS_TEXT = `export async function load(url, context, next) {
  if (!url.endsWith(".yaml")) return next(url, context);
  const { source } = await next(url, { format: "module" });
  return { format: "module", source: "export default " + JSON.stringify(String(source)) };
}`;

export default function ({ api, consumer }) {
  /** Calls a skill, and returns the headers that the API got. That API exists only inside the global `fetch`. */
  async function forwarded(handler, env) {
    const world = globalThis.fetch;
    globalThis.fetch = ({ url, headers }) => Response.json([url, headers.get("authorization")?.length]);
    try {
      const options = { ...through(handler, env), credentials: { apiKey: API_KEY } };
      await assert.rejects(
        api.invoke(`${SKILLS}/com.example.listPets`, {}, { ...options, credentials: { apiKey: "wrong" } }),
      );
      return (await api.invoke(`${SKILLS}/com.example.listPets`, { limit: 2 }, options)).output;
    } finally {
      globalThis.fetch = world;
    }
  }
  const saveDocument = () => copyFileSync(SAMPLE, consumer.file("api.yaml"));
  const document = readFileSync(SAMPLE, "utf8");
  const expected = ["https://api.pets.example/v1/pets?limit=2", "Bearer token-1".length];

  return {
    "docs/openapi.md": [
      {
        given: saveDocument,
        holds: ({ printed }) => assert.match(printed, /^com\.example\.listPets limit, country\n/),
      },
    ],
    "docs/guides/import.md": [
      {
        given: saveDocument,
        holds: ({ printed }) => assert.equal(printed, "com.example.listPets\ncom.example.getPhoto"),
      },
      {
        given: () => register(`data:text/javascript,${encodeURIComponent(YAML_AS_TEXT)}`),
        holds: async ({ exported }) =>
          assert.deepEqual(await forwarded(exported, { API_TOKEN: "token-1", CALLER_KEY: API_KEY }), expected),
      },
      {
        given: () => ({
          document,
          findUser: (key) => (key === API_KEY ? { id: "ann" } : null),
          tokenOf: async (id) => (id === "ann" ? "token-1" : ""),
        }),
        holds: async ({ exported }) => assert.deepEqual(await forwarded(exported), expected),
      },
    ],
  };
}
