// `invoke`, `submit`, `getStatus` and `waitFor`, their own options, and their errors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, assertLists } from "./support/assertions.js";
import {
  ID,
  INPUTS,
  ORIGIN,
  TIMESTAMPS,
  completed,
  descriptor,
  endpoint,
  entry,
  input,
  response,
} from "./support/documents.js";
import { load } from "./support/installed.js";
import { inTurn, network, redirectTo, slowly, withStatus } from "./support/network.js";

const { SkillError, getStatus, invoke, submit, waitFor } = await load("skill-sharing");

const ACCEPTED = withStatus(202, response("accepted"));
const ONCE = { max_attempts: 1 };

/** Both functions that start a call take the same options. */
const STARTS = {
  invoke,
  submit: async (skill, inputs, options) => waitFor(await submit(skill, inputs, options), { fetch: options.fetch }),
};

test("a skill may be a descriptor, an entry or a descriptor's URL", async () => {
  const { fetch } = network({ "/shout.json": descriptor(), "/call": completed() });
  for (const skill of [descriptor(), entry(), `${ORIGIN}/shout.json`, new URL(`${ORIGIN}/shout.json`)]) {
    for (const start of Object.values(STARTS)) {
      const result = await start(skill, INPUTS, { fetch });
      assertHas(result, {
        execution_id: "e1",
        skill_id: ID,
        status: "completed",
        output: "HI",
        timestamps: TIMESTAMPS,
      });
      assert.ok(Array.isArray(result.warnings));
    }
  }
});

for (const [name, start] of Object.entries(STARTS)) {
  test(`${name} sends the protocol's request, with defaults and without absent inputs`, async () => {
    const inputs = [input("text", "string"), input("count", "integer", { default: 3 }), input("tone", "string")];
    for (const method of ["POST", "PUT", "DELETE"]) {
      const { fetch, requests } = network({ "/call": completed() });
      await start(descriptor({ inputs, endpoint: endpoint({ method }) }), { text: "hi", tone: null }, { fetch });
      assertHas(requests, [{ method, headers: { "content-type": /^application\/json/ } }]);
      // The protocol's objects are closed, so a later release cannot add to this one.
      assert.deepEqual(JSON.parse(requests[0].body), {
        caller: { id: "ifay_anonymous", type: "ifay" },
        skill_id: ID,
        inputs: { text: "hi", count: 3 },
      });
    }
  });

  test(`${name} sends caller, context and idempotencyKey`, async () => {
    const { fetch, requests } = network({ "/call": completed() });
    const caller = { id: "svc-1", type: "service" };
    const context = { trace_id: "t1", priority: "high", timeout_ms: 90_000 };
    await start(descriptor(), INPUTS, { fetch, caller, context, idempotencyKey: "order-1" });
    assertHas(JSON.parse(requests[0].body), { caller, context });
    assertHas(requests[0].headers, { "idempotency-key": "order-1" });
  });

  test(`${name} drops mandateRef with a warning in edition 1.0.0`, async () => {
    const { fetch, requests } = network({ "/call": completed() });
    const { warnings } = await start(descriptor(), INPUTS, { fetch, mandateRef: "mandate_1" });
    assertLists(warnings, { code: "mandate-dropped" });
    assert.doesNotMatch(requests[0].body, /mandate_1/);
  });

  test(`${name} sends nothing for bad inputs, and schemas: false skips only the schemas`, async () => {
    const { fetch, requests } = network({ "/call": completed() });
    const skill = descriptor({ inputs: [input("text", "string", { schema: { minLength: 3 } })] });
    const refusal = { code: "VALIDATION_ERROR", reason: "invalid-inputs" };
    await assertFails(start(skill, INPUTS, { fetch }), { ...refusal, details: [{ code: "too-short", path: "/text" }] });
    await assertFails(start(skill, { text: 1 }, { fetch, schemas: false }), refusal);
    await assertFails(start(skill, { text: new Map() }, { fetch }), refusal);
    assert.deepEqual(requests, []);
    assertHas(await start(skill, INPUTS, { fetch, schemas: false }), { output: "HI" });
  });

  test(`${name} follows the retry option, or else the descriptor's policy`, async () => {
    const skill = descriptor({ endpoint: endpoint({ retry: { max_attempts: 2, backoff_ms: 1 } }) });
    for (const [retry, attempts] of [
      [undefined, 2],
      [ONCE, 1],
      [{ max_attempts: 4, backoff_ms: 1 }, 4],
    ]) {
      const { fetch, requests } = network({ "/call": withStatus(429) });
      await assertFails(start(skill, INPUTS, { fetch, retry }), { code: "ENDPOINT_UNREACHABLE", status: 429 });
      assert.equal(requests.length, attempts);
    }
  });

  test(`${name} repeats a POST that may have run only with an idempotencyKey`, async () => {
    const retry = { max_attempts: 2, backoff_ms: 1 };
    const plain = network({ "/call": inTurn(withStatus(500), completed()) });
    await assertFails(start(descriptor(), INPUTS, { fetch: plain.fetch, retry }), { status: 500 });
    assert.equal(plain.requests.length, 1);

    const keyed = network({ "/call": inTurn(withStatus(500), completed()) });
    assertHas(await start(descriptor(), INPUTS, { fetch: keyed.fetch, retry, idempotencyKey: "k" }), { output: "HI" });
    assertHas(keyed.requests, [{ headers: { "idempotency-key": "k" } }, { headers: { "idempotency-key": "k" } }]);
  });
}

