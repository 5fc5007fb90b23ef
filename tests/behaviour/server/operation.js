// `beforeRun`, `onEvent` and `request`.
import { expect } from "chai";
import { cancel, invoke, submit } from "skill-sharing";
import { SkillError, memoryStore } from "skill-sharing/provider";
import { fails } from "../fixtures.js";
import { DEFERRED, ID, RESTRICTED, authenticate, providing } from "./fixtures.js";

const INPUTS = { text: "hi" };
const ANN = { "x-api-key": "ann" };

export default {
  async "beforeRun gets the principal, and a client waits out its 429 and runs the skill once"() {
    const asked = [];
    const beforeRun = ({ skillId, principal, request }) =>
      asked.push([skillId, principal.id, request.method]) === 1 && { retryAfterMs: 0 };
    let runs = 0;
    const { url, fetch, call } = providing({ ...RESTRICTED, run: () => ++runs }, { authenticate, beforeRun });
    expect((await call()).status).to.equal(401);
    expect((await invoke(url, INPUTS, { fetch, credentials: { apiKey: "ann" } })).output).to.equal(1);
    expect(asked).to.eql([
      [ID, "ann", "POST"],
      [ID, "ann", "POST"],
    ]);
  },

  async "its SkillError reaches the caller, and any other mistake lets no call through"() {
    const refusal = new SkillError("PERMISSION_DENIED", "Upgrade your plan.");
    const { url, fetch } = providing({}, { beforeRun: () => Promise.reject(refusal) });
    const error = await fails(invoke(url, INPUTS, { fetch }), "PERMISSION_DENIED", "http");
    expect([error.status, error.mayHaveRun]).to.eql([403, false]);
    expect(error.message).to.include("Upgrade your plan.");

    for (const beforeRun of [
      () => Promise.reject(new Error("secret")),
      () => ({ retryAfterMs: "soon" }),
      () => ({ retryAfterMs: NaN }),
      () => new Response(null, { status: 429 }),
      () => refusal,
      () => ({ retryAfter: 5 }),
      () => ({ status: 403 }),
    ]) {
      const { call, errors } = providing({}, { beforeRun });
      const { status, body } = await call();
      expect([status, JSON.stringify(body).includes("secret"), errors.length]).to.eql([503, false, 1]);
    }
  },

  async "onEvent hears of one start and one end, and of no inputs or outputs"() {
    for (const options of [{}, { store: memoryStore() }]) {
      for (const [skill, status] of [
        [{}, "completed"],
        [{ run: () => Promise.reject(new Error("Oops")) }, "failed"],
        [{ run: () => new Promise(() => {}), timeout_ms: 20 }, "timeout"],
      ]) {
        const events = [];
        const { call, idle } = providing(skill, { ...options, authenticate, onEvent: (event) => events.push(event) });
        const about = { skillId: ID, executionId: (await call({}, ANN)).body.execution_id };
        await idle();
        const principal = { id: "ann", scopes: [] };
        const { durationMs } = events[1];
        expect(events).to.eql([
          { type: "start", ...about, principal },
          { type: "end", ...about, principal, status, durationMs },
        ]);
        expect(durationMs).to.be.within(status === "timeout" ? 20 : 0, 30_000);
      }
    }
  },

  async "the process that ends deferred work hears of its end, with the principal if it knows that"() {
    const ends = [];
    const store = memoryStore();
    const [first, second] = ["first", "second"].map((name) => {
      const onEvent = ({ type, status, principal }) => type === "end" && ends.push([name, status, principal?.id]);
      return providing({ ...DEFERRED, ...RESTRICTED }, { store, authenticate, onEvent });
    });
    const credentials = { apiKey: "ann-key" };
    const start = () => submit(first.url, INPUTS, { fetch: first.fetch, credentials });
    const { execution_id: id } = await start();
    await first.complete(id);
    await second.complete(id);
    await second.fail((await start()).execution_id, "No");
    await cancel(await start(), { fetch: second.fetch, credentials });
    expect(ends).to.eql([
      ["first", "completed", "ann-key"],
      ["second", "failed", undefined],
      ["second", "failed", "ann-key"],
    ]);
  },

  async "an onEvent that throws changes nothing for the caller"() {
    const { call, errors, idle } = providing({}, { onEvent: ({ type }) => expect.fail(type) });
    expect((await call()).body.output).to.equal("HI");
    await idle();
    expect(errors.map(({ message }) => message)).to.eql(["start", "end"]);
  },

  async "a client's headers reach run through request"() {
    const run = (_, { request }) => request.headers.get("traceparent");
    const { url, fetch } = providing({ run }, { store: memoryStore() });
    expect((await invoke(url, INPUTS, { fetch, headers: { traceparent: "00-ab-cd-01" } })).output).to.equal(
      "00-ab-cd-01",
    );
  },
};
