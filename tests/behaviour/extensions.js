// What our client adds to the protocol: progress, cancelling, content types, `headers` and `connect`.
import { expect } from "chai";
import { cancel, connect, createClient, generateSigningKey, getStatus, invoke, submit, waitFor } from "skill-sharing";
import {
  INPUTS,
  KEY,
  NEEDS_KEY,
  WELL_KNOWN,
  accepted,
  completed,
  descriptorAt,
  fails,
  fakeFetch,
  header,
  indexAt,
  isBrowser,
  lines,
  redirect,
  rejection,
  running,
} from "./fixtures.js";
import { replying } from "./replying.js";
import { providing } from "./server/fixtures.js";

const ORIGIN = "https://a.example";
const ID = descriptorAt(ORIGIN).id;
const OFFER = { link: '</cancel/e1>; rel="cancel"' };
const cancelled = {
  json: { execution_id: "e1", status: "failed", error: { code: "CANCELLED", message: "Cancelled" } },
};

const reporting = (step, progress) => ({ ...step, headers: { "skill-progress": progress } });
const saved = (execution) => JSON.parse(JSON.stringify(execution));

/** A provider at `ORIGIN` that lists one skill, which needs a key and is called at `endpointOrigin`. */
function provider(endpointOrigin = ORIGIN, index = indexAt(ORIGIN)) {
  return fakeFetch(({ url, method }) => {
    if (method === "POST") return Response.json(completed("Hi").json);
    return Response.json(url.includes(".well-known") ? index : descriptorAt(endpointOrigin, NEEDS_KEY));
  });
}

