// The pages on providers and registries.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { API_KEY, CALL as call, PLAIN, SKILLS, through } from "../world.js";

export default function ({ api, servers, DB }) {
  async function shouts(handler, env, credentials) {
    const options = { ...through(handler, env), credentials };
    const { skills } = await api.discover("example.com", options);
    assert.equal((await api.invoke(skills[0], { text: "hi" }, options)).output, "HI");
  }

  return {
    "docs/provider.md": [
      {
        given: () => ({ findCustomer: (_, key) => (key === API_KEY ? { id: "ann" } : null) }),
        holds: ({ exported }) => shouts(exported, { DB }, { apiKey: API_KEY }),
      },
    ],
    "docs/long-work.md": [
      {
        given() {
          const signals = [];
          const addToIndex = (_, { signal }) => (signals.push(signal), once(signal, "abort"));
          return { addToIndex, signals };
        },
        async holds({ exported, signals }) {
          const execution = await api.submit(`${SKILLS}/com.example.index-v1`, { names: ["a"] }, through(exported));
          await setImmediate();
          const { progress } = await exported.get(execution.execution_id);
          assert.deepEqual(progress, { done: 0, total: 1, message: "Reading a" });
          await api.cancel(execution, through(exported));
          assert.equal(signals[0].aborted, true);
        },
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
        async holds({ provider, execution, skill, sent, serving, submitTo, isWanted }) {
          assert.equal(isWanted, true);
          assert.deepEqual((await api.waitFor(execution, through(provider))).output, { verdict: "approved" });
          const { execution_id: executionId } = await submitTo(serving(skill));
          assert.deepEqual(sent, [{ executionId, inputs: call.inputs }]);
        },
      },
      {
        async given() {
          const skills = [{ ...PLAIN, run: () => "HI" }];
          const provider = servers.createProvider({ provider: { name: "A" }, store: servers.memoryStore(), skills });
          const { execution_id: executionId } = await api.invoke(
            `${SKILLS}/${PLAIN.id}`,
            call.inputs,
            through(provider),
          );
          return { provider, executionId, env: {} };
        },
        holds: ({ status, output }) => assert.deepEqual([status, output], ["completed", "HI"]),
      },
    ],
    "docs/files.md": [
      {
        given: () => ({ renderPdf: (number) => new TextEncoder().encode(`%PDF ${number}`) }),
        async holds({ exported }) {
          const result = await api.invoke(`${SKILLS}/com.example.invoice-v1`, { number: "7" }, through(exported));
          assert.deepEqual(
            [new TextDecoder().decode(result.output), result.contentType],
            ["%PDF 7", "application/pdf"],
          );
        },
      },
    ],
    "docs/operation.md": [
      {
        given() {
          const [waits, recorded] = [[0, 60_000], []];
          return {
            skills: [{ ...PLAIN, run: () => "HI" }],
            authenticate: () => null,
            limiter: { take: () => waits.shift() },
            metrics: { recorded, record: (skillId, status) => recorded.push([skillId, status]) },
          };
        },
        async holds({ exported, metrics }) {
          const invoke = () => api.invoke(`${SKILLS}/${PLAIN.id}`, call.inputs, through(exported));
          await invoke();
          await assert.rejects(invoke(), { status: 429, retryAfterMs: 60_000 });
          assert.deepEqual(metrics.recorded, [[PLAIN.id, "completed"]]);
        },
      },
      {
        given: () => ({ skill: call.skill, credentials: { apiKey: API_KEY }, newTrace: () => "00-ab-cd-01" }),
        async holds({ run }) {
          assert.equal((await run(call.inputs, { request: new Request(SKILLS) })).output, "Bonjour");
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
