import { expect } from "chai";
import { discover, getStatus, invoke, submit, validateDescriptor, waitFor } from "skill-sharing";
import {
  INPUTS,
  KEY,
  NEEDS_KEY,
  WELL_KNOWN,
  accepted,
  completed,
  descriptorAt,
  descriptorText,
  fails,
  fakeFetch,
  header,
  indexAt,
  lines,
  running,
} from "./fixtures.js";

const AT_ONCE = { status_url: undefined, result_url: undefined };

export default {
  async "a program validates, discovers and calls a skill"({ serve }) {
    const inputs = ["text", "target_language"].map((name) => ({
      name,
      type: "string",
      description: name,
      required: true,
    }));
    const server = await serve({
      [WELL_KNOWN]: { json: indexAt("$ORIGIN") },
      "GET /summarize.json": { json: descriptorAt("$ORIGIN", { ...NEEDS_KEY, inputs }) },
      "POST /call": accepted,
      "GET /status/e1": [running, completed()],
      "GET /result/e1": { json: { output: { translated_text: "Bonjour" } } },
    });
    const [pastedText, apiKey] = [descriptorText, KEY];

    const { valid, errors } = validateDescriptor(pastedText);
    const { skills } = await discover(new URL(server.origin).host, { type: "api" });
    const { output } = await invoke(skills[0], { text: "Hello", target_language: "fr" }, { credentials: { apiKey } });

    expect([valid, errors, skills.length, output]).to.eql([true, [], 1, { translated_text: "Bonjour" }]);
    expect(await header(server, "x-api-key")).to.eql([undefined, undefined, KEY, KEY, KEY, KEY]);
  },

  async "all four methods carry the inputs"({ serve }) {
    const methods = ["GET", "POST", "PUT", "DELETE"];
    const server = await serve(Object.fromEntries(methods.map((method) => [`${method} /call`, completed(method)])));
    const [inputs, caller] = [
      { text: "é &+🙂", style: undefined },
      { id: "me", type: "user" },
    ];
    for (const method of methods) {
      const options = { caller, context: { priority: "high" } };
      expect((await invoke(descriptorAt(server.origin, { endpoint: { method } }), inputs, options)).output).to.equal(
        method,
      );
    }
    const [get, ...others] = await server.requests();
    expect([...new URL(get.url, server.origin).searchParams]).to.eql([
      ["text", inputs.text],
      ["sentences", "3"],
    ]);
    const body = {
      caller,
      skill_id: "example.a.summarize-v1",
      inputs: { text: inputs.text, sentences: 3 },
      context: { priority: "high" },
    };
    expect(others.map((request) => JSON.parse(request.body))).to.eql([body, body, body]);
  },

  async "an output equals what JSON.parse gives"({ serve }) {
    const output = '{"a":{"b":null},"n":4294967296,"__proto__":1,"z":[-0,1e999,9007199254740993,"\\ud800"]}';
    const server = await serve({
      "POST /call": { body: `{"execution_id":"e1","status":"completed","output":${output}}` },
    });
    const result = await invoke(descriptorAt(server.origin), INPUTS);
    expect(Object.entries(result.output)).to.eql(Object.entries(JSON.parse(output)));
    expect(Object.getPrototypeOf(result.output)).to.equal(Object.prototype);
  },

  async "a large output that arrives in pieces is whole"({ serve }) {
    const text = "é🙂".repeat(500_000);
    const server = await serve({ "POST /call": completed(text) });
    expect((await invoke(descriptorAt(server.origin), INPUTS)).output === text).to.equal(true);
  },

  async "bytes arrive as a Uint8Array, also through a stored execution"({ serve }) {
    const server = await serve({ "POST /call": { body: [0, 255, 16], headers: { "content-type": "image/png" } } });
    const skill = descriptorAt(server.origin, { endpoint: AT_ONCE, output: { content_type: "image/png" } });
    const stored = JSON.parse(JSON.stringify(await submit(skill, INPUTS)));
    for (const { output } of [await invoke(skill, INPUTS), await waitFor(stored)])
      expect(output).to.eql(new Uint8Array([0, 255, 16]));
  },

  async "a stored execution resumes without a second call"({ serve }) {
    const server = await serve({ "POST /call": accepted, "GET /status/e1": [running, running, completed("Hi")] });
    const options = { credentials: { apiKey: KEY } };
    const stored = JSON.stringify(await submit(descriptorAt(server.origin, NEEDS_KEY), INPUTS, options));
    expect(stored).not.to.include(KEY);
    expect((await getStatus(JSON.parse(stored), options)).status).to.equal("running");
    expect((await waitFor(JSON.parse(stored), options)).output).to.equal("Hi");
    expect(await lines(server)).to.eql(["POST /call", "GET /status/e1", "GET /status/e1", "GET /status/e1"]);
    expect(await header(server, "x-api-key")).to.eql([KEY, KEY, KEY, KEY]);
  },

  async "a cacheable running status does not stop a call from finishing"({ serve }) {
    const cacheable = { ...running, headers: { "cache-control": "max-age=3600" } };
    const server = await serve({ "POST /call": accepted, "GET /status/e1": [cacheable, completed("Hi")] });
    expect((await invoke(descriptorAt(server.origin), INPUTS, { timeoutMs: 10_000 })).output).to.equal("Hi");
  },

  async "a timeout past a timer's range does not end early"({ serve }) {
    const server = await serve({ "POST /call": { ...accepted, delayMs: 30 }, "GET /status/e1": completed("Hi") });
    const patient = descriptorAt(server.origin, { endpoint: { timeout_ms: 2_592_000_000 } });
    expect((await invoke(patient, INPUTS)).output).to.equal("Hi");
    expect((await invoke(descriptorAt(server.origin), INPUTS, { timeoutMs: Infinity })).output).to.equal("Hi");
  },

  async "inputs that JSON cannot hold are named, and nothing is sent"() {
    const [fetch, cycle] = [fakeFetch(() => expect.fail("sent")), {}];
    cycle.self = cycle;
    const call = (inputs) => invoke(descriptorAt("https://a.example"), inputs, { fetch });
    for (const style of [
      1n,
      { n: [1n] },
      cycle,
      { n: NaN },
      new Map([[1, 2]]),
      new Error("e"),
      Object.assign(new Uint8Array(1), { toJSON: () => ({}) }),
      { file: new Uint8Array(1) },
      () => {},
    ]) {
      const { details } = await fails(call({ ...INPUTS, style }), "VALIDATION_ERROR", "invalid-inputs");
      expect(details.map(({ code, path }) => [code, path])).to.eql([["not-json", "/style"]]);
    }
    for (const inputs of ["Hello", [INPUTS], new Map(), undefined])
      await fails(call(inputs), "VALIDATION_ERROR", "invalid-inputs");
    let deep = {};
    for (let level = 0; level < 100_000; level++) deep = { deep };
    await fails(call({ ...INPUTS, style: deep }), "VALIDATION_ERROR", "too-deep");
    await fails(invoke(undefined, INPUTS, { fetch }), "VALIDATION_ERROR", "invalid-document");
    expect(fetch.requests).to.eql([]);
  },

  async "events tell the story of a call"({ serve }) {
    const busy = { status: 503, headers: { "retry-after": "0" } };
    const server = await serve({ "POST /call": [busy, accepted], "GET /status/e1": completed("Hi") });
    const events = [];
    await invoke(descriptorAt(server.origin), INPUTS, {
      retry: { backoff_ms: 0 },
      onEvent: (event) => events.push(event),
    });
    expect(
      events.map(({ type, status, attempt, method }) => `${type} ${status ?? attempt ?? method}`).join(", "),
    ).to.equal(
      "request POST, response 503, retry 2, request POST, response 202, status accepted, request GET, response 200, status completed",
    );
    expect((await waitFor(events[5].execution)).output).to.equal("Hi");
  },

  async "a failed execution rejects with the provider's account"({ serve }) {
    const account = { code: "TOO_LONG", message: "The text is too long" };
    const server = await serve({
      "POST /call": accepted,
      "GET /status/e1": { json: { status: "failed", error: account } },
    });
    const error = await fails(invoke(descriptorAt(server.origin), INPUTS), "EXECUTION_FAILED", "provider");
    expect([error.details, error.execution.execution_id]).to.eql([account, "e1"]);
    expect(await getStatus(error.execution)).to.deep.include({ status: "failed", error: account });
  },
};
