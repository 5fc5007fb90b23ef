// The `credentials` option: how each kind is sent, where it may go, and that it stays secret.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, assertLists } from "./support/assertions.js";
import {
  INPUTS,
  NEEDS_KEY,
  ORIGIN,
  completed,
  descriptor,
  endpoint,
  needsOAuth,
  response,
} from "./support/documents.js";
import { load } from "./support/installed.js";
import { network, redirectTo, withStatus } from "./support/network.js";

const { getStatus, invoke, submit, waitFor } = await load("skill-sharing");

const apiKey = "secret-key-1";
const CUSTOM = { access: "restricted", auth: { type: "custom", custom: { instructions: "Ask us", parameters: [] } } };

/** Makes a call that is polled once, and returns its two requests. */
async function requestsOf(members, credentials) {
  const { fetch, requests } = network({ "/call": response("accepted"), "/status/e1": completed() });
  await invoke(descriptor(members), INPUTS, { fetch, credentials });
  return requests;
}

test("each kind of credentials goes with the call and its poll", async () => {
  const named = { access: "restricted", auth: { type: "api_key", header: "X-Named" } };
  for (const [members, credentials, headers] of [
    [NEEDS_KEY, { apiKey }, { "x-api-key": apiKey }],
    [NEEDS_KEY, { apiKey, apiKeyHeader: "X-Mine" }, { "x-mine": apiKey, "x-api-key": undefined }],
    [named, { apiKey, apiKeyHeader: "X-Mine" }, { "x-named": apiKey, "x-mine": undefined }],
    [needsOAuth(), { token: "token-1" }, { authorization: "Bearer token-1" }],
    [CUSTOM, { token: "token-1" }, { authorization: "Bearer token-1" }],
    [CUSTOM, { headers: { "X-Org": "tenant-1" } }, { "x-org": "tenant-1" }],
    [NEEDS_KEY, {}, { "x-api-key": undefined, authorization: undefined }],
    [{}, { apiKey, token: "token-1" }, { "x-api-key": undefined, authorization: undefined }],
  ]) {
    assertHas(await requestsOf(members, credentials), [{ headers }, { headers }]);
  }
});

test("a token function is asked for each request", async () => {
  let count = 0;
  const [call, poll] = await requestsOf(needsOAuth(), { token: async () => `token-${++count}` });
  assertHas(
    [call, poll],
    [{ headers: { authorization: /^Bearer token-/ } }, { headers: { authorization: /^Bearer/ } }],
  );
  assert.notEqual(call.headers.authorization, poll.headers.authorization);
});

test("sign may change each request", async () => {
  async function sign(request) {
    const headers = new Headers(request.headers);
    headers.set("X-Signature", `signed-${request.method}`);
    return new Request(request, { headers });
  }
  assertHas(await requestsOf(CUSTOM, { sign }), [
    { headers: { "x-signature": "signed-POST" }, body: /"text"/ },
    { headers: { "x-signature": "signed-GET" } },
  ]);
});

test("a skill that is not public is not called without the right kind", async () => {
  for (const credentials of [undefined, { apiKey: undefined }, { apiKey: "" }, { token: "token-1" }]) {
    await assertFails(requestsOf(NEEDS_KEY, credentials), { code: "AUTH_REQUIRED", reason: "missing-credentials" });
  }
});

test("origins limits where credentials go, and picks from a list", async () => {
  const other = { apiKey: "secret-key-2", origins: ["https://b.example"] };
  await assertFails(requestsOf(NEEDS_KEY, other), { code: "PERMISSION_DENIED", reason: "blocked-url" });
  const [call] = await requestsOf(NEEDS_KEY, [other, { apiKey, origins: [ORIGIN] }]);
  assertHas(call.headers, { "x-api-key": apiKey });
  await assert.rejects(requestsOf(NEEDS_KEY, { apiKey, origins: [`${ORIGIN}/path`] }), TypeError);
});

test("credentials do not follow a status URL or a redirect to another origin", async () => {
  for (const statusUrl of ["https://b.example/status/{execution_id}", `${ORIGIN}/status/{execution_id}`]) {
    const { fetch, sentTo } = network({
      "/call": response("accepted"),
      "/status/e1": redirectTo("https://b.example/status/e1"),
      "https://b.example/status/e1": completed(),
    });
    const skill = descriptor({ ...NEEDS_KEY, endpoint: endpoint({ status_url: statusUrl }) });
    await invoke(skill, INPUTS, { fetch, credentials: { apiKey } });
    assertHas(sentTo("https://b.example/status/e1"), [{ headers: { "x-api-key": undefined } }]);
  }
});

test("an execution holds no credentials, so getStatus and waitFor take them again", async () => {
  const { fetch, sentTo } = network({ "/call": response("accepted"), "/status/e1": completed() });
  const options = { fetch, credentials: { apiKey } };
  const execution = await submit(descriptor(NEEDS_KEY), INPUTS, options);
  assert.ok(!JSON.stringify(execution).includes(apiKey));
  await getStatus(execution, options);
  await waitFor(execution, options);
  assertHas(sentTo("/status/e1"), [{ headers: { "x-api-key": apiKey } }, { headers: { "x-api-key": apiKey } }]);
});

test("a secret that a server echoes is hidden in errors, events and executions", async () => {
  const error = { code: "AUTH_REQUIRED", message: `${apiKey} is wrong`, details: { got: apiKey } };
  const events = [];
  const options = { credentials: { apiKey }, onEvent: (event) => events.push(event) };
  const refusing = { ...options, fetch: network({ "/call": withStatus(401, { error }) }).fetch };
  await assertFails(invoke(descriptor(NEEDS_KEY), INPUTS, refusing), {
    message: /\[redacted\] is wrong/,
    details: { got: "[redacted]" },
  });

  const echoing = { ...options, fetch: network({ "/call": completed(apiKey) }).fetch };
  assertHas(await invoke(descriptor(NEEDS_KEY), INPUTS, echoing), { output: apiKey });
  const resumed = await waitFor(await submit(descriptor(NEEDS_KEY), INPUTS, echoing), echoing);
  assert.equal(resumed.output, "[redacted]");
  assertLists(resumed.warnings, { code: "output-redacted" });
  assertLists(events, { type: "request" });
  assert.ok(!JSON.stringify(events).includes(apiKey));
});
