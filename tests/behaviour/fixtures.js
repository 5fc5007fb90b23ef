import { expect } from "chai";
import { SkillError } from "skill-sharing";
import sampleDescriptor from "../samples/descriptor.json" with { type: "json" };
import sampleIndex from "../samples/index.json" with { type: "json" };

export const KEY = "sk-live-0123456789";
export const WELL_KNOWN = "GET /.well-known/skill-sharing";
export const INPUTS = { text: "Hello" };
export const NEEDS_KEY = { access: "restricted", auth: { type: "api_key" } };
export const descriptorText = JSON.stringify(sampleDescriptor, null, 2);

export const isBrowser = (runtime) => ["chromium", "firefox"].includes(runtime);

const movedTo = (origin, document) => JSON.parse(JSON.stringify(document).replaceAll("https://a.example", origin));

export const indexAt = (origin) => movedTo(origin, sampleIndex);

export function descriptorAt(origin, { endpoint, ...changes } = {}) {
  const descriptor = movedTo(origin, sampleDescriptor);
  return { ...descriptor, ...changes, endpoint: { ...descriptor.endpoint, ...endpoint } };
}

/** A skill whose one input, `value`, has this schema and the type of `example`. */
export function constrained(schema, example) {
  const type = example === null ? "null" : Array.isArray(example) ? "array" : typeof example;
  const inputs = [{ name: "value", type, description: "", required: true, schema }];
  return descriptorAt("https://a.example", { inputs });
}

export function behindOAuth(origin, issuer = origin) {
  const oauth2 = { authorization_url: `${issuer}/auth`, token_url: `${issuer}/token`, scopes: { read: "Read" } };
  return descriptorAt(origin, { access: "restricted", auth: { type: "oauth2", oauth2 } });
}

/** The reply with the nth access token and refresh token, good for an hour. */
export const issued = (n, changes) => ({
  json: {
    access_token: `access-${n}`,
    refresh_token: `refresh-${n}`,
    token_type: "Bearer",
    expires_in: 3600,
    ...changes,
  },
});
export const unauthorized = { status: 401, json: { error: { code: "AUTH_REQUIRED", message: "The token expired" } } };

export const accepted = { status: 202, json: { execution_id: "e1", status: "accepted" } };
export const running = { json: { execution_id: "e1", status: "running" } };
export const completed = (output) => ({ json: { execution_id: "e1", status: "completed", output } });
export const redirect = (status, location) => ({ status, headers: { location }, body: "Moved" });

/** A `fetch` for hosts that do not exist, which notes each request. */
export function fakeFetch(answer) {
  const fetch = async (request, init) => {
    fetch.requests.push(request);
    return answer(request, init);
  };
  fetch.requests = [];
  return fetch;
}

export async function rejection(promise) {
  const [{ status, reason }] = await Promise.allSettled([promise]);
  expect(status).to.equal("rejected");
  return reason;
}

export async function fails(promise, code, reason) {
  const error = await rejection(promise);
  expect(error, String(error)).to.be.instanceOf(SkillError);
  expect([error.code, error.reason], error.message).to.eql([code, reason]);
  return error;
}

export const lines = async (server) => (await server.requests()).map(({ method, url }) => `${method} ${url}`);
export const header = async (server, name) => (await server.requests()).map(({ headers }) => headers[name]);

export const formsSentTo = async (server) =>
  (await server.requests())
    .filter(({ url }) => url === "/token")
    .map(({ body }) => Object.fromEntries(new URLSearchParams(body)));

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until the client has let go of every request. */
export async function expectAllClosed(server) {
  const open = async () => (await server.requests()).filter((request) => !request.isClosed);
  for (let tries = 0; tries < 200 && (await open()).length > 0; tries++) await pause(25);
  expect(await open()).to.eql([]);
}
