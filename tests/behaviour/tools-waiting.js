// `waitMs` and `check_execution`.
import { expect } from "chai";
import { discover } from "skill-sharing";
import { SkillError, memoryStore } from "skill-sharing/provider";
import { toTools } from "skill-sharing/tools";
import { INPUTS, accepted, descriptorAt, fails, fakeFetch, pause, rejection, running } from "./fixtures.js";
import { ORIGIN, RESTRICTED, authenticate, providing } from "./server/fixtures.js";

const CANNOT_REPEAT = /do not call it again/;

/** A skill that runs until the test ends it, with its two tools. `stored` says that it is polled, and not inline. */
async function slowSkill({ stored, skill, ...options }) {
  const runs = [];
  const run = () => new Promise((resolve, reject) => runs.push({ resolve, reject }));
  const provider = providing({ run, ...skill }, { authenticate, ...(stored && { store: memoryStore() }) });
  const fetch = fakeFetch(provider.fetch);
  const found = await discover("a.example", { fetch });
  const toolsWith = (more) => toTools(found, { fetch, waitMs: 60, ...options, ...more });
  const [{ execute: call }, { execute: check }] = await toolsWith();

  /** Returns the pending answer, once the skill has started. */
  async function start(callOptions) {
    const before = runs.length;
    const answer = await call(INPUTS, callOptions);
    expect(answer).to.have.all.keys("pending", "handle").and.include({ pending: true });
    while (runs.length === before) await pause(5);
    return answer;
  }

  async function end(how, value) {
    runs.at(-1)[how](value);
    await provider.idle();
  }
  return { runs, fetch, call, check, start, end, toolsWith };
}

/** Checks until there is an answer that is not pending. */
async function collect(check, { handle }) {
  for (;;) {
    const answer = await check({ handle });
    if (!answer?.pending) return answer;
  }
}

/** The two tools of a skill whose requests `answer` answers. */
async function scripted(answer, options) {
  const found = await discover(`${ORIGIN}/skill`, { fetch: () => Response.json(descriptorAt(ORIGIN)) });
  const [call, check] = await toTools(found, { fetch: answer, retry: { max_attempts: 1 }, waitMs: 40, ...options });
  return { call: call.execute, check: check.execute };
}

const bothWays = (test) => () => Promise.all([test(false), test(true)]);

