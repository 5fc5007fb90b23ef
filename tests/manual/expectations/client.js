// The reference pages on calling skills.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ABOUT, API_KEY, CALL as call, PLAIN, SKILLS, TEXT, through } from "../world.js";

export default function ({ api, servers }) {
  const descriptor = () => api.getDescriptor(`${SKILLS}/translate`);
  const broken = async () => JSON.stringify({ ...(await descriptor()), access: "open" }, null, 2);
  const oauthCall = { ...call, skill: `${SKILLS}/oauth`, clientId: "app", clientSecret: "secret-0123" };
  const translates = { given: () => call, holds: ({ output }) => assert.equal(output, "Bonjour") };

  /** A call of a skill that is polled, on a provider of its own. */
  function slowCall(skill) {
    const skills = [{ ...PLAIN, timeout_ms: 60_000, ...skill }];
    const provider = servers.createProvider({ provider: { name: "Example" }, store: servers.memoryStore(), skills });
    return { ...call, ...through(provider), skill: `${SKILLS}/${PLAIN.id}`, credentials: { apiKey: API_KEY } };
  }

  return {
    "docs/getting-started.md": [
      { holds: ({ printed }) => assert.match(printed, /^1 \/capability_type .* Did you mean "api"\?$/m) },
      { holds: ({ printed }) => assert.equal(printed, "Bonjour") },
      {
        async holds({ exported }) {
          const response = await exported.fetch(new Request("https://app.example/?text=Hello"), { API_KEY });
          assert.equal(await response.json(), "Bonjour");
        },
      },
    ],
    "docs/validation.md": [
      {
        given: async () => ({ document: await broken() }),
        holds: ({ printed }) => assert.match(printed, /^\d+ \/access must be "public"/),
      },
      { holds: ({ printed, code }) => assert.ok(code.endsWith(`\n// ${printed}\n`), printed) },
    ],
    "docs/discovery.md": [
      { holds: (block) => assert.equal(block.descriptor.id, block.skills[0].id) },
      {
        given() {
          const skills = [{ ...PLAIN, access: "private", auth: { type: "api_key" }, run() {} }];
          const authenticate = ({ headers }) => (headers.get("X-API-Key") === API_KEY ? { id: "ann" } : null);
          return { ...call, ...through(servers.createProvider({ provider: { name: "A" }, authenticate, skills })) };
        },
        holds: ({ skills }) => assert.equal(skills[0].access, "private"),
      },
    ],
    "docs/invocation.md": [
      translates,
      { ...translates, given: () => ({ ...call, credentials: { apiKey: API_KEY }, store: storage("put", "get") }) },
      {
        given: () =>
          slowCall({
            run(_, { progress }) {
              progress({ done: 3, total: 10, message: "Reading page 3" });
              return sleep(1500, "Bonjour");
            },
          }),
        holds: ({ printed, output }) => assert.deepEqual([printed, output], ["3 of 10: Reading page 3", "Bonjour"]),
      },
      {
        given: () => slowCall({ deferred: true, run() {} }),
        holds: ({ status, error }) => assert.deepEqual([status, error.code], ["failed", "CANCELLED"]),
      },
      translates,
    ],
    "docs/client.md": [{ ...translates, given: () => oauthCall }, translates],
    "docs/options.md": [
      {
        given: () => ({
          ...slowCall({ run: (_, { request }) => request.headers.get("traceparent") }),
          request: new Request("https://app.example", { headers: { traceparent: "trace-1" } }),
        }),
        holds: ({ output }) => assert.equal(output, "trace-1"),
      },
      { given: () => call, holds: ({ printed }) => assert.match(printed, /^202 POST https:\/\/api\.example\.com\//m) },
    ],
    "docs/credentials.md": [
      translates,
      {
        async holds({ client }) {
          assert.equal((await client.discover("api.example.com")).skills.length, 2);
          await assert.rejects(client.discover("a.example"), { reason: "blocked-url" });
        },
      },
    ],
    "docs/errors.md": [
      {
        given() {
          const saved = [];
          const saveForLater = (execution) => saved.push(execution.skill_id);
          return { ...slowCall({ deferred: true, run() {} }), saved, saveForLater };
        },
        holds: ({ saved }) => assert.deepEqual(saved, [PLAIN.id]),
      },
    ],
    "docs/schemas.md": [
      {
        async given() {
          const whole = await descriptor();
          return { descriptor: { ...whole, inputs: whole.inputs.slice(1) } };
        },
        holds: ({ errors, code }) => assert.ok(code.includes(`// errors[0].message: ${errors[0].message}\n`)),
      },
      {
        async holds() {
          const inputs = [{ ...TEXT, schema: { pattern: "^a" } }];
          assert.equal((await api.validateInputs({ ...(await descriptor()), inputs }, { text: "b" })).valid, false);
        },
      },
    ],
    "docs/oauth.md": [
      { ...translates, given: () => oauthCall },
      {
        ...translates,
        given() {
          const redirectUri = "https://app.example/back";
          const assign = (url) =>
            (location.href = `${redirectUri}?code=c1&state=${new URL(url).searchParams.get("state")}`);
          const location = { assign };
          return { ...oauthCall, redirectUri, location, sessionStorage: storage("setItem", "getItem"), save() {} };
        },
      },
    ],
    "docs/trust.md": [
      translates,
      {
        given: async () => ({ document: await descriptor() }),
        holds: ({ status }) => assert.equal(status, "verified"),
      },
      {
        ...translates,
        given: async () => ({
          ...call,
          skill: { ...(await api.getDescriptor("https://example.com/skills/translate")), proof: undefined },
          askTheUser: (message, name) => message.includes("proof") && name === ABOUT.name,
        }),
      },
    ],
  };
}

function storage(setter, getter) {
  const items = new Map();
  return { [setter]: (key, value) => items.set(key, value), [getter]: (key) => items.get(key) };
}
