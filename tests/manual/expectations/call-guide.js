// The guide to calling a skill.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { through } from "../world.js";

export default function ({ servers }) {
  /** The skills that the guide to publishing writes, which this guide calls. */
  function published() {
    const greet = servers.defineSkill({
      id: "com.example.greet-v1",
      description: "Greets someone by name",
      input: z.object({ name: z.string() }),
      run: ({ name }) => ({ greeting: `Hello, ${name}!` }),
    });
    const summarise = servers.defineSkill({
      id: "com.example.summarise-v1",
      description: "Summarises each page",
      input: z.object({ pages: z.array(z.string()) }),
      run({ pages }, { progress }) {
        progress({ done: 0, total: pages.length });
        return sleep(1500, ["Short"]);
      },
    });
    const options = { provider: { name: "Example" }, store: servers.memoryStore(), skills: [greet, summarise] };
    return { ...through(servers.createProvider(options)), pages: ["A long page"] };
  }

  const printsItsComment = {
    given: published,
    holds: ({ printed, code }) => assert.ok(code.includes(`; // ${printed}\n`), printed),
  };
  const translates = ({ output }) => assert.equal(output, "Bonjour");

  return {
    "docs/guides/call.md": [
      { given: published, holds: ({ printed }) => assert.match(printed, /^com\.example\.greet-v1: Greets someone/) },
      printsItsComment,
      { holds: translates },
      printsItsComment,
      { given: published, holds: ({ printed, output }) => assert.deepEqual([printed, output], ["0 of 1", ["Short"]]) },
      {
        given() {
          const items = new Map();
          return { ...published(), jobs: { put: (key, value) => items.set(key, value), get: (key) => items.get(key) } };
        },
        holds: ({ output }) => assert.deepEqual(output, ["Short"]),
      },
      { given: () => ({ domain: "example.com" }), holds: translates },
    ],
  };
}
