import { expect } from "chai";
import {
  SkillError,
  isCompatible,
  parseDescriptor,
  serializeDescriptor,
  validateDescriptor,
  validateIndex,
} from "skill-sharing";
import { descriptorAt, descriptorText, indexAt } from "./fixtures.js";

const VALID = { valid: true, edition: "1.0.0", errors: [], warnings: [] };
const encode = (text) => new TextEncoder().encode(text);

export default {
  "a document is text, bytes or a parsed value"() {
    const view = encode(`xx${descriptorText}xx`).subarray(2, -2);
    for (const document of [descriptorText, view, encode(descriptorText).buffer, JSON.parse(descriptorText)]) {
      expect(validateDescriptor(document)).to.eql(VALID);
      expect(parseDescriptor(document)).to.eql(JSON.parse(descriptorText));
    }
    expect(validateIndex(indexAt("https://a.example"), { edition: "1.0.0" })).to.eql(VALID);
  },

  "a URL is valid only if this runtime can parse it"() {
    const labels = ["a", "a-", "-a", "a--b", "xn--", "xn--a", "xn--bcher-kva", "0", "0x", "9z", "", "a".repeat(70)];
    for (const host of labels.flatMap((first) => labels.map((last) => `${first}.${last}`))) {
      const url = `https://${host}/%zz|^?<#\``;
      const { valid } = validateDescriptor({ ...JSON.parse(descriptorText), documentation_url: url });
      expect(valid, url).to.equal(URL.canParse(url));
    }
  },

  "the edition option holds a document to that edition"() {
    const { errors } = validateDescriptor(descriptorText.replace('"1.0.0"', '"1.0"'), { edition: "1.0.0" });
    expect(errors.map(({ code, path }) => [code, path])).to.eql([["invalid-protocol-version", "/protocol/version"]]);
  },

  "a diagnostic has its path, place, values and fix"() {
    const text = descriptorText.replace('"POST"', '"post"');
    const diagnostic = {
      code: "unknown-value",
      path: "/endpoint/method",
      message: '/endpoint/method must be "GET", "POST", "PUT" or "DELETE", not "post".',
      expected: ["GET", "POST", "PUT", "DELETE"],
      actual: "post",
      hint: 'Did you mean "POST"?',
    };
    const location = { line: 16, column: 15, offset: text.indexOf('"post"'), length: 6 };
    const fix = { offset: location.offset, length: 6, text: '"POST"' };
    expect(validateDescriptor(text).errors).to.eql([{ ...diagnostic, location, fix }]);
    expect(validateDescriptor(JSON.parse(text)).errors).to.eql([diagnostic]);
  },

  "a BOM and CRLF change nothing, and locations stay right"() {
    const saved = `\ufeff${descriptorText.replaceAll("\n", "\r\n").replace("Shortens", "🙂")}`;
    const broken = saved.replace('"POST"', "7");
    for (const form of [String, encode]) {
      expect(validateDescriptor(form(saved))).to.eql(VALID);
      expect(parseDescriptor(form(saved)).name).to.equal("Summarize");
      const { line, offset, length } = validateDescriptor(form(broken)).errors[0].location;
      expect([line, broken.slice(offset, offset + length)]).to.eql([16, "7"]);
    }
  },

  "a certain fix is an edit of the text as it was passed"() {
    const saved = `\ufeff${descriptorText.replace("Summarize", "Résumé 🙂").replaceAll("\n", "\r\n")}`;
    const apply = (text, { offset, length, text: put }) => text.slice(0, offset) + put + text.slice(offset + length);
    for (const broken of [saved.replace('"POST"', '"post"'), saved.replace(/\s*}$/, ",$&")]) {
      for (const form of [String, encode])
        expect(apply(broken, validateDescriptor(form(broken)).errors[0].fix)).to.equal(saved);
    }
  },

  "anything else gets a verdict, and the next check works"() {
    const cycle = {};
    cycle.self = cycle;
    let deep = [];
    for (let level = 0; level < 100_000; level++) deep = [deep];
    const hostile = new Proxy({}, { get: () => expect.fail("read") });
    const documents = [
      ["not-json", undefined, () => {}, Symbol("s"), 1n, cycle, hostile, new Map(), ""],
      ["wrong-type", null, 7, true, []],
      ["too-deep", deep, "[".repeat(100_000) + "]".repeat(100_000)],
      ["too-large", " ".repeat(9_000_000), "é".repeat(5_000_000), new Uint8Array(9_000_000)],
      ["not-utf8", new Uint8Array([0xff, 0xfe, 0x7b, 0]), "\ufffd\ufffd{\0"],
    ];
    for (const [code, ...examples] of documents) {
      for (const document of examples)
        expect(validateDescriptor(document).errors.map((error) => error.code)).to.eql([code]);
    }
    expect(validateDescriptor(descriptorText)).to.eql(VALID);
  },

  "parseDescriptor throws a SkillError that lists the problems"() {
    const parse = (changes) =>
      expect(() => parseDescriptor(descriptorAt("https://a.example", changes))).to.throw(SkillError);
    parse({ name: 1 })
      .that.includes({ code: "VALIDATION_ERROR", reason: "invalid-document" })
      .and.nested.includes({ "details[0].path": "/name" });
    parse({ protocol: { version: "2.0.0" } }).that.includes({ code: "VERSION_INCOMPATIBLE", reason: "document" });
  },

  "serializeDescriptor writes two-space JSON, and isCompatible takes major 1"() {
    expect(serializeDescriptor(parseDescriptor(descriptorText))).to.equal(descriptorText);
    expect(["1.4.0", "2.0.0", undefined].map(isCompatible)).to.eql([true, false, false]);
  },

  "a SkillError is an Error whose JSON is the protocol's envelope"() {
    const retry = { suggested_delay_ms: 5, max_attempts: 2 };
    const error = new SkillError("ENDPOINT_UNREACHABLE", "Busy", { details: [1], retry });
    expect(error).to.be.instanceOf(Error);
    expect(String(error)).to.equal("SkillError: Busy");
    expect(error.toJSON()).to.eql({ error: { code: "ENDPOINT_UNREACHABLE", message: "Busy", details: [1], retry } });
    expect(new SkillError("AUTH_REQUIRED", "No").toJSON()).to.eql({ error: { code: "AUTH_REQUIRED", message: "No" } });
  },
};
