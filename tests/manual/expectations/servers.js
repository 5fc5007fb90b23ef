// The READMEs, and the pages on providers and registries.
import assert from "node:assert/strict";
import { API_KEY, CALL as call, PLAIN, SKILLS, through } from "../world.js";

export default function ({ api, servers, DB }) {
  const broken = async () => JSON.stringify({ ...(await api.getDescriptor(call.skill)), access: "open" }, null, 2);

  async function shouts(handler, env, credentials) {
    const options = { ...through(handler, env), credentials };
    const { skills } = await api.discover("example.com", options);
    assert.equal((await api.invoke(skills[0], { text: "hi" }, options)).output, "HI");
  }

  const readme = [
    {
      given: async () => ({ ...call, pastedText: await broken() }),
      holds: ({ valid, errors, output }) => assert.deepEqual([valid, errors.length, output], [false, 1, "Bonjour"]),
    },
    { holds: ({ exported }) => shouts(exported) },
  ];

  return {
    "README.md": readme,
    "README.fr.md": readme,
    "docs/provider.md": [
      {
        given: () => ({ findCustomer: (_, key) => (key === API_KEY ? { id: "ann" } : null) }),
        holds: ({ exported }) => shouts(exported, { DB }, { apiKey: API_KEY }),
      },
      {
        async given() {
          const [sent, store] = [[], servers.memoryStore()];
          const serving = (skill) => servers.createProvider({ provider: { name: "Example" }, store, skills: [skill] });
          const provider = serving({ ...PLAIN, deferred: true, timeout_ms: 60_000, run() {} });
          const submitTo = (handler) => api.submit(`${SKILLS}/${PLAIN.id}`, call.inputs, through(handler));
          const [execution, env] = [await submitTo(provider), { QUEUE: { send: (message) => sent.push(message) } }];
          const executionId = execution.execution_id;
          return { about: PLAIN, env, provider, executionId, execution, sent, serving, submitTo };
        },
        async holds({ provider, execution, skill, sent, serving, submitTo }) {
          assert.deepEqual((await api.waitFor(execution, through(provider))).output, { verdict: "approved" });
          const { execution_id: executionId } = await submitTo(serving(skill));
          assert.deepEqual(sent, [{ executionId, inputs: call.inputs }]);
        },
      },
    ],
    "docs/signing.md": [
      {
        holds: ({ printed }) => assert.deepEqual(Object.keys(JSON.parse(printed)), ["kid", "privateKey", "publicKey"]),
      },
      {
        given: () => ({ skills: [{ ...PLAIN, run: ({ text }) => text.toUpperCase() }] }),
        async holds({ exported }) {
          const env = { SIGNING: JSON.stringify(await api.generateSigningKey("org_example#key-1")) };
          assert.equal((await api.discover("example.com", through(exported, env))).trust.status, "verified");
        },
      },
      {
        given: async () => ({
          descriptor: await api.getDescriptor("https://example.com/skills/translate"),
          key: await api.generateSigningKey("org_example#key-2"),
          WEEK_MS: 7 * 86_400_000,
        }),
        holds: async ({ signed, keys }) =>
          assert.equal((await api.verifyDocument(signed, { keys })).status, "verified"),
      },
    ],
    "docs/registry.md": [
      {
        async holds({ exported, registry }) {
          await registry.add("example.com", { DB });
          assert.equal((await exported.scheduled({}, { DB }))[0].listed, 1);
          const { skills } = await api.discover({ registry: "https://r.example" }, through(exported, { DB }));
          assert.equal(skills[0].id, "translate");
        },
      },
    ],
  };
}