export default {
  "a skill that ends within waitMs gives its output, or its failure": bothWays(async (stored) => {
    const run = ({ text }) =>
      text === "Hello" ? "HELLO" : Promise.reject(new SkillError("EXECUTION_FAILED", "No ink"));
    const { call, toolsWith } = await slowSkill({ stored, skill: { run }, waitMs: 20_000 });
    expect((await toolsWith()).map(({ name }) => name)).to.eql(["com_example_shout-v1", "check_execution"]);
    expect(await call(INPUTS)).to.equal("HELLO");
    expect((await rejection(call({ text: "x" }))).message).to.include("No ink");
    await fails(call({}), "VALIDATION_ERROR", "invalid-inputs");
  }),

  "a slow skill is started once, and its result waits for any number of checks": bothWays(async (stored) => {
    const { runs, fetch, check, start, end } = await slowSkill({ stored });
    const pending = await start();
    const { handle } = pending;
    expect(await Promise.all([check({ handle }), check({ handle })])).to.eql([pending, pending]);

    const asked = fetch.requests.length;
    await end("resolve", { id: "done" });
    await pause(150);
    expect(fetch.requests, "Nothing polls between checks").to.have.length(asked);
    expect([await check({ handle }), await check({ handle })]).to.eql([{ id: "done" }, { id: "done" }]);
    expect([runs.length, fetch.requests.filter(({ method }) => method === "POST").length]).to.eql([1, 1]);
  }),

  "a failure between checks is told at each check": bothWays(async (stored) => {
    const { runs, check, start, end } = await slowSkill({ stored });
    const { handle } = await start();
    await end("reject", new SkillError("EXECUTION_FAILED", "No ink"));
    for (let turn = 0; turn < 2; turn++) {
      const { message } = await fails(collect(check, { handle }), "EXECUTION_FAILED", "provider");
      expect(message).to.include("No ink").and.not.include("check_execution");
    }
    expect(runs).to.have.length(1);
  }),

  "a check returns as soon as the work ends, and keeps long digits": async () => {
    const reply = '{"execution_id":"e1","status":"completed","output":1234567890123456789}';
    let polls = 0;
    let isDue = false;
    const answer = ({ method }) =>
      method === "POST" || !isDue || ++polls < 3 ? Response.json(running.json) : new Response(reply);
    const { call, check } = await scripted(answer, { waitMs: 1500 });
    const { handle } = await call(INPUTS);
    isDue = true;
    expect(await check({ handle })).to.equal("1234567890123456789");
  },

  "aborting ends one wait, and loses no call that has a handle": bothWays(async (stored) => {
    const { check, start, end, call, runs } = await slowSkill({ stored });
    const [turn, checking] = [new AbortController(), new AbortController()];
    const pending = await start({ signal: turn.signal });
    turn.abort("The turn is over");
    const aborted = rejection(check({ handle: pending.handle }, { abortSignal: checking.signal }));
    checking.abort("Stop");
    expect(await aborted).to.equal("Stop");
    await end("resolve", "done");
    expect(await collect(check, pending)).to.equal("done");
    expect([await rejection(call(INPUTS, { signal: AbortSignal.abort("No") })), runs.length]).to.eql(["No", 1]);
  }),

  async "a request that is still open ends with its first wait's signal, or with that of toTools"() {
    for (const isOwn of [true, false]) {
      const controller = new AbortController();
      const { signal } = controller;
      const fetch = fakeFetch(() => new Promise(() => {}));
      const { call } = await scripted(fetch, isOwn ? { waitMs: 20_000 } : { signal });
      const answer = call(INPUTS, isOwn ? { signal } : {}).catch((reason) => reason);
      while (fetch.requests.length === 0) await pause(5);
      if (!isOwn) await answer;
      controller.abort("Stop");
      expect((await answer).pending ?? (await answer)).to.equal(isOwn ? "Stop" : true);
      await pause(20);
      expect(fetch.requests[0].signal.aborted).to.equal(true);
    }
  },

  "past the deadline a check says so, and a result that the provider kept is still given": bothWays(async (stored) => {
    const { check, start, end, runs } = await slowSkill({ stored, timeoutMs: 1500 });
    const pending = await start();
    const { message, mayHaveRun } = await fails(collect(check, pending), "INVOCATION_TIMEOUT", "deadline");
    expect([mayHaveRun, runs.length]).to.eql([true, 1]);
    expect(message).to.match(CANNOT_REPEAT);
    await end("resolve", "late");
    if (stored) expect(await check({ handle: pending.handle })).to.equal("late");
  }),

  async "a check that cannot reach the provider leaves the handle usable"() {
    let poll = () => Response.json(running.json);
    const { call, check } = await scripted(({ method }) => (method === "POST" ? Response.json(accepted.json) : poll()));
    const { handle } = await call(INPUTS);
    poll = () => new Response("Down", { status: 502 });
    const { message } = await fails(check({ handle }), "ENDPOINT_UNREACHABLE", "http");
    expect(message).to.match(CANNOT_REPEAT).and.include("check_execution with this handle again");
    poll = () => Response.json({ execution_id: "e1", status: "completed", output: 7 });
    expect(await check({ handle })).to.equal(7);
  },

  async "a call that is accepted, and whose first polls fail, still gets a handle"() {
    // Only the first of these is a failure that polling tries again.
    const failures = [502, 401, 404, 200].map(async (status) => {
      let poll = () => new Response("<html>Down</html>", { status });
      const answer = ({ method }) => (method === "POST" ? Response.json(accepted.json) : poll());
      const { call, check } = await scripted(answer, { waitMs: 500 });
      const { handle } = await call(INPUTS);
      poll = () => Response.json({ execution_id: "e1", status: "completed", output: 7 });
      expect(await collect(check, { handle })).to.equal(7);
    });
    await Promise.all(failures);
  },

  async "an output that takes longer to fetch than any one check still arrives"() {
    const slowly = () => pause(1300).then(() => Response.json({ execution_id: "e1", status: "completed", output: 7 }));
    const { call, check } = await scripted(({ method }) =>
      method === "POST" ? Response.json(accepted.json) : slowly(),
    );
    const pending = await call(INPUTS);
    expect([await check({ handle: pending.handle }), await collect(check, pending)]).to.eql([pending, 7]);
  },

  async "a handle says nothing, and only the tools that gave it know it"() {
    const credentialsOf = (apiKey) => ({ credentials: { apiKey, origins: [ORIGIN] } });
    const { start, end, check, fetch, toolsWith } = await slowSkill({
      stored: true,
      skill: RESTRICTED,
      ...credentialsOf("ann"),
    });
    const pending = await start();
    expect(pending.handle).to.match(/^[\da-f]{32}$/);
    const [, { execute: checkAsBob }] = await toolsWith(credentialsOf("bob"));

    const asked = fetch.requests.length;
    const execution = JSON.stringify({ format: 1, execution_id: "e1", status_url: "https://b.example/e1" });
    for (const attempt of [
      () => checkAsBob({ handle: pending.handle }),
      ...["https://b.example/e1", execution, "__proto__"].map((handle) => () => check({ handle })),
    ]) {
      expect((await fails(attempt(), "SKILL_NOT_FOUND", "not-listed")).message).to.match(CANNOT_REPEAT);
    }
    for (const given of [undefined, {}, { handle: 1 }, { handle: pending.handle, url: "https://b.example" }]) {
      await fails(check(given), "VALIDATION_ERROR", "invalid-inputs");
    }
    expect(fetch.requests).to.have.length(asked);
    await end("resolve", "Ann's");
    expect(await collect(check, pending)).to.equal("Ann's");
  },
};
