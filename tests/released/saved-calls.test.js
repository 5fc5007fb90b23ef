// Executions and pending authorizations of format 1 keep opening.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, assertLists } from "./support/assertions.js";
import { ID, completed, readSample, response } from "./support/documents.js";
import { load } from "./support/installed.js";
import { network, withStatus } from "./support/network.js";

const { finishAuthorization, getStatus, waitFor } = await load("skill-sharing");

const executions = readSample("executions.json");
const pending = readSample("pending-authorization.json");
const CALLBACK = `https://app.example/back?code=code-1&state=${pending.state}`;
const TOKEN_URL = "https://id.example/token";
const ISSUED = { access_token: "access-1", token_type: "Bearer" };

test("an execution is polled with its key's header, and keeps its warnings", async () => {
  const { fetch, requests } = network({ "/status/e1": completed() });
  const options = { fetch, credentials: { apiKey: "alice-key" } };
  assertHas(await getStatus(executions.withKey, options), completed());
  const result = await waitFor(executions.withKey, options);
  assertHas(result, completed());
  assertLists(result.warnings, { code: "mandate-dropped" });
  assertHas(requests, [{ headers: { "x-key": "alice-key" } }, { headers: { "x-key": "alice-key" } }]);
});

test("an execution gets a token from its token URL, and checks the output against its schema", async () => {
  const { fetch, sentTo } = network({ [TOKEN_URL]: ISSUED, "/status/e1": completed(1) });
  const credentials = { oauth2: { clientId: "app-1", clientSecret: "client-secret" } };
  assertLists((await waitFor(executions.withOAuth, { fetch, credentials })).warnings, { code: "wrong-type" });
  assert.equal(new URLSearchParams(sentTo(TOKEN_URL)[0].body).get("scope"), "read write");
  assertHas(sentTo("/status/e1"), [{ headers: { authorization: "Bearer access-1" } }]);
});

test("schemas: false skips an execution's output schema", async () => {
  const { fetch } = network({ "/status/e1": completed(1) });
  const options = { fetch, credentials: { token: "token-1" }, schemas: false };
  const { output, warnings } = await waitFor(executions.withOAuth, options);
  assert.equal(output, 1);
  assert.ok(warnings.every(({ code }) => code !== "wrong-type"));
});

test("an execution keeps its retry policy, unless the option replaces it", async () => {
  for (const [retry, attempts] of [
    [undefined, 2],
    [{ max_attempts: 1 }, 1],
  ]) {
    const { fetch, requests } = network({ "/status/e1": withStatus(500) });
    await assertFails(getStatus(executions.running, { fetch, retry }), { status: 500 });
    assert.equal(requests.length, attempts);
  }
});

test("an execution whose output is still to be read gets it from the result URL", async () => {
  const { fetch } = network({ "/status/e1": response("completed"), "/result/e1": { output: "HI" } });
  assertHas(await waitFor(executions.awaitingOutput, { fetch }), { status: "completed", output: "HI" });
});

test("an execution that had ended needs no request", async () => {
  const { fetch, requests } = network({});
  assertHas(await waitFor(executions.completed, { fetch }), completed({ verdict: "Approuvé" }));
  assertHas(await waitFor(executions.completedWithBytes, { fetch }), {
    skill_id: ID,
    output: Uint8Array.of(0, 255, 16),
  });
  const error = { code: "TOO_LONG", message: "The text is too long" };
  assertHas(await getStatus(executions.failed, { fetch }), { status: "failed", error });
  await assertFails(waitFor(executions.failed, { fetch }), { code: "EXECUTION_FAILED", details: error });
  await assertFails(waitFor(executions.timedOut, { fetch }), { code: "INVOCATION_TIMEOUT", reason: "provider" });
  assert.deepEqual(requests, []);
});

test("a pending authorization is finished with its verifier", async () => {
  const { fetch, requests } = network({ [TOKEN_URL]: ISSUED });
  assertHas(await finishAuthorization(pending, CALLBACK, { fetch }), { accessToken: "access-1" });
  assertHas(Object.fromEntries(new URLSearchParams(requests[0].body)), {
    grant_type: "authorization_code",
    code: "code-1",
    code_verifier: pending.code_verifier,
    client_id: "app-1",
    redirect_uri: "https://app.example/back",
  });
});

test("a damaged execution or authorization is refused", async () => {
  const { fetch } = network({});
  const refusal = { code: "VALIDATION_ERROR", reason: "invalid-document" };
  const execution = await assertFails(waitFor({ format: 1 }, { fetch }), refusal);
  assertLists(execution.details, { code: "invalid-execution" });
  const authorization = await assertFails(finishAuthorization({ format: 1 }, CALLBACK, { fetch }), refusal);
  assertLists(authorization.details, { code: "invalid-authorization" });
});

test("a format from the far future is refused, and not guessed at", async () => {
  const { fetch } = network({});
  const refusal = { code: "VALIDATION_ERROR", reason: "unsupported" };
  await assertFails(waitFor({ ...executions.completed, format: 9999 }, { fetch }), refusal);
  await assertFails(finishAuthorization({ ...pending, format: 9999 }, CALLBACK, { fetch }), refusal);
});
