// What completion offers and writes, on an editor state with no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { validateDescriptor, validateIndex } from "skill-sharing";
import { root } from "../../scripts/commands.js";

const { outputFiles } = await build({
  stdin: {
    resolveDir: root,
    contents: `
      export { EditorState } from "@codemirror/state";
      export { complete } from "./www/src/validate/schema-help/complete.ts";
      export { schemaHelp } from "./www/src/validate/schema-help.ts";`,
  },
  bundle: true,
  format: "esm",
  minify: true,
  write: false,
});
const { EditorState, complete, schemaHelp } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

/** What Ctrl-Space offers where the text has a bar. `accept()` gives the text that an option leaves. */
function optionsAt(marked) {
  const pos = marked.indexOf("|");
  const state = EditorState.create({
    doc: marked.replace("|", ""),
    selection: { anchor: pos },
    extensions: schemaHelp,
  });
  const { options = [] } = complete({ state, pos, explicit: true }) ?? {};
  return options.map((option) => ({
    ...option,
    accept() {
      let text;
      option.apply({ state, dispatch: (spec) => (text = state.update(spec).newDoc.toString()) }, option);
      return text;
    },
  }));
}

const labelsAt = (marked) => optionsAt(marked).map(({ label }) => label);
const accept = (marked, label) =>
  optionsAt(marked)
    .find((option) => option.label === label)
    .accept();
const skeletons = () => optionsAt("|").map((option) => ({ kind: option.label, text: option.accept() }));
const validate = (kind, text) => (kind === "index" ? validateIndex : validateDescriptor)(text);
const markAt = (text, position, typed = "|") => text.slice(0, position) + typed + text.slice(position);

/** Accepts members in every object until no object has one left to offer. */
function withEveryMember(skeleton) {
  let text = skeleton;
  for (let position = 0; position < text.length; position++) {
    if (text[position] !== "{" || text.startsWith("{execution_id}", position)) continue;
    for (let option; (option = optionsAt(markAt(text, position + 1))[0]);) text = option.accept();
  }
  return text;
}

test("each skeleton is valid as it is inserted, and stays so with every member that is offered", () => {
  const seen = [];
  for (const { kind, text } of skeletons()) {
    const { edition } = validate(kind, text);
    seen.push(`${kind} ${edition}`);
    assert.deepEqual(validate(kind, text).errors, []);
    assert.deepEqual(
      validate(kind, text).warnings.map(({ code }) => code),
      edition === "1.0" ? ["missing-proof"] : [],
    );
    assert.equal(text, JSON.stringify(JSON.parse(text), null, 2));

    const full = withEveryMember(text);
    const { errors, warnings } = validate(kind, full);
    assert.deepEqual([...errors, ...warnings], []);
    assert.equal(full, JSON.stringify(JSON.parse(full), null, 2));
    assert.equal("proof" in JSON.parse(full), edition === "1.0");
    if (kind === "descriptor") assert.ok(JSON.parse(full).auth.oauth2.token_url);
  }
  assert.deepEqual(seen, ["descriptor 1.0.0", "index 1.0.0", "descriptor 1.0", "index 1.0"]);
});

test("an edit brings its commas, and follows the document's layout", () => {
  const protocol = (unit) =>
    `{\n${unit}"protocol": {\n${unit}${unit}"version": "1.0.0"\n${unit}},\n${unit}"id": "a"\n}`;
  for (const [marked, label, expected] of [
    ['{\n    pro|\n    "id": "a"\n}', "protocol", protocol("    ")],
    ['{\n|\t"id": "a"\n}', "protocol", protocol("\t")],
    ['{\n  "id": "a"\n  "acc|\n}', "access", '{\n  "id": "a",\n  "access": "public"\n}'],
    ['{\n  "id": "a"|,\n  "x": 1\n}', "access", '{\n  "id": "a",\n  "access": "public",\n  "x": 1\n}'],
    ['{\n  "auth": {|}\n}', "type", '{\n  "auth": {\n    "type": "none"\n  }\n}'],
    ['{"x": 1 "acc| "y": "\\""}', "access", '{"x": 1, "access": "public", "y": "\\""}'],
    ['{"acc|": }', "access", '{"access": "public" }'],
    ['{"access": |"pubic"}', "public", '{"access": "public"}'],
    ['{"prov|der": {"name": "Mine"}}', "provider", '{"provider": {"name": "Mine"}}'],
    ['{"inputs": [{"required": "ye|s"}]}', "true", '{"inputs": [{"required": true}]}'],
    [
      '{"endpoint": {"retry": {|}}}',
      "all required members",
      '{"endpoint": {"retry": {"max_attempts": 3, "backoff_ms": 1000}}}',
    ],
  ]) {
    assert.equal(accept(marked, label), expected);
  }
});

