// Whether a failed call may have run, and what follows from that.
import { expect } from "chai";
import { SkillError, getStatus, invoke, waitFor } from "skill-sharing";
import { memoryStore } from "skill-sharing/provider";
import { INPUTS, accepted, behindOAuth, completed, descriptorAt, fails, rejection } from "./fixtures.js";
import { replying } from "./replying.js";
import { providing } from "./server/fixtures.js";

const SKILL = descriptorAt("https://a.example");
const retry = { max_attempts: 3, backoff_ms: 1 };
const refusal = (code) => ({ error: { code, message: "No" } });

export default {
  async "a 503 is repeated only if it shows that the work did not start"() {
    for (const [reply, attempts] of [
      [{}, 1],
      [{ json: { error: { code: "ServiceUnavailable", message: "A gateway's own words" } } }, 1],
      [{ json: refusal("ENDPOINT_UNREACHABLE") }, 3],
      [{ headers: { "retry-after": "0" } }, 3],
    ]) {
      const fetch = replying({ status: 503, ...reply });
      const error = await fails(invoke(SKILL, INPUTS, { fetch, retry }), "ENDPOINT_UNREACHABLE", "http");
      expect([fetch.requests.length, error.mayHaveRun]).to.eql([attempts, attempts === 1]);
    }
  },

  async "a 409 for a key that is in use is waited out, and any other is a refusal"() {
    const inUse = { status: 409, headers: { "retry-after": "0" } };
    const keyed = { retry, idempotencyKey: "k1" };
    const result = await invoke(SKILL, INPUTS, { ...keyed, fetch: replying({ status: 504 }, inUse, completed("Hi")) });
    expect(result.output).to.equal("Hi");

    const conflicted = replying({ status: 504 }, { status: 409 }, completed("Hi"));
    expect((await invoke(SKILL, INPUTS, { ...keyed, fetch: conflicted })).output).to.equal("Hi");
    const taken = replying({ status: 409, json: { detail: "That seat is taken" } });
    await fails(invoke(SKILL, INPUTS, { ...keyed, fetch: taken }), "VALIDATION_ERROR", "http");
    expect(taken.requests).to.have.length(1);

    const stillInUse = invoke(SKILL, INPUTS, { ...keyed, fetch: replying(inUse) });
    expect(await fails(stillInUse, "ENDPOINT_UNREACHABLE", "http")).to.include({ mayHaveRun: true });
    const conflict = invoke(SKILL, INPUTS, { retry, fetch: replying(inUse) });
    expect(await fails(conflict, "VALIDATION_ERROR", "http")).to.include({ mayHaveRun: false });
  },

  async "every error says whether the skill may have run"() {
    const credentials = { oauth2: { clientId: "app-1", clientSecret: "secret-1" } };
    const call = (...steps) => invoke(SKILL, INPUTS, { fetch: replying(...steps), retry });
    for (const [mayHaveRun, start] of [
      [false, () => invoke(SKILL, {})],
      [false, () => invoke("https://a.example/skill.json", INPUTS, { fetch: replying({ status: 500 }), retry })],
      [
        false,
        () =>
          invoke(behindOAuth("https://a.example"), INPUTS, { fetch: replying({ status: 500 }), retry, credentials }),
      ],
      [false, () => call({ status: 400 })],
      [false, () => call({ status: 429 })],
      [true, () => call({ status: 500 })],
      [true, () => call({ status: 202, json: { ...accepted.json, skill_id: "another" } })],
      [true, () => call(accepted, { status: 404 })],
      [true, () => call({ json: { execution_id: "e1", status: "failed" } })],
      [true, () => getStatus({ format: 1 })],
    ]) {
      const error = await rejection(start());
      expect(error.mayHaveRun, error.message).to.equal(mayHaveRun);
    }
    expect(new SkillError("AUTH_REQUIRED", "Who?").mayHaveRun).to.equal(false);
  },

  async "a Worker that has no subrequests left stops polling, and keeps the execution"() {
    const fetch = replying(accepted, new Error("Too many subrequests."));
    const error = await fails(invoke(SKILL, INPUTS, { fetch, timeoutMs: 2000 }), "ENDPOINT_UNREACHABLE", "network");
    expect(fetch.requests).to.have.length(2);
    expect(error.message).to.contain("waitFor in a later request");
    expect((await waitFor(error.execution, { fetch: replying(completed("Hi")) })).output).to.equal("Hi");

    const unsent = invoke(SKILL, INPUTS, { fetch: replying(new Error("Too many subrequests.")) });
    expect(await fails(unsent, "ENDPOINT_UNREACHABLE", "network")).to.include({ mayHaveRun: false });
  },

  async "Node's own time limit is named"() {
    const cause = Object.assign(new Error("Headers Timeout Error"), { code: "UND_ERR_HEADERS_TIMEOUT" });
    const call = invoke(SKILL, INPUTS, { fetch: replying(new TypeError("fetch failed", { cause })) });
    expect((await fails(call, "ENDPOINT_UNREACHABLE", "outcome-unknown")).message).to.match(/Node's own .* 300 s/);
  },

  async "a call that takes its deadline from the skill hears the provider's own timeout"() {
    const { url, fetch, idle } = providing(
      { timeout_ms: 50, run: () => new Promise(() => {}) },
      { store: memoryStore() },
    );
    await fails(invoke(url, { text: "hi" }, { fetch }), "INVOCATION_TIMEOUT", "provider");
    await idle();
  },

  async "the wait that an inner call was asked for reaches the outer caller"() {
    const fetch = replying({ status: 429, headers: { "retry-after": "120" } });
    const { call, errors } = providing({ run: () => invoke(SKILL, INPUTS, { fetch }) });
    expect((await call()).body.error.retry.suggested_delay_ms).to.equal(120_000);
    expect(errors[0].retryAfterMs).to.equal(120_000);
  },

  async "a 403 for a call names the option that may be its cause"() {
    const fetch = replying({ status: 403, json: refusal("PERMISSION_DENIED") });
    const skill = { ...SKILL, access: "restricted", auth: { type: "api_key" } };
    const call = invoke(skill, INPUTS, { fetch, credentials: { apiKey: "key-123456" } });
    expect((await fails(call, "PERMISSION_DENIED", "http")).message).to.contain("the option caller");
  },
};