test("a GET skill takes its inputs in the query", async () => {
  const { fetch, requests } = network({ "/call": completed() });
  const inputs = [input("text", "string"), input("list", "array")];
  await invoke(descriptor({ inputs, endpoint: endpoint({ method: "GET" }) }), { text: "a b", list: [1] }, { fetch });
  assertHas(requests, [{ method: "GET", query: { text: "a b", list: "[1]" } }]);
});

test("an accepted call is polled, and each step is an event", async () => {
  const { fetch } = network({
    "/call": inTurn(withStatus(429), ACCEPTED),
    "/status/e1": inTurn(response("running"), completed()),
  });
  const events = [];
  const options = { fetch, retry: { backoff_ms: 400 }, onEvent: (event) => events.push(event) };
  assertHas(await invoke(descriptor(), INPUTS, options), { output: "HI" });

  const url = `${ORIGIN}/call`;
  assertLists(events, { type: "request", method: "POST", url, headers: {} });
  assertLists(events, { type: "response", method: "POST", url, status: 202 });
  assertLists(events, { type: "retry", attempt: 2, code: "ENDPOINT_UNREACHABLE", reason: "http", message: /./ });
  assert.ok(events.find(({ type }) => type === "retry").delayMs >= 400);
  const changes = events.filter(({ type }) => type === "status");
  assertHas(changes, [{ status: "accepted" }, { status: "running" }, { status: "completed" }]);
  assertHas(await waitFor(changes[0].execution, { fetch }), { output: "HI" });
});

test("pollIntervalMs spaces the polls of invoke and waitFor", async () => {
  for (const wait of [
    (options) => invoke(descriptor(), INPUTS, options),
    async (options) => waitFor(await submit(descriptor(), INPUTS, options), options),
  ]) {
    const { fetch, sentTo } = network({ "/call": ACCEPTED, "/status/e1": inTurn(response("running"), completed()) });
    await wait({ fetch, pollIntervalMs: 300 });
    const [first, second] = sentTo("/status/e1");
    // A busy machine can only make the gap longer.
    assert.ok(second.at - first.at >= 200);
  }
});

test("an output at the result URL is JSON, text or bytes, by its content type", async () => {
  for (const [type, body, output] of [
    ["application/json", '{"output":{"a":1}}', { a: 1 }],
    ["application/json", "[1,2]", [1, 2]],
    ["text/plain", "héllo", "héllo"],
    ["image/png", Uint8Array.of(0, 255, 16), Uint8Array.of(0, 255, 16)],
  ]) {
    const { fetch } = network({
      "/call": ACCEPTED,
      "/status/e1": response("completed"),
      "/result/e1": () => new Response(body, { headers: { "content-type": type } }),
    });
    assert.deepEqual((await invoke(descriptor({ output: { content_type: type } }), INPUTS, { fetch })).output, output);
  }
});

test("a plain reply is the output of a skill that has no status URL, and inputs may be left out", async () => {
  const { fetch } = network({ "/call": { answer: 42 } });
  const skill = descriptor({ inputs: [], endpoint: { url: `${ORIGIN}/call`, method: "POST" } });
  assertHas(await invoke(skill, undefined, { fetch }), {
    status: "completed",
    execution_id: "",
    output: { answer: 42 },
  });
});

test("an output that breaks its schema is returned with a warning", async () => {
  const { fetch } = network({ "/call": completed(1) });
  const skill = descriptor({ output: { content_type: "application/json", schema: { type: "string" } } });
  const { output, warnings } = await invoke(skill, INPUTS, { fetch });
  assert.equal(output, 1);
  assertLists(warnings, { code: "wrong-type" });
});

test("an execution survives JSON, holds no inputs, and is resumed without a second call", async () => {
  const { fetch, sentTo } = network({ "/call": ACCEPTED, "/status/e1": inTurn(response("running"), completed()) });
  const saved = JSON.stringify(await submit(descriptor(), { text: "confidential" }, { fetch }));
  assert.doesNotMatch(saved, /confidential/);
  const execution = JSON.parse(saved);
  assertHas(execution, { execution_id: "e1", skill_id: ID, status: "accepted" });
  assert.equal(typeof execution.format, "number");
  assertHas(await getStatus(execution, { fetch }), response("running"));
  assertHas(await waitFor(execution, { fetch }), completed());
  assert.equal(sentTo("/call").length, 1);
});

