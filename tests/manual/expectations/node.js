// The pages on Node and on stores. Their blocks import `skills` from a file of the reader's own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { startPostgres } from "../../../scripts/postgres.js";
import { listen } from "../../harness/servers.js";
import { blocksOf } from "../blocks.js";
import { PLAIN, through } from "../world.js";

// The manual's test replaces the global one, and these blocks serve on loopback.
const { fetch } = globalThis;

export default function ({ api, consumer }) {
  consumer.link("express", "pg");

  function writeSkills() {
    const skill = `{ ...${JSON.stringify(PLAIN)}, run: ({ text }) => text.toUpperCase() }`;
    consumer.write("skills.js", `export const skills = [${skill}];`);
  }

  async function shouts(target, options) {
    const { skills } = await api.discover(target, options);
    assert.equal((await api.invoke(skills[0], { text: "hi" }, options)).output, "HI");
  }

  async function serving(app, check) {
    const { origin, close } = await listen(app);
    await check(origin).finally(close);
  }

  let postgres;
  return {
    "docs/node.md": [
      {
        given: () => void (writeSkills(), (process.env.PORT = "0")),
        async holds({ server }) {
          if (!server.listening) await once(server, "listening");
          await shouts(`http://127.0.0.1:${server.address().port}`, { fetch }).finally(() => server.close());
        },
      },
      {
        given: writeSkills,
        holds: ({ app }) =>
          serving(app, async (origin) => {
            await shouts(origin, { fetch });
            const order = { method: "POST", headers: { "content-type": "application/json" }, body: '{ "sku": "A1" }' };
            assert.deepEqual(await (await fetch(`${origin}/orders`, order)).json(), { ordered: "A1" });
          }),
      },
      {
        given: writeSkills,
        holds: ({ app }) =>
          serving(app, (origin) =>
            shouts("example.com", {
              async fetch(request) {
                const reply = await fetch(origin + new URL(request.url).pathname, request);
                return new Response(reply.body, reply);
              },
            }),
          ),
      },
    ],
    "docs/stores.md": [
      // The block on SQLite needs a later Node, so `tests/package/sqlite.test.js` runs it.
      {
        async given() {
          writeSkills();
          postgres = await startPostgres(["fsync=off"]);
          process.env.DATABASE_URL = postgres.urlOf();
        },
        async holds({ exported, pool }) {
          try {
            await pool.query(`CREATE ROLE app; ${blocksOf("docs/stores.md", "sql")}`);
            await shouts("example.com", through(exported));
            assert.equal((await pool.query("SELECT FROM skill_sharing_1")).rowCount, 1);
          } finally {
            await pool.end();
            await postgres.stop();
          }
        },
      },
    ],
  };
}