test("the offers follow the rest of the document", () => {
  const required = (marked) => optionsAt(marked).flatMap(({ label, detail }) => (detail ? [label] : []));
  assert.deepEqual(required('{"auth": {| "type": "oauth2"}}'), ["oauth2"]);
  assert.deepEqual(required('{"auth": {| "type": "custom"}}'), []);
  assert.deepEqual(required('{"auth": {| "type": "custom"}, "protocol": {"version": "1.0"}}'), ["custom"]);
  assert.ok(labelsAt('{"provider": {}, |}').includes("skills"));
  assert.ok(!labelsAt('{"id": "a", |}').includes("skills"));
  assert.deepEqual(labelsAt('{| "provider": {}, "skills": []}'), ["protocol"]);
});

test("nothing is offered that would lose the user's work, or where the schema is silent", () => {
  for (const marked of [
    '{"name": "Mi|ne"}',
    '{"provider": |{"name": "Mine"}}',
    '{"id"|: "a"}',
    '{"constructor": {|}}',
    '{"output": {"schema": {"type": |}}}',
    '{"id": "a"} |',
    `${"[".repeat(200_000)}|`,
    `{"name": "${"a".repeat(1_000_000)}", |}`,
  ]) {
    assert.deepEqual(labelsAt(marked), [], marked.slice(0, 50));
  }
});

test("any option at any position leaves JSON, if the text was JSON but for the word being typed", () => {
  const random = xoroshiro128plus(13);
  const pick = (list) => list[uniformInt(random, 0, list.length - 1)];
  const ODD_VALUES = [null, true, -1.5e30, "", "api-key", 'a "b": {c}, \\', "${x}", [], {}, [1, "a", {}]];
  /** Drops some members, so that there is something to offer, and gives some a value of any type. */
  function vary(value) {
    if (uniformInt(random, 0, 7) === 0) return pick(ODD_VALUES);
    if (Array.isArray(value)) return [...value, ...value].filter(() => pick([true, false])).map(vary);
    if (typeof value !== "object" || value === null) return value;
    const kept = Object.entries(value).filter(() => pick([true, false]));
    return Object.fromEntries(kept.map(([name, member]) => [name, vary(member)]));
  }
  const documents = skeletons().map(({ text }) => JSON.parse(withEveryMember(text)));

  let accepted = 0;
  for (let round = 0; round < 2500; round++) {
    const text = JSON.stringify(vary(pick(documents)), null, pick([0, 2, 4, "\t"]));
    const tokens = [...text.matchAll(/"(?:[^"\\]|\\.)*"|[\w.+-]+|[^]/g)];
    const { index, 0: token } = pick(tokens);
    const word = pick(["a|", "ty|pe", '"|"', '"na|"', '"na|', '"|', "api-|"]);
    const marked = pick([
      markAt(text, uniformInt(random, 0, text.length)),
      markAt(text, index, word),
      /^["\w-]/.test(token) ? text.slice(0, index) + word + text.slice(index + token.length) : markAt(text, index),
    ]);
    for (const option of optionsAt(marked)) {
      const result = option.accept();
      assert.doesNotThrow(() => JSON.parse(result), `${option.label} in\n${marked}\nleft\n${result}`);
      accepted++;
    }
  }
  assert.ok(accepted > 5000, `only ${accepted} options were tried`);
});
