// The guides on publishing a skill and on running it in production.
import assert from "node:assert/strict";
import { once } from "node:events";
import { startPostgres } from "../../../scripts/postgres.js";
import { API_KEY, PLAIN, through } from "../world.js";

// The manual's test replaces the global one, and one block serves on loopback.
const { fetch } = globalThis;

export default function ({ api, servers, consumer, DB }) {
  consumer.link("express", "pg");

  function writeSkills() {
    const skill = `{ ...${JSON.stringify(PLAIN)}, run: ({ text }) => text.toUpperCase() }`;
    consumer.write("skills.js", `export const skills = [${skill}];`);
  }

  /** Calls the provider's only skill. */
  async function call(options, inputs) {
    const { skills } = await api.discover("example.com", options);
    return api.invoke(skills[0], inputs, options);
  }

  async function shouts(options) {
    assert.equal((await call(options, { text: "hi" })).output, "HI");
  }

  let postgres;
  return {
    "docs/guides/publish.md": [
      {
        async holds({ exported }) {
          assert.deepEqual((await call(through(exported), { name: "Ann" })).output, { greeting: "Hello, Ann!" });
        },
      },
      {
        given: () => ({ findCustomer: (key) => (key === API_KEY ? { id: "ann" } : null) }),
        async holds({ exported }) {
          const withKey = (apiKey) => call({ ...through(exported), credentials: { apiKey } }, {});
          assert.equal((await withKey(API_KEY)).output, "ann");
          await assert.rejects(withKey("another-key"), { status: 401 });
        },
      },
      {
        given: () => ({ summarisePage: async (page) => page[0] }),
        async holds({ exported }) {
          assert.deepEqual((await call(through(exported), { pages: ["One", "Two"] })).output, ["O", "T"]);
        },
      },
      {
        given: () => ({ drawChart: (values) => Uint8Array.from(values) }),
        async holds({ exported }) {
          const { output, contentType } = await call(through(exported), { values: [1, 2] });
          assert.deepEqual([[...output], contentType], [[1, 2], "image/png"]);
        },
      },
    ],
    "docs/guides/production.md": [
      { given: writeSkills, holds: ({ exported }) => shouts(through(exported, { DB, API_KEY })) },
      {
        async given() {
          writeSkills();
          postgres = await startPostgres(["fsync=off"]);
          Object.assign(process.env, { DATABASE_URL: postgres.urlOf(), PORT: "0" });
        },
        async holds({ server, pool }) {
          async function proxy(request) {
            const url = `http://127.0.0.1:${server.address().port}${new URL(request.url).pathname}`;
            const reply = await fetch(url, request);
            return new Response(reply.body, reply);
          }
          try {
            if (!server.listening) await once(server, "listening");
            await shouts({ fetch: proxy });
            assert.equal(await (await proxy(new Request("https://example.com/health"))).text(), "ok");
          } finally {
            server.close();
            await pool.end();
            await postgres.stop();
          }
        },
      },
      {
        given: writeSkills,
        async holds({ exported }) {
          const answers = [true, false];
          const options = through(exported, { LIMITER: { limit: async () => ({ success: answers.shift() }) } });
          await shouts(options);
          await assert.rejects(shouts(options), { status: 429, retryAfterMs: 60_000 });
        },
      },
      {
        given: writeSkills,
        async holds({ exported }) {
          await shouts(through(exported));
          const { skillId, status } = JSON.parse(console.log.mock.calls[0].arguments[0]);
          assert.deepEqual([skillId, status], [PLAIN.id, "completed"]);
        },
      },
      {
        given() {
          const jobs = [];
          const queue = { send: (job) => jobs.push(job) };
          return { jobs, queue, store: servers.memoryStore(), transcribeRecording: (name) => `The text of ${name}` };
        },
        async holds({ provider, handleJob, jobs }) {
          const options = through(provider);
          const { skills } = await api.discover("example.com", options);
          const execution = await api.submit(skills[0], { recording: "a.mp3" }, options);
          await handleJob(jobs[0]);
          assert.equal((await api.waitFor(execution, options)).output, "The text of a.mp3");
        },
      },
    ],
  };
}
