// Skills for a provider, and plain HTTP requests to a provider or a registry.
import { eventually } from "./assertions.js";
import { ID, INPUTS, ORIGIN, input } from "./documents.js";

export const ABOUT = { name: "A", url: ORIGIN };
export const CALLER = { id: "ifay_tester", type: "ifay" };
export const DEFERRED = { deferred: true, timeout_ms: 3_600_000, run() {} };

export const skill = (more) => ({
  id: ID,
  name: "Shout",
  version: "1.2.0",
  capability_type: "api",
  description: "Upper-cases a text",
  inputs: [input("text", "string", { required: true })],
  run: ({ text }) => text.toUpperCase(),
  ...more,
});

const PRINCIPALS = new Map([
  ["alice-key", { id: "alice", scopes: ["write"], team: "red" }],
  ["bob-key", { id: "bob" }],
]);

export const ALICE = { "x-api-key": "alice-key" };
export const BOB = { "x-api-key": "bob-key" };

export function authenticate({ headers }) {
  return PRINCIPALS.get(headers.get("x-api-key") ?? headers.get("authorization")?.replace("Bearer ", "")) ?? null;
}

/** Sends a request to a `fetch` handler. `json` is the body to send, and `env` and `context` are a Worker's. */
export async function ask(server, address, { json, env, context, ...init } = {}) {
  const posting = json !== undefined && {
    method: init.method ?? "POST",
    body: JSON.stringify(json),
    headers: { "content-type": "application/json", ...init.headers },
  };
  const reply = await server.fetch(new Request(new URL(address, ORIGIN), { ...init, ...posting }), env, context);
  const text = await reply.text();
  return {
    status: reply.status,
    headers: Object.fromEntries(reply.headers),
    body: text ? JSON.parse(text) : undefined,
  };
}

/** Calls a skill. `members` are added to the request's body. */
export function call(provider, { id = ID, inputs = INPUTS, members, ...init } = {}) {
  return ask(provider, `/skills/${id}/invoke`, { json: { caller: CALLER, skill_id: id, inputs, ...members }, ...init });
}

export const poll = (provider, executionId, init) => ask(provider, `/invocations/${executionId}`, init);

/** Polls until the execution has ended, and returns its last response. */
export function ended(provider, executionId, init) {
  return eventually(async () => {
    const { body } = await poll(provider, executionId, init);
    return !["accepted", "running"].includes(body.status) && body;
  });
}
