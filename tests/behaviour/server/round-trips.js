// Our client against our provider and registry, in every runtime.
import { expect } from "chai";
import { discover, getStatus, invoke, submit, waitFor } from "skill-sharing";
import { SkillError, createProvider, memoryStore } from "skill-sharing/provider";
import { createRegistry } from "skill-sharing/registry";
import { fails, pause } from "../fixtures.js";
import {
  DAY_MS,
  DEFERRED,
  ID,
  INDEX,
  ORIGIN,
  RESTRICTED,
  authenticate,
  callBody,
  providing,
  shout,
} from "./fixtures.js";

const INPUTS = { text: "hi" };
const bothWays = () => [{}, { store: memoryStore() }];

// A Worker's global scope allows no timer, random value or I/O.
const atImport = createProvider({ provider: { name: "Example" }, skills: [shout()], store: memoryStore() });
const registryAtImport = createRegistry({ fetch: (request) => atImport.fetch(request) });

export default {
  async "a provider and a registry that were made at import lead a client to a result"() {
    await registryAtImport.add("a.example");
    const fetch = (request) => (request.url.startsWith(ORIGIN) ? atImport : registryAtImport).fetch(request);
    const { skills, rejected, warnings } = await discover({ registry: "r.example" }, { fetch, descriptors: true });
    expect([rejected, warnings]).to.eql([[], []]);
    expect((await invoke(skills[0], INPUTS, { fetch })).output).to.equal("HI");
  },

  async "a call is answered 200 without a store, and 202 with one"() {
    const replies = await Promise.all(bothWays().map((options) => providing({}, options).call()));
    expect(replies.map(({ status, body }) => [status, body.status, body.output])).to.eql([
      [200, "completed", "HI"],
      [202, "accepted", undefined],
    ]);
  },

  async "a body that states no length is read up to maxBytes, and refused past that"() {
    const { ask } = providing({}, { maxBytes: 1000 });
    const post = (body) => ask(`/skills/${ID}/invoke`, { method: "POST", body });
    const call = JSON.stringify(callBody());
    for (const asBody of [String, (text) => new Blob([text]), (text) => new TextEncoder().encode(text)]) {
      expect((await post(asBody(call.padEnd(1000)))).body.output).to.equal("HI");
      expect((await post(asBody(call.padEnd(1001)))).status).to.equal(413);
    }
    expect((await post(undefined)).status).to.equal(400);
  },

  async "run gets the inputs with their defaults, what was proved, and what was claimed"() {
    const times = { name: "times", type: "integer", description: "", required: false, default: 2 };
    const run = (inputs, { signal, ...rest }) => ({ inputs, ...rest, isAborted: signal.aborted });
    const { call } = providing({ ...RESTRICTED, inputs: [times], run }, { authenticate });
    const [caller, context] = [{ id: "bob", type: "user" }, { trace_id: "t" }];
    const { body } = await call({ inputs: {}, caller, context }, { "x-api-key": "ann:read" });
    const [principal, executionId] = [{ id: "ann", scopes: ["read"] }, body.execution_id];
    expect(body.output).to.eql({ inputs: { times: 2 }, principal, caller, context, executionId, isAborted: false });
  },

  async "a provider holds inputs to a schema that needs the engine"() {
    const inputs = [{ ...shout().inputs[0], schema: { pattern: "^h" } }];
    const { call } = providing({ inputs });
    expect((await call()).body.output).to.equal("HI");
    const { status, body } = await call({ inputs: { text: "oh" } });
    expect([status, body.error.details[0].code, body.error.details[0].path]).to.eql([400, "pattern-mismatch", "/text"]);
  },

  async "any JSON output arrives as it was, and so does none"() {
    for (const options of bothWays()) {
      for (const output of [null, false, "", "\ud800 é\0", JSON.parse('{"__proto__":[1e21]}'), undefined]) {
        const { url, fetch } = providing({ run: async () => output }, options);
        expect((await invoke(url, INPUTS, { fetch })).output).to.eql(output);
      }
    }
  },

  async "only a SkillError reaches the caller, and any other exception goes to onError"() {
    const [secret, retry] = [new Error("password=hunter2"), { suggested_delay_ms: 5, max_attempts: 2 }];
    const meant = new SkillError("PERMISSION_DENIED", "No credit", { details: { left: 0 }, retry, cause: secret });
    const fixed = { code: "EXECUTION_FAILED", message: "The skill failed. Its provider has the details." };
    for (const options of bothWays()) {
      for (const thrown of [meant, secret, "password", { code: "E", message: "password" }, undefined]) {
        const { url, fetch, errors } = providing({ run: () => Promise.reject(thrown) }, options);
        const { details } = await fails(invoke(url, INPUTS, { fetch }), "EXECUTION_FAILED", "provider");
        expect([details, errors]).to.eql(thrown === meant ? [meant.toJSON().error, []] : [fixed, [thrown]]);
      }
    }
  },

  async "an output that no client could read is a failure that says why"() {
    const [cycle, deep] = [{}, JSON.parse("[".repeat(100) + "]".repeat(100))];
    cycle.self = cycle;
    const outputs = { BigInt: 1n, cycle, Map: new Map(), "99 levels": deep, "2000 bytes": "é".repeat(1000) };
    for (const options of bothWays()) {
      for (const [cause, output] of Object.entries(outputs)) {
        const { url, fetch, errors } = providing({ run: () => output }, { ...options, maxBytes: 2000 });
        const { details } = await fails(invoke(url, INPUTS, { fetch }), "EXECUTION_FAILED", "provider");
        expect(details.message).to.include(cause);
        expect(errors.map(({ message }) => message)).to.eql([details.message]);
      }
      const { url, fetch } = providing({ run: () => deep[0] }, options);
      expect((await invoke(url, INPUTS, { fetch })).output).to.eql(deep[0]);
    }
  },

  async "when the time is up the status is timeout, and the signal is aborted"() {
    for (const options of bothWays()) {
      for (const [timeout_ms, asked] of [
        [30, DAY_MS],
        [DAY_MS, 30],
      ]) {
        let seen;
        const run = (_, { signal }) => new Promise(() => (seen = signal));
        const { url, fetch, idle, errors } = providing({ timeout_ms, run }, options);
        const calling = invoke(url, INPUTS, { fetch, timeoutMs: 5000, context: { timeout_ms: asked } });
        await fails(calling, "INVOCATION_TIMEOUT", "provider");
        await idle();
        expect([seen.reason.name, errors]).to.eql(["TimeoutError", []]);
      }
    }
  },

  async "a provider's timeout of 30 days, or of ages, does not end early"() {
    for (const options of bothWays()) {
      for (const timeout_ms of [30 * DAY_MS, 1e300]) {
        const { url, fetch } = providing({ timeout_ms, run: () => pause(30).then(() => "late") }, options);
        expect((await invoke(url, INPUTS, { fetch })).output).to.equal("late");
      }
    }
  },

  async "deferred work runs until complete ends it, and ends only once"() {
    const { url, fetch, complete, fail } = providing({ ...DEFERRED, run: () => 1n }, { store: memoryStore() });
    const execution = await submit(url, INPUTS, { fetch });
    const id = execution.execution_id;
    expect((await getStatus(execution, { fetch })).status).to.equal("running");
    expect([await complete(id, "yes"), await complete(id, "no"), await fail(id, "No")]).to.eql([true, false, false]);
    expect((await waitFor(execution, { fetch })).output).to.equal("yes");
  },

  async "behind a proxy, every published URL is on baseUrl"() {
    const { ask } = providing({}, { baseUrl: ORIGIN, store: memoryStore() });
    const get = async (path) =>
      (await ask(`http://127.0.0.1:8080${path}`, { headers: { "x-forwarded-host": "b.example" } })).body;
    const [{ descriptor_url }] = (await get(INDEX)).skills;
    const { url, status_url, result_url } = (await get(new URL(descriptor_url).pathname)).endpoint;
    expect([descriptor_url, url, status_url, result_url].map((text) => new URL(text).origin)).to.eql(
      Array(4).fill(ORIGIN),
    );
  },
};
