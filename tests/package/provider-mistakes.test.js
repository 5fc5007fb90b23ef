// Mistakes that an operator can make. Each must reach `onError` with its cause, and not be blamed on the caller.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { getRequestListener } from "@hono/node-server";
import { z } from "zod";
import { createConsumer } from "../harness/consumer.js";
import { listen } from "../harness/servers.js";

let consumer, client, server, fixtures, inner;
before(async () => {
  consumer = await createConsumer();
  [client, server] = [await consumer.load(), await consumer.load("provider.js")];
  fixtures = await consumer.load("behaviour/server/fixtures.js");
  inner = { ...(await consumer.load("behaviour/fixtures.js")), ...(await consumer.load("behaviour/replying.js")) };
});
after(() => consumer.remove());

const withSchema = (schema) => ({
  inputs: [{ name: "text", type: "object", description: "", required: true, schema }],
});

test("a run that is an async generator fails, and the cause is named", async () => {
  const { call, errors } = fixtures.providing({ run: async function* () {} });
  const { body } = await call();
  assert.equal(body.status, "failed");
  assert.match(body.error.message, /AsyncGenerator/);
  assert.match(errors[0].message, /AsyncGenerator/);
});

test("a deferred run that is a generator fails too, but whatever else it returns is ignored", async () => {
  async function outcomeOf(run) {
    const { call, poll, idle, errors } = fixtures.providing(
      { ...fixtures.DEFERRED, run },
      { store: server.memoryStore() },
    );
    const { execution_id } = (await call()).body;
    await idle();
    return { ...(await poll(execution_id)).body, errors };
  }
  for (const run of [async function* () {}, function* () {}]) {
    const { status, error, errors } = await outcomeOf(run);
    assert.equal(status, "failed");
    assert.match(error.message, /Generator/);
    assert.match(errors[0].message, /Generator/);
  }
  for (const reply of [1n, new Response(), new Map().keys(), new ReadableStream(), "a".repeat(9e6)]) {
    const { status, errors } = await outcomeOf(() => reply);
    assert.deepEqual([status, errors], ["running", []]);
  }
  const tooLarge = new server.SkillError("EXECUTION_FAILED", "a".repeat(9e6));
  assert.equal((await outcomeOf(() => Promise.reject(tooLarge))).status, "failed");
});

test("a Zod schema in the place of a JSON Schema goes to onError at construction", () => {
  const zod = z.object({ name: z.string() });
  for (const [place, skill] of [
    ["inputs[0].schema", withSchema(zod)],
    ["inputs[0].schema", withSchema({ properties: { nested: zod } })],
    ["output.schema", { output: { content_type: "application/json", schema: zod } }],
  ]) {
    const [error, ...others] = fixtures.providing(skill).errors;
    assert.ok(error.message.startsWith(place) && error.message.includes("z.toJSONSchema"), error.message);
    assert.deepEqual(others, []);
  }
  assert.deepEqual(fixtures.providing(withSchema(z.toJSONSchema(zod))).errors, []);
});

test("a document that clients would refuse goes to onError at construction, and the provider starts", async () => {
  const large = (id, length) => fixtures.shout({ id, description: "a".repeat(length) });
  const ids = Array.from({ length: 9 }, (_, index) => `com.example.s${index}`);
  for (const [skills, expected] of [
    [[large(fixtures.ID, 2 ** 20)], /^The descriptor of "com.example.shout-v1" is larger than 1 MiB/],
    [ids.map((id) => large(id, 1_000_000)), /^The index is larger than 8 MiB/],
  ]) {
    const { errors, ask } = fixtures.providing({}, { skills });
    assert.equal(errors.length, 1);
    assert.match(errors[0].message, expected);
    assert.equal((await ask(fixtures.INDEX)).status, 200);
  }
});

test("the error of a skill's own call reaches the caller without the inner address, and onError whole", async () => {
  const skill = inner.descriptorAt("https://inner.example");
  const retry = { suggested_delay_ms: 5, max_attempts: 1 };
  const refusal = (status, code, details) => ({
    status,
    json: { error: { code, message: "Private", details, retry } },
  });
  const tooShort = { path: "/text", message: "Too short" };
  const failed = { json: { execution_id: "e1", status: "failed", error: { message: "Private", retry } } };
  for (const [inputs, reply, expected] of [
    [inner.INPUTS, refusal(403, "PERMISSION_DENIED", { account: "Private" }), { code: "PERMISSION_DENIED", retry }],
    [inner.INPUTS, failed, { code: "EXECUTION_FAILED", retry }],
    [
      inner.INPUTS,
      refusal(400, "VALIDATION_ERROR", [tooShort, { path: "", message: "See https://inner.example/help" }]),
      { code: "VALIDATION_ERROR", retry, details: [tooShort] },
    ],
  ]) {
    const { call, errors } = fixtures.providing({
      run: () => client.invoke(skill, inputs, { fetch: inner.replying(reply) }),
    });
    const { message, ...rest } = (await call()).body.error;
    assert.deepEqual(rest, expected);
    assert.doesNotMatch(message, /inner|Private|summarize/);
    assert.match(errors[0].message, /Private/);
  }
  const { body } = await fixtures.providing({ run: () => client.invoke(skill, {}) }).call();
  assert.equal(body.error.details[0].code, "missing-input");
});

test("fail treats the error of an inner call as run does", async () => {
  const { call, poll, fail, errors } = fixtures.providing(fixtures.DEFERRED, { store: server.memoryStore() });
  const { execution_id } = (await call()).body;
  const fetch = inner.replying({ status: 404 });
  const error = await inner.rejection(client.invoke("https://inner.example/skill.json", {}, { fetch }));
  await fail(execution_id, error);
  assert.doesNotMatch(JSON.stringify((await poll(execution_id)).body), /inner/);
  assert.deepEqual(errors, [error]);
});

test("a body that middleware has read gives a 500, and onError names the cause", async (t) => {
  const { fetch: handler, errors } = fixtures.providing();
  const listener = getRequestListener(handler, { overrideGlobalObjects: false });
  const { origin, close } = await listen(async (request, response) => {
    await text(request);
    listener(request, response);
  });
  t.after(close);
  const request = () =>
    new Request(`${origin}/skills/${fixtures.ID}/invoke`, {
      method: "POST",
      body: JSON.stringify(fixtures.callBody()),
    });
  const used = request();
  await used.text();
  const locked = request();
  locked.body.getReader();
  const chunked = new Request(request(), { method: "POST", body: request().body, duplex: "half" });
  const responses = [await fetch(request()), await fetch(chunked), await handler(used), await handler(locked)];
  assert.deepEqual(
    responses.map(({ status }) => status),
    [500, 500, 500, 500],
  );
  assert.equal(errors.filter(({ message }) => message.includes("body parser")).length, 4);
});