test("a failed or timed-out run is an answer to getStatus, and an error to waitFor and invoke", async () => {
  const error = { code: "TOO_LONG", message: "The text is too long" };
  for (const [status, expected] of [
    ["failed", { code: "EXECUTION_FAILED", reason: "provider", details: error }],
    ["timeout", { code: "INVOCATION_TIMEOUT", reason: "provider" }],
  ]) {
    const { fetch } = network({ "/call": ACCEPTED, "/status/e1": response(status, { error }) });
    const execution = await submit(descriptor(), INPUTS, { fetch });
    assertHas(await getStatus(execution, { fetch }), { status, error });
    await assertFails(waitFor(execution, { fetch }), expected);
    await assertFails(invoke(descriptor(), INPUTS, { fetch }), { ...expected, execution: { execution_id: "e1" } });
  }
});

test("the error at a deadline has the execution, which can be resumed", async () => {
  const routes = { "/call": ACCEPTED, "/status/e1": response("running") };
  const { fetch } = network(routes);
  const waiting = waitFor(await submit(descriptor(), INPUTS, { fetch }), { fetch, timeoutMs: 50 });
  const { execution } = await assertFails(waiting, { code: "INVOCATION_TIMEOUT", reason: "deadline" });
  routes["/status/e1"] = completed();
  assertHas(await waitFor(execution, { fetch }), { output: "HI" });
});

test("timeoutMs replaces the descriptor's timeout, and may be Infinity", async () => {
  const skill = descriptor({ endpoint: endpoint({ timeout_ms: 1 }) });
  const late = () => new Promise((resolve) => setTimeout(resolve, 100, completed()));
  assertHas(await invoke(skill, INPUTS, { fetch: network({ "/call": late }).fetch, timeoutMs: Infinity }), completed());
  const { fetch } = network({ "/call": ACCEPTED, "/status/e1": slowly(() => completed()) });
  await assertFails(invoke(skill, INPUTS, { fetch }), { code: "INVOCATION_TIMEOUT", reason: "deadline" });
});

test("each HTTP status keeps its error code", async () => {
  for (const [code, statuses] of Object.entries({
    VALIDATION_ERROR: [400, 422],
    AUTH_REQUIRED: [401],
    PERMISSION_DENIED: [403],
    SKILL_NOT_FOUND: [404, 410],
    INVOCATION_TIMEOUT: [408, 504],
    ENDPOINT_UNREACHABLE: [429, 500],
  })) {
    for (const status of statuses) {
      const { fetch } = network({ "/call": withStatus(status) });
      const expected = { code, reason: "http", status, url: `${ORIGIN}/call`, message: /./ };
      await assertFails(invoke(descriptor(), INPUTS, { fetch, retry: ONCE }), expected);
    }
  }
});

test("the provider's error envelope wins over the HTTP status", async () => {
  const retry = { suggested_delay_ms: 5, max_attempts: 1 };
  const error = { code: "PERMISSION_DENIED", message: "No", details: { plan: "free" }, retry };
  const { fetch } = network({ "/call": withStatus(400, { error }) });
  await assertFails(invoke(descriptor(), INPUTS, { fetch }), { ...error, message: /No/, status: 400 });
});

test("a call that goes wrong on the way keeps its reason", async () => {
  const cause = new TypeError("fetch failed");
  const failing = () => Promise.reject(cause);
  for (const [route, changes, code, reason] of [
    [failing, {}, "ENDPOINT_UNREACHABLE", "outcome-unknown"],
    [failing, { method: "GET" }, "ENDPOINT_UNREACHABLE", "network"],
    [redirectTo("https://b.example/call"), {}, "ENDPOINT_UNREACHABLE", "redirected"],
    [response("accepted", { skill_id: "example.b.other" }), {}, "VALIDATION_ERROR", "invalid-response"],
    [completed(), { content_type: "application/xml" }, "VALIDATION_ERROR", "unsupported"],
  ]) {
    const { fetch } = network({ "/call": route });
    const calling = invoke(descriptor({ endpoint: endpoint(changes) }), INPUTS, { fetch, retry: ONCE });
    const error = await assertFails(calling, { code, reason });
    assert.ok(error instanceof SkillError);
    if (route === failing) assert.equal(error.cause, cause);
  }
});

test("a SkillError can be made, and turns into the protocol's envelope", () => {
  const members = { details: { field: "iban" }, retry: { suggested_delay_ms: 5, max_attempts: 2 } };
  const cause = new Error("inner");
  const error = new SkillError("PERMISSION_DENIED", "No", { ...members, cause });
  assert.ok(error instanceof Error);
  assertHas(error, { name: "SkillError", code: "PERMISSION_DENIED", message: "No", ...members, cause });
  assert.deepEqual(error.toJSON(), { error: { code: "PERMISSION_DENIED", message: "No", ...members } });
  assert.deepEqual(new SkillError("AUTH_REQUIRED", "Who?").toJSON(), {
    error: { code: "AUTH_REQUIRED", message: "Who?" },
  });
});
