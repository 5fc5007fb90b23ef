// The options that every function with a request takes, passed to a call and as a client's defaults.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertFails, assertLists } from "./support/assertions.js";
import {
  INDEX_PATH,
  INPUTS,
  KEYS_PATH,
  KID,
  ORIGIN,
  completed,
  descriptor,
  inSignedEdition,
  index,
  keyDocument,
  needsOAuth,
  response,
} from "./support/documents.js";
import { load } from "./support/installed.js";
import { network, redirectTo, slowly } from "./support/network.js";

const library = await load("skill-sharing");
const key = await library.generateSigningKey(KID);

const LOCAL = "http://localhost:8787";
const APP = { clientId: "app-1", redirectUri: "https://app.example/back" };

/** Returns a provider at `origin`, and for each function a use of it that succeeds there. */
async function providerAt(origin) {
  const routes = {
    [origin + INDEX_PATH]: index([], origin),
    [origin + KEYS_PATH]: keyDocument(key, {}, origin),
    [`${origin}/shout.json`]: descriptor({}, origin),
    [`${origin}/oauth.json`]: descriptor(needsOAuth(origin), origin),
    [`${origin}/call`]: response("accepted"),
    [`${origin}/status/e1`]: completed(),
    [`${origin}/token`]: { access_token: "access-1", token_type: "Bearer" },
  };
  const preparing = { fetch: network(routes).fetch, allowHttp: true };
  const execution = await library.submit(descriptor({}, origin), INPUTS, preparing);
  const { pending } = await library.beginAuthorization(`${origin}/oauth.json`, { ...APP, ...preparing });
  const signed = await library.signDocument(inSignedEdition(descriptor({}, origin)), key);
  const uses = {
    discover: (api, options) => api.discover(origin, options),
    getDescriptor: (api, options) => api.getDescriptor(`${origin}/shout.json`, options),
    invoke: (api, options) => api.invoke(`${origin}/shout.json`, INPUTS, options),
    submit: (api, options) => api.submit(`${origin}/shout.json`, INPUTS, options),
    getStatus: (api, options) => api.getStatus(execution, options),
    waitFor: (api, options) => api.waitFor(execution, options),
    beginAuthorization: (api, options) => api.beginAuthorization(`${origin}/oauth.json`, { ...APP, ...options }),
    finishAuthorization: (api, options) =>
      api.finishAuthorization(pending, `${APP.redirectUri}?code=code-1&state=${pending.state}`, options),
    verifyDocument: (api, options) => api.verifyDocument(signed, options),
  };
  return { routes, uses };
}

const secure = await providerAt(ORIGIN);
const plainHttp = await providerAt("http://a.example");

const WAYS = {
  "a function's options": (use, options) => use(library, options),
  "a client's defaults": async (use, options) => use(library.createClient(options), undefined),
  "a client method's options": (use, options) => use(library.createClient(), options),
};

for (const name of Object.keys(secure.uses)) {
  for (const [way, apply] of Object.entries(WAYS)) {
    const use = (options, { uses } = secure) => apply(uses[name], options);

    // `verifyDocument` reports keys that it cannot fetch in its verdict, where the other functions reject.
    async function assertSucceeds(promise) {
      const result = await promise;
      if (name === "verifyDocument") assert.equal(result.status, "verified");
      else assert.equal(typeof result, "object");
    }
    async function assertRefused(promise, reason) {
      if (name === "verifyDocument") assert.equal((await promise).status, "unverified");
      else await assertFails(promise, { reason });
    }

    describe(`${name}, with ${way}`, () => {
      test("fetch makes the requests, and onEvent hears of them", async () => {
        const { fetch, requests } = network(secure.routes);
        const events = [];
        await assertSucceeds(use({ fetch, onEvent: (event) => events.push(event) }));
        const { method, address } = requests[0];
        assertLists(events, { type: "request", method, url: address });
        assertLists(events, { type: "response", method, url: address, status: 200 });
      });

      test("signal rejects the call with its reason", async () => {
        const controller = new AbortController();
        const reason = new Error("The user left.");
        function fetch(request) {
          controller.abort(reason);
          return slowly(network(secure.routes).fetch)(request);
        }
        await assert.rejects(use({ fetch, signal: controller.signal }), (error) => error === reason);
      });

      test("timeoutMs sets the deadline", async () => {
        const fetch = slowly(network(secure.routes).fetch);
        await assertFails(use({ fetch, timeoutMs: 20 }), { code: "INVOCATION_TIMEOUT", reason: "deadline" });
      });

      test("maxBytes limits a reply", async () => {
        async function fetch(request) {
          const reply = await network(secure.routes).fetch(request);
          return new Response((await reply.text()) + " ".repeat(20_000), reply);
        }
        await assertSucceeds(use({ fetch, maxBytes: 40_000 }));
        await assertRefused(use({ fetch, maxBytes: 10_000 }), "too-large");
      });

      test("allowUrl can veto a request", async () => {
        const { fetch, requests } = network(secure.routes);
        await assertRefused(use({ fetch, allowUrl: async () => false }), "blocked-url");
        assert.deepEqual(requests, []);
        await assertSucceeds(use({ fetch, allowUrl: (url) => url.hostname === "a.example" }));
      });

      test("allowHttp permits plain http", async () => {
        const { fetch, requests } = network(plainHttp.routes);
        await assertRefused(use({ fetch }, plainHttp), "blocked-url");
        assert.deepEqual(requests, []);
        await assertSucceeds(use({ fetch, allowHttp: true }, plainHttp));
      });

      // A key document and a token are never taken from another origin, so no redirect can show the option there.
      if (!["verifyDocument", "finishAuthorization"].includes(name)) {
        test("allowLocal lets a public server redirect to a local address", async () => {
          const routes = { ...secure.routes };
          for (const path of [INDEX_PATH, "/shout.json", "/oauth.json", "/status/e1"]) {
            routes[LOCAL + path] = routes[ORIGIN + path];
            routes[ORIGIN + path] = redirectTo(LOCAL + path);
          }
          const { fetch } = network(routes);
          await assertRefused(use({ fetch }), "blocked-url");
          await assertSucceeds(use({ fetch, allowLocal: true }));
        });
      }

      test("a misused option is a TypeError, while an absent one and another function's are ignored", async () => {
        const { fetch } = network(secure.routes);
        await assert.rejects(use({ fetch, noSuchOption: true }), TypeError);
        await assert.rejects(use({ fetch, timeoutMs: "soon" }), TypeError);
        await assertSucceeds(use({ fetch, timeoutMs: undefined, signal: null, type: "api", pollIntervalMs: 1 }));
      });
    });
  }
}