export default {
  async "progress is emitted on each change, with its secrets hidden"({ serve }) {
    const server = await serve({
      "POST /call": reporting(accepted, "done=0&total=2"),
      "GET /status/e1": [
        reporting(running, "done=0&total=2"),
        reporting(running, "done=half"),
        reporting(running, `done=1.5&message=Page+%C3%A9+with+${KEY}`),
        completed("Hi"),
      ],
    });
    const events = [];
    const onEvent = (event) => event.type === "progress" && events.push(event);
    await invoke(descriptorAt(server.origin, NEEDS_KEY), INPUTS, { onEvent, credentials: { apiKey: KEY } });
    expect(events).to.eql([
      { type: "progress", done: 0, total: 2 },
      { type: "progress", done: 1.5, message: "Page é with [redacted]" },
    ]);
  },

  async "a saved execution is cancelled where the provider offered it"({ serve }) {
    const server = await serve({
      "POST /call": { ...accepted, headers: OFFER },
      "POST /cancel/e1": [{ status: 502 }, cancelled],
      "GET /status/e1": cancelled,
    });
    const client = createClient({ credentials: { apiKey: KEY, origins: [server.origin] }, retry: { backoff_ms: 1 } });
    const execution = saved(await client.submit(descriptorAt(server.origin, NEEDS_KEY), INPUTS));
    expect(await client.cancel(execution)).to.nested.include({ status: "failed", "error.code": "CANCELLED" });
    const error = await fails(client.waitFor(execution), "EXECUTION_FAILED", "cancelled");
    expect((await cancel(error.execution)).status).to.equal("failed");

    expect(await lines(server)).to.eql(["POST /call", "POST /cancel/e1", "POST /cancel/e1", "GET /status/e1"]);
    expect(await header(server, "x-api-key")).to.eql([KEY, KEY, KEY, KEY]);
    expect((await server.requests())[1].body).to.equal("");
  },

  async "with no offer, or one on another origin, cancel sends nothing"() {
    const offered = await submit(descriptorAt(ORIGIN), INPUTS, { fetch: replying({ ...accepted, headers: OFFER }) });
    const executions = [{ ...offered, cancel_url: "https://b.example/cancel" }];
    for (const headers of [{}, { link: '<https://b.example/cancel>; rel="cancel"' }]) {
      executions.push(await submit(descriptorAt(ORIGIN), INPUTS, { fetch: replying({ ...accepted, headers }) }));
    }
    const fetch = replying(cancelled);
    for (const execution of executions) await fails(cancel(execution, { fetch }), "VALIDATION_ERROR", "unsupported");
    expect(fetch.requests).to.eql([]);
  },

  async "a file or a text has its content type, also from a saved execution"({ serve }) {
    for (const [served, body, output, contentType] of [
      ["application/pdf", [0, 255], new Uint8Array([0, 255]), "application/pdf"],
      ["text/csv; charset=utf-8", "a,é", "a,é", "text/csv"],
    ]) {
      const server = await serve({ "POST /call": { headers: { "content-type": served }, body } });
      const endpoint = { status_url: undefined, result_url: undefined };
      const skill = descriptorAt(server.origin, { endpoint, output: { content_type: contentType } });
      const execution = saved(await submit(skill, INPUTS));
      for (const result of [await invoke(skill, INPUTS), await waitFor(execution), await getStatus(execution)]) {
        expect(result).to.deep.include({ output, contentType });
      }
    }
    const json = await invoke(descriptorAt(ORIGIN), INPUTS, { fetch: replying(completed("Hi")) });
    expect(json).not.to.have.property("contentType");
  },

  async "headers go with the call and its polls, and never follow a redirect to another origin"({ serve, runtime }) {
    const other = await serve({ "GET /file": completed("Hi") });
    const server = await serve({
      "GET /skill.json": { json: descriptorAt("$ORIGIN") },
      "POST /call": accepted,
      "GET /status/e1": { json: { execution_id: "e1", status: "completed" } },
      "GET /result/e1": redirect(302, `${other.origin}/file`),
    });
    const headers = { TraceParent: " trace-1 ", tracestate: null };
    expect((await invoke(`${server.origin}/skill.json`, INPUTS, { headers })).output).to.equal("Hi");
    // A browser hides the redirect, so the request is made again, without them, for the browser to follow.
    const repeated = isBrowser(runtime) ? [undefined] : [];
    expect(await header(server, "traceparent")).to.eql([undefined, "trace-1", "trace-1", "trace-1", ...repeated]);
    expect((await server.requests())[1].headers).not.to.have.property("tracestate");
    expect(await header(other, "traceparent")).to.eql([undefined]);
  },

  async "a secret, a reserved name or a line break in headers is a TypeError that names the right option"() {
    const fetch = replying(completed("Hi"));
    const skill = descriptorAt(ORIGIN, { access: "restricted", auth: { type: "api_key", header: "X-Shop-Key" } });
    for (const [headers, advice] of [
      [{ AUTHORIZATION: KEY }, "credentials.token"],
      [{ cookie: KEY }, "credentials.headers"],
      [{ "Idempotency-key": KEY }, "idempotencyKey"],
      [{ "x-shop-KEY": KEY }, "credentials.apiKey"],
      [{ Host: "b.example" }, "Host"],
      [{ "Content-Length": "1" }, "Content-Length"],
      [{ "a: b\r\nc": KEY }, "name of an HTTP header"],
      [{ "": KEY }, "name of an HTTP header"],
      [{ a: `${KEY}\r\nHost: b.example` }, "line break"],
      [{ a: `${KEY}\0` }, "printable ASCII"],
      [{ a: 1 }, "a string"],
      [new Headers({ a: KEY }), "plain object"],
    ]) {
      const error = await rejection(invoke(skill, INPUTS, { fetch, headers }));
      expect(error, advice).to.be.instanceOf(TypeError);
      expect(error.message).to.include("options.headers").and.include(advice).and.not.include(KEY);
    }
    expect(() => createClient({ headers: { Cookie: KEY } })).to.throw(TypeError, "credentials.headers");
    expect(fetch.requests).to.eql([]);
  },

  async "a call's headers replace its client's, which are copied"() {
    const [fetch, headers] = [replying(completed("Hi")), { "x-app": "shop" }];
    const client = createClient({ fetch, headers });
    headers["x-app"] = "changed";
    await client.invoke(descriptorAt(ORIGIN), INPUTS);
    await client.invoke(descriptorAt(ORIGIN), INPUTS, { headers: { traceparent: "trace-1" } });
    const sent = fetch.requests.map((request) => ["x-app", "traceparent"].map((name) => request.headers.get(name)));
    expect(sent).to.eql([
      ["shop", null],
      [null, "trace-1"],
    ]);
  },

  async "a connection discovers once, and calls, follows and cancels by id"({ serve }) {
    const server = await serve({
      [WELL_KNOWN]: { json: indexAt("$ORIGIN") },
      "GET /summarize.json": { json: descriptorAt("$ORIGIN", NEEDS_KEY) },
      "POST /call": [completed("Hi"), { ...accepted, headers: OFFER }],
      "GET /status/e1": [running, cancelled],
      "POST /cancel/e1": cancelled,
    });
    const { ...shop } = await connect(server.origin, { credentials: { apiKey: KEY } });
    expect(shop.skills).to.eql(indexAt(server.origin).skills);
    expect((await shop.invoke(ID, INPUTS)).output).to.equal("Hi");
    const execution = saved(await shop.submit(ID, INPUTS));
    expect((await shop.getStatus(execution)).status).to.equal("running");
    expect((await shop.cancel(execution)).status).to.equal("failed");
    await fails(shop.waitFor(execution), "EXECUTION_FAILED", "cancelled");

    const polls = ["GET /status/e1", "POST /cancel/e1", "GET /status/e1"];
    expect(await lines(server)).to.eql([WELL_KNOWN, "GET /summarize.json", "POST /call", "POST /call", ...polls]);
    expect(await header(server, "x-api-key")).to.eql([KEY, undefined, KEY, KEY, KEY, KEY, KEY]);
  },

  async "a connection's credentials go only to its target, unless their origins say otherwise"() {
    const [fetch, credentials] = [provider("https://b.example"), { apiKey: KEY }];
    const shop = await connect("a.example", { fetch, credentials });
    await fails(shop.invoke(ID, INPUTS), "PERMISSION_DENIED", "blocked-url");
    await fails(shop.submit(ID, INPUTS, { credentials: [{ apiKey: "call-key" }] }), "PERMISSION_DENIED", "blocked-url");
    expect(fetch.requests.filter(({ url }) => !url.startsWith(ORIGIN))).to.eql([]);

    const origins = ["https://b.example"];
    const trusting = await connect(new URL(ORIGIN), { fetch, credentials: { ...credentials, origins } });
    const execution = await trusting.submit(ID, INPUTS);
    expect(fetch.requests.at(-1).headers.get("x-api-key")).to.equal(KEY);

    // The execution's own list of origins does not widen the connection's.
    const polled = replying(running);
    await shop.getStatus({ ...execution, status: "running" }, { fetch: polled });
    expect(polled.requests[0].headers.has("x-api-key")).to.equal(false);
  },

  async "a client's connection has the client's defaults under its own"() {
    const fetch = provider();
    const client = createClient({ fetch, credentials: { apiKey: KEY, origins: [ORIGIN] }, headers: { a: "client" } });
    await (await client.connect("a.example", { headers: { a: "connection" } })).invoke(ID, INPUTS);
    expect(["x-api-key", "a"].map((name) => fetch.requests.at(-1).headers.get(name))).to.eql([KEY, "connection"]);
  },

  async "an id that is not listed names the nearest, and one whose entry was rejected says why"() {
    const index = indexAt(ORIGIN);
    index.skills.push({ ...index.skills[0], id: "example.a.broken-v1", access: "open" });
    const fetch = provider(ORIGIN, index);
    const shop = await connect("a.example", { fetch });
    const unknown = await fails(shop.invoke(ID.replace("summarize", "sumarize")), "SKILL_NOT_FOUND", "not-listed");
    expect(unknown).to.include({ mayHaveRun: false });
    expect(unknown.message).to.contain(`Did you mean "${ID}"?`);
    await fails(shop.submit("constructor"), "SKILL_NOT_FOUND", "not-listed");
    const broken = await fails(shop.invoke("example.a.broken-v1"), "VALIDATION_ERROR", "invalid-document");
    expect(broken.message).to.contain("access");
    expect(fetch.requests).to.have.length(1);
  },

  async "a connection calls nothing that an altered index lists"() {
    const { fetch } = providing(
      {},
      { provider: { name: "A", url: ORIGIN }, signing: await generateSigningKey("org_a#1") },
    );
    const altering = async (request) => {
      const response = await fetch(request);
      if (!request.url.endsWith("/skill-sharing")) return response;
      return new Response((await response.text()).replace("Upper-cases", "Lower-cases"), response);
    };
    const [intact, altered] = await Promise.all([fetch, altering].map((one) => connect(ORIGIN, { fetch: one })));
    expect((await intact.invoke(intact.skills[0].id, INPUTS)).output).to.equal("HELLO");
    await fails(altered.invoke(altered.skills[0].id, INPUTS), "PERMISSION_DENIED", "untrusted");
  },

  async "connect rejects what it cannot use"() {
    const fetch = provider();
    const shop = await connect("a.example", { fetch });
    for (const misuse of [
      connect({ registry: ORIGIN }, { fetch }),
      connect("a.example", { fetch, credentials: KEY }),
      connect("a.example", { fetch, idempotencyKey: "once" }),
      shop.invoke(shop.skills[0], INPUTS),
      shop.invoke(ID, INPUTS, { apiKey: KEY }),
    ].map(rejection)) {
      expect(await misuse).to.be.instanceOf(TypeError);
    }
    await fails(connect("/skills", { fetch, credentials: { apiKey: KEY } }), "VALIDATION_ERROR", "invalid-inputs");
    expect(fetch.requests).to.have.length(1);
  },
};
