import { expect } from "chai";
import { discover, invoke } from "skill-sharing";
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
  redirect,
} from "./fixtures.js";

const CUSTOM = { access: "restricted", auth: { type: "custom", custom: { instructions: "Sign it", parameters: [] } } };
const credentials = { apiKey: KEY };

export default {
  async "a call that is redirected to another origin takes neither key nor body there"({ serve }) {
    const other = await serve({ "POST /call": completed("Hi") });
    const server = await serve({ "POST /call": redirect(307, `${other.origin}/call`) });
    await fails(
      invoke(descriptorAt(server.origin, NEEDS_KEY), INPUTS, { credentials }),
      "ENDPOINT_UNREACHABLE",
      "redirected",
    );
    expect(await other.requests()).to.eql([]);
  },

  async "a GET that is redirected to another origin takes no key there"({ serve, runtime }) {
    const other = await serve({ "GET /index": { json: indexAt("$ORIGIN") } });
    const server = await serve({ [WELL_KNOWN]: redirect(307, `${other.origin}/index`) });
    const discovery = discover(server.origin, { credentials });
    await (isBrowser(runtime) ? fails(discovery, "ENDPOINT_UNREACHABLE", "redirected") : discovery);
    expect(await header(other, "x-api-key")).to.eql(isBrowser(runtime) ? [] : [undefined]);
  },

  async "a token function is asked for each request, and no cookie is sent"({ serve }) {
    const server = await serve({ "POST /call": accepted, "GET /status/e1": completed("Hi") });
    let count = 0;
    const both = { token: async () => `token-${++count}`, headers: { "X-Org": "7" } };
    await invoke(descriptorAt(server.origin, CUSTOM), INPUTS, { credentials: both });
    expect(await header(server, "authorization")).to.eql(["Bearer token-1", "Bearer token-2"]);
    expect([await header(server, "x-org"), await header(server, "cookie")]).to.eql([
      ["7", "7"],
      [undefined, undefined],
    ]);
  },

  async "sign may read the body and add headers, but cannot turn redirects on"({ serve }) {
    const other = await serve({ "POST /call": completed("Hi") });
    const server = await serve({ "POST /call": [completed("Hi"), redirect(307, `${other.origin}/call`)] });
    const sign = async (request) => {
      const body = await request.text();
      const headers = [...request.headers, ["signature", `length-${body.length}`]];
      return new Request(request.url, { method: request.method, headers, body, redirect: "follow" });
    };
    const call = () => invoke(descriptorAt(server.origin, CUSTOM), INPUTS, { credentials: { sign } });
    await call();
    await fails(call(), "ENDPOINT_UNREACHABLE", "redirected");
    const [{ headers, body }] = await server.requests();
    expect([headers.signature, JSON.parse(body).inputs.text]).to.eql([`length-${body.length}`, "Hello"]);
    expect(await other.requests()).to.eql([]);
  },

  async "a signer that builds its request afresh keeps the idempotency key, and its URL stays secret"({ serve }) {
    const [server, asked] = [await serve({ "POST /call": { fault: "cut" }, "POST /drop": { fault: "drop" } }), []];
    const sign = async (request) =>
      new Request(`${request.url}?key=${KEY}`, { method: "POST", body: await request.arrayBuffer() });
    const options = {
      credentials: { sign },
      idempotencyKey: "k1",
      retry: { max_attempts: 1 },
      allowUrl: (url) => asked.push(url.search),
    };
    for (const path of ["/call", "/drop"]) {
      const skill = descriptorAt(server.origin, { ...CUSTOM, endpoint: { url: server.origin + path } });
      const error = await fails(invoke(skill, INPUTS, options), "ENDPOINT_UNREACHABLE", "outcome-unknown");
      expect(error).not.to.have.property("cause");
      expect(error.message + error.url).not.to.include(KEY);
    }
    expect((await server.requests())[0].headers).to.include({
      "idempotency-key": "k1",
      "content-type": "application/json",
    });
    expect(asked).to.include(`?key=${KEY}`);
  },

  async "a token or signer that fails stops the call"() {
    const [fetch, cause] = [fakeFetch(() => expect.fail("sent")), new Error("mine")];
    const call = (given) =>
      fails(
        invoke(descriptorAt("https://a.example", CUSTOM), INPUTS, { fetch, credentials: given }),
        "AUTH_REQUIRED",
        "token-refused",
      );
    for (const kind of ["token", "sign"]) {
      expect((await call({ [kind]: () => Promise.reject(cause) })).cause).to.equal(cause);
      await call({ [kind]: () => undefined });
    }
    await call({ sign: (request) => new Request(request.url, { method: "POST" }) });
    await call({ token: () => "two\nlines" });
    await call({ sign: (request) => new Request("https://b.example/", request) });
    expect(fetch.requests).to.eql([]);
  },

  async "a key that was never set is missing, and one read from a file is trimmed"() {
    const fetch = fakeFetch(() => Response.json(completed("Hi").json));
    const call = (given) => invoke(descriptorAt("https://a.example", NEEDS_KEY), INPUTS, { fetch, credentials: given });
    for (const given of [undefined, [], { apiKey: undefined }, { apiKey: "" }])
      await fails(call(given), "AUTH_REQUIRED", "missing-credentials");
    await call({});
    await call([
      { apiKey: "other", origins: ["https://b.example"] },
      { apiKey: `${KEY}\r\n`, origins: ["HTTPS://A.example:443/"] },
    ]);
    expect(fetch.requests.map((request) => request.headers.get("x-api-key"))).to.eql([null, KEY]);
  },

  async "an echoed key appears in no error or event"({ serve }) {
    const error = { code: "AUTH_REQUIRED", message: `Unknown key ${KEY}`, details: { got: KEY } };
    const [server, events] = [await serve({ "POST /call": { status: 401, json: { error } } }), []];
    const call = invoke(descriptorAt(server.origin, NEEDS_KEY), INPUTS, {
      credentials,
      onEvent: (event) => events.push(event),
    });
    const refusal = await fails(call, "AUTH_REQUIRED", "http");
    expect(JSON.stringify([refusal, refusal.stack, { ...refusal }, events])).not.to.include(KEY);
    expect([refusal.details, events[0].headers["x-api-key"]]).to.eql([{ got: "[redacted]" }, "[redacted]"]);
  },
};
