// Progress, cancelling, `get` and `inline`, between our client and our provider.
import { expect } from "chai";
import { cancel, getStatus, invoke, submit, waitFor } from "skill-sharing";
import { memoryStore } from "skill-sharing/provider";
import { fails, pause, rejection } from "../fixtures.js";
import { DEFERRED, ID, ORIGIN, RESTRICTED, authenticate, callBody, providing } from "./fixtures.js";

const INPUTS = { text: "hi" };

/** A skill that runs until its signal aborts. `job` gets its context. */
function endless(job, changes) {
  const run = (_, context) => {
    const { signal } = Object.assign(job, context);
    return new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  };
  return { run, ...changes };
}

function counting(store) {
  const counted = { ...store, swaps: 0 };
  counted.swap = (...args) => ((counted.swaps += 1), store.swap(...args));
  return counted;
}

async function until(holds) {
  for (let tries = 0; tries < 500 && !(await holds()); tries++) await pause(20);
  expect(await holds()).to.equal(true);
}

export default {
  async "a run's progress reaches the client once for each change"() {
    const seen = [];
    const steps = [{ message: "Déjà vu & 100%" }, { done: 1, total: 2 }];
    const run = async (_, { progress }) => {
      for (const [index, step] of steps.entries()) {
        progress(step);
        await until(() => seen.length > index);
        await pause(30);
      }
      return "done";
    };
    const { url, fetch, errors } = providing({ run }, { store: memoryStore() });
    const onEvent = ({ type, ...event }) => type === "progress" && seen.push(JSON.parse(JSON.stringify(event)));
    expect((await invoke(url, INPUTS, { fetch, onEvent, pollIntervalMs: 5 })).output).to.equal("done");
    expect([seen, errors]).to.eql([steps, []]);
  },

  async "a flood of progress makes few writes, and the latest is not lost"() {
    const [job, store] = [{}, counting(memoryStore())];
    const { call, get, progress, fail } = providing(endless(job), { store });
    const id = (await call()).body.execution_id;
    for (let done = 1; done <= 5000; done++) job.progress({ done });
    await until(async () => (await get(id)).progress?.done === 5000);
    for (let done = 5001; done <= 10_000; done++) expect(await progress(id, { done })).to.equal(true);
    await until(async () => (await get(id)).progress.done === 10_000);
    expect(store.swaps).to.be.below(30);
    await fail(id, "Enough");
  },

  async "progress that is not valid, or cannot be stored, is reported once and does not fail the run"() {
    const store = memoryStore();
    const swap = (row, expected) =>
      row.key.startsWith("progress/") ? Promise.reject(new Error("Down")) : store.swap(row, expected);
    for (const [report, message] of [
      [{ done: NaN }, "progress.done must be a finite number, at least 0."],
      [{ percent: 5 }, 'progress has no member "percent". It takes done, total, message.'],
      [{ done: 1 }, "The store failed; see the cause."],
    ]) {
      const run = async (_, { progress }) => {
        for (let count = 0; count < 3; count++) await pause(progress(report) ?? 2);
        return "done";
      };
      const { url, fetch, errors } = providing({ run }, { store: { ...store, swap } });
      expect((await invoke(url, INPUTS, { fetch })).output).to.equal("done");
      expect(errors.map((error) => error.message)).to.eql([message]);
    }
  },

  async "get shows deferred work from its first report to its result"() {
    const { call, get, progress, complete } = providing(DEFERRED, { store: memoryStore() });
    const id = (await call()).body.execution_id;
    expect(await get(id)).to.include({ status: "running", execution_id: id, skill_id: ID });
    for (const done of [1, 2]) {
      expect(await progress(id, { done, total: 2 })).to.equal(true);
      expect((await get(id)).progress).to.eql({ done, total: 2 });
    }
    expect(await rejection(progress(id, { done: -1 }))).to.be.instanceOf(TypeError);
    await complete(id, { pages: 2 });
    const { status, output, progress: last } = await get(id);
    expect([status, output, last, await progress(id, {})]).to.eql(["completed", { pages: 2 }, undefined, false]);
    expect([await get(`${id.slice(0, -4)}AAAA`), await get("nonsense")]).to.eql([undefined, undefined]);
    await fails(progress("nonsense", {}), "SKILL_NOT_FOUND", "provider");
  },

  async "a cancel aborts the run in the same process at once, and only its owner can send it"() {
    const job = {};
    const { url, fetch, errors, idle } = providing(endless(job, RESTRICTED), { store: memoryStore(), authenticate });
    const as = (apiKey) => ({ fetch, credentials: { apiKey } });
    const execution = await submit(url, INPUTS, as("ann-key"));
    await fails(cancel(execution, as("bob-key")), "SKILL_NOT_FOUND", "http");
    expect(job.signal.aborted).to.equal(false);
    const { status, error } = await cancel(execution, as("ann-key"));
    expect([status, error.code, job.signal.reason.name]).to.eql(["failed", "CANCELLED", "AbortError"]);
    await fails(waitFor(execution, as("ann-key")), "EXECUTION_FAILED", "cancelled");
    await idle();
    expect(errors).to.eql([]);
  },

  async "in another process, the run's next progress aborts it"() {
    const [job, store] = [{}, memoryStore()];
    const [running, other] = [providing(endless(job), { store }), providing({}, { store })];
    await cancel(await submit(running.url, INPUTS, { fetch: running.fetch }), { fetch: other.fetch });
    expect(job.signal.aborted).to.equal(false);
    job.progress({ done: 1 });
    await running.idle();
    expect([job.signal.aborted, running.errors]).to.eql([true, []]);
  },

  async "fail aborts the signal, even after a deferred run has returned, and a run's own end does not"() {
    const signals = [];
    const run = ({ text }, { signal }) => {
      signals.push(signal);
      if (text === "throw") throw new Error("Oops");
    };
    const { call, fail, complete, idle } = providing({ ...DEFERRED, run }, { store: memoryStore() });
    await fail((await call()).body.execution_id, "No");
    await complete((await call()).body.execution_id, "Yes");
    await call({ inputs: { text: "throw" } });
    await idle();
    expect(signals.map(({ aborted }) => aborted)).to.eql([true, false, false]);
  },

  async "a disconnect aborts an inline run only if the skill asks for that"() {
    for (const abortOnDisconnect of [true, undefined]) {
      const [job, caller] = [{}, new AbortController()];
      const { fetch, errors } = providing(endless(job, { abortOnDisconnect, timeout_ms: 300 }));
      const init = { method: "POST", body: JSON.stringify(callBody()), signal: caller.signal };
      const reply = fetch(new Request(`${ORIGIN}/skills/${ID}/invoke`, init));
      await until(() => "signal" in job);
      caller.abort();
      const { error } = await (await reply).json();
      expect([error.code, errors]).to.eql([abortOnDisconnect ? "CANCELLED" : "INVOCATION_TIMEOUT", []]);
    }
  },

  async "an inline skill with no output gives null, as clients would look for one at the result URL"() {
    const { url, fetch } = providing({ inline: true, run() {} }, { store: memoryStore() });
    const { status, output } = await invoke(url, INPUTS, { fetch });
    expect([status, output]).to.eql(["completed", null]);
  },

  async "an inline skill needs no poll, and with an idempotency key it still runs once"() {
    let runs = 0;
    const store = counting(memoryStore());
    const { url, fetch } = providing({ inline: true, run: () => ++runs }, { store });
    const execution = await submit(url, INPUTS, { fetch });
    expect([(await getStatus(execution, { fetch })).output, store.swaps]).to.eql([1, 0]);
    const keyed = async () => (await invoke(url, INPUTS, { fetch, idempotencyKey: "order-1" })).output;
    expect([await keyed(), await keyed()]).to.eql([2, 2]);
  },

  async "a worker that reports often learns of the deadline, and of an unknown id"() {
    const { call, progress } = providing({ ...DEFERRED, timeout_ms: 200 }, { store: memoryStore() });
    const id = (await call()).body.execution_id;
    await until(async () => !(await progress(id, { done: 1 })));
    expect(await progress(id, { done: 2 })).to.equal(false);
    for (let count = 0; count < 8; count++) await fails(progress("nonsense", {}), "SKILL_NOT_FOUND", "provider");
  },

  async "a cancelled run that ignores its signal is not waited for until its deadline"() {
    const { call, ask, idle } = providing(
      { run: () => new Promise(() => {}), timeout_ms: 20_000 },
      { store: memoryStore() },
    );
    await ask(`/invocations/${(await call()).body.execution_id}/cancel`, { method: "POST" });
    let isIdle = false;
    void idle().then(() => (isIdle = true));
    await until(() => isIdle);
  },
};
