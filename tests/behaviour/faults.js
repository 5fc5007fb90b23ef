import { expect } from "chai";
import { discover, getDescriptor, invoke, waitFor } from "skill-sharing";
import {
  INPUTS,
  WELL_KNOWN,
  accepted,
  completed,
  descriptorAt,
  expectAllClosed,
  fails,
  fakeFetch,
  header,
  indexAt,
  isBrowser,
  lines,
  pause,
  redirect,
  rejection,
  running,
} from "./fixtures.js";

const retry = { max_attempts: 3, backoff_ms: 1 };

/** A browser itself resends a request that gets no reply on a connection it has used, if only for a preflight. */
async function expectOneCall({ server, method, fault, runtime }) {
  const [before, fetch] = [(await server.requests()).length, fakeFetch((...args) => globalThis.fetch(...args))];
  const call = invoke(descriptorAt(server.origin, { endpoint: { method } }), INPUTS, { retry, fetch });
  expect(await fails(call, "ENDPOINT_UNREACHABLE", "outcome-unknown")).to.have.property("cause");
  expect(fetch.requests).to.have.length(1);
  if (!isBrowser(runtime) || fault !== "drop") expect((await lines(server)).slice(before)).to.eql([`${method} /call`]);
}

export default {
  async "a POST whose new connection drops is sent once"({ serve, runtime }) {
    for (const fault of ["drop", "cut"]) {
      await expectOneCall({ server: await serve({ "POST /call": { fault } }), method: "POST", fault, runtime });
    }
  },

  async "a call whose reused connection drops is sent once"({ serve, runtime }) {
    for (const method of ["POST", "PUT", "DELETE"]) {
      const server = await serve({
        [WELL_KNOWN]: { json: indexAt("$ORIGIN") },
        [`${method} /call`]: [completed(1), { fault: "drop" }],
      });
      await invoke(descriptorAt(server.origin, { endpoint: { method } }), INPUTS);
      await discover(server.origin);
      // The connection needs a moment to go back to the pool.
      await pause(50);
      await expectOneCall({ server, method, fault: "drop", runtime });
    }
  },

  async "an idempotency key lets a dropped POST be repeated"({ serve }) {
    const server = await serve({ "POST /call": [{ fault: "drop" }, completed("Hi")] });
    expect((await invoke(descriptorAt(server.origin), INPUTS, { retry, idempotencyKey: "k1" })).output).to.equal("Hi");
    expect(await header(server, "idempotency-key")).to.eql(["k1", "k1"]);
  },

  async "a refused connection is retried where the runtime can tell"({ serve, runtime }) {
    const [server, events] = [await serve({}), []];
    await server.stop();
    const canTell = !isBrowser(runtime) && runtime !== "workerd";
    const call = invoke(descriptorAt(server.origin), INPUTS, { retry, onEvent: (event) => events.push(event.type) });
    await fails(call, "ENDPOINT_UNREACHABLE", canTell ? "network" : "outcome-unknown");
    expect(events.filter((type) => type === "request")).to.have.length(canTell ? 3 : 1);
  },

  async "a network error's message leaves out the query"({ serve }) {
    const server = await serve({ "GET /call": { fault: "drop" } });
    const call = invoke(descriptorAt(server.origin, { endpoint: { method: "GET" } }), INPUTS, { retry });
    expect((await fails(call, "ENDPOINT_UNREACHABLE", "network")).message).not.to.include("Hello");
  },

  async "a body that never ends, inflates or nests is refused, and the next call works"({ serve }) {
    const server = await serve({
      "GET /endless": { fault: "endless" },
      "GET /inflates": { gzip: 20_000_000 },
      "GET /nests": { body: "[".repeat(100_000) },
      "GET /skill": { json: descriptorAt("$ORIGIN") },
    });
    for (const [path, reason] of Object.entries({ endless: "too-large", inflates: "too-large", nests: "too-deep" })) {
      await fails(getDescriptor(`${server.origin}/${path}`), "VALIDATION_ERROR", reason);
    }
    expect((await getDescriptor(`${server.origin}/skill`)).name).to.equal("Summarize");
    await expectAllClosed(server);
  },

  async "the deadline ends a silent server and a stalled body, and hangs up"({ serve }) {
    const server = await serve({ "POST /call": [{ fault: "hang" }, { fault: "stall" }] });
    for (let call = 0; call < 2; call++) {
      await fails(invoke(descriptorAt(server.origin), INPUTS, { timeoutMs: 400 }), "INVOCATION_TIMEOUT", "deadline");
    }
    await expectAllClosed(server);
  },

  async "the deadline holds against a fetch that ignores it"() {
    const fetch = () => new Promise(() => {});
    await fails(discover("a.example", { fetch, timeoutMs: 20 }), "INVOCATION_TIMEOUT", "deadline");
  },

  async "a call that passed its deadline can be resumed"({ serve }) {
    const busy = { ...accepted, headers: { "retry-after": "60" } };
    const server = await serve({ "POST /call": busy, "GET /status/e1": completed("Hi") });
    const error = await fails(
      invoke(descriptorAt(server.origin), INPUTS, { timeoutMs: 1000 }),
      "INVOCATION_TIMEOUT",
      "deadline",
    );
    expect((await waitFor(error.execution)).output).to.equal("Hi");
  },

  async "refusals and redirects with bodies leave no connection open"({ serve, runtime }) {
    // A browser hides a redirect's body, and so ends it itself.
    const moved = { ...redirect(302, "/call"), fault: isBrowser(runtime) ? undefined : "stall" };
    const refusals = [503, 429].map((status) => ({ status, body: "x".repeat(100_000) }));
    const server = await serve({
      "GET /call": Array.from({ length: 10 }, () => [...refusals, moved, completed("Hi")]).flat(),
    });
    const skill = descriptorAt(server.origin, { endpoint: { method: "GET" } });
    for (let call = 0; call < 10; call++) expect((await invoke(skill, INPUTS, { retry })).output).to.equal("Hi");
    await expectAllClosed(server);
  },

  async "an abort rejects with its reason at any point, and nothing more is sent"({ serve }) {
    const reason = new Error("mine");
    const fetch = fakeFetch(() => expect.fail("sent"));
    expect(await rejection(discover("a.example", { fetch, signal: AbortSignal.abort(reason) }))).to.equal(reason);
    expect(fetch.requests).to.eql([]);

    const moments = [
      ["request", running, 0],
      ["status", running, 1],
      ["retry", { status: 503 }, 2],
    ];
    for (const [type, poll, requests] of moments) {
      const [server, controller] = [
        await serve({ "POST /call": accepted, "GET /status/e1": poll }),
        new AbortController(),
      ];
      const onEvent = (event) => event.type === type && controller.abort(reason);
      expect(
        await rejection(invoke(descriptorAt(server.origin), INPUTS, { signal: controller.signal, onEvent })),
      ).to.equal(reason);
      await pause(60);
      expect(await server.requests()).to.have.length(requests);
    }
  },

  async "an abort hangs up on a request in flight"({ serve }) {
    for (const fault of ["hang", "stall"]) {
      const server = await serve({ "POST /call": { fault } });
      const error = await rejection(invoke(descriptorAt(server.origin), INPUTS, { signal: AbortSignal.timeout(200) }));
      expect(error.name).to.equal("TimeoutError");
      await expectAllClosed(server);
    }
  },
};
