// No value is changed in silence, on its way in or out.
import { expect } from "chai";
import { discover, getDescriptor, getStatus, invoke, submit, waitFor } from "skill-sharing";
import { INPUTS, descriptorAt, fails, indexAt } from "./fixtures.js";
import { replying } from "./replying.js";
import { ID, callBody, providing } from "./server/fixtures.js";

const SKILL = descriptorAt("https://a.example");
const LONG = "1234567890123456789";

const completedWith = (output) => ({ body: `{"execution_id":"e1","status":"completed","output":${output}}` });
const roundings = ({ warnings }) => warnings.map(({ code, path, actual }) => `${code} ${path} ${actual}`);

export default {
  async "an output's rounded integers are listed with their digits, however the result is reached"() {
    const fetch = replying(
      completedWith(`{"a/b": [1, {"id": ${LONG}}], "fine": [1e21, ${2 ** 63}, 0.1234567890123456789]}`),
    );
    const stored = JSON.parse(JSON.stringify(await submit(SKILL, INPUTS, { fetch })));
    for (const result of [await invoke(SKILL, INPUTS, { fetch }), await waitFor(stored), await getStatus(stored)]) {
      expect(roundings(result)).to.eql([`number-rounded /output/a~1b/1/id ${LONG}`]);
      expect(result.output["a/b"][1].id).to.equal(Number(LONG));
    }
  },

  async "a provider refuses an integer that run would get rounded, and takes one that survives"() {
    const inputs = [{ name: "ids", type: "array", description: "", required: true }];
    const { ask } = providing({ inputs, run: ({ ids }) => ids.map(String) });
    const call = (ids) => {
      const body = JSON.stringify(callBody({ inputs: { ids: "IDS" } })).replace('"IDS"', ids);
      return ask(`/skills/${ID}/invoke`, { method: "POST", body });
    };
    const { status, body } = await call(`[1, ${LONG}]`);
    expect(status).to.equal(400);
    expect(body.error.message).to.contain("/ids/1").and.contain("as a string");
    expect((await call(`[1e21, ${2 ** 63}]`)).body.output).to.eql(["1e+21", "9223372036854776000"]);
  },

  async "a default that is a long integer is sent exactly, or not at all"() {
    const inputs = [{ name: "id", type: "integer", description: "", required: false, default: "LONG" }];
    const served = { body: JSON.stringify({ ...SKILL, inputs }).replace('"LONG"', LONG) };
    const url = "https://a.example/skill.json";
    const parsed = await getDescriptor(url, { fetch: replying(served) });
    const fetch = replying(served, completedWith(1));
    for (const [skill, sent] of [
      [url, `{"id":${LONG}}`],
      [parsed, "{}"],
    ]) {
      await invoke(skill, {}, { fetch });
      expect(await fetch.requests.at(-1).text()).to.contain(`"inputs":${sent}`);
    }
  },

  async "an input that JSON would turn into null or {} is refused"() {
    for (const [value, culprit] of [
      [new Date("soon"), "an invalid Date"],
      [[() => 1], "a function"],
      [new Set([1]).values(), "Iterator"],
      [(function* () {})(), "Generator"],
    ]) {
      const call = invoke(SKILL, { ...INPUTS, style: { value } }, { fetch: replying(completedWith(1)) });
      expect((await fails(call, "VALIDATION_ERROR", "invalid-inputs")).message).to.contain(culprit);
    }
  },

  async "data that can also be iterated is an output like any other"() {
    const page = { data: [1], async *[Symbol.asyncIterator]() {} };
    expect((await providing({ run: () => page }).call()).body.output).to.eql({ data: [1] });
  },

  async "a query does not turn the null of a string into a word"() {
    const nullable = (name, type) => ({
      name,
      type,
      description: "",
      required: false,
      schema: { type: [type, "null"] },
    });
    const inputs = [nullable("word", "string"), nullable("count", "integer")];
    const fetch = replying(completedWith(1));
    await invoke(
      descriptorAt("https://a.example", { inputs, endpoint: { method: "GET" } }),
      { word: null, count: null },
      { fetch },
    );
    expect(new URL(fetch.requests[0].url).search).to.equal("?count=null");
  },

  async "a header's value is hidden in free text, but not in our own keys and enumerations"() {
    const headers = { "X-Mode": "signed", "X-Kind": "message", "X-Level": "member" };
    const index = indexAt("https://a.example");
    const fetch = replying({ json: { ...index, signed: 1 } }, { json: SKILL });
    const { skills, warnings } = await discover("a.example", { fetch, descriptors: true, credentials: { headers } });
    expect(skills[0].trust.status).to.equal("unsigned");
    expect(warnings[0]).to.include({ code: "unknown-member", actual: "[redacted]" }).and.have.property("message");

    const skill = { ...SKILL, access: "restricted", auth: { type: "custom" } };
    const untrusted = invoke(skill, INPUTS, { trust: "signed", credentials: { headers } });
    expect((await fails(untrusted, "PERMISSION_DENIED", "untrusted")).details).to.eql({ status: "unsigned" });

    const error = { message: "No", details: { signed: "signed" } };
    const failed = invoke(skill, INPUTS, {
      fetch: replying({ json: { execution_id: "e1", status: "failed", error } }),
      credentials: { headers },
    });
    expect((await fails(failed, "EXECUTION_FAILED", "provider")).details).to.eql({
      message: "No",
      details: { "[redacted]": "[redacted]" },
    });
  },
};
