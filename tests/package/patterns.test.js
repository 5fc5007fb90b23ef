// Seeded patterns and strings: each keyword that takes a pattern must judge as JavaScript's own RegExp does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { validateInputs } from "skill-sharing";
import { constrained } from "../behaviour/fixtures.js";

const PATTERNS = Number(process.env.PATTERNS ?? 1500);
const DRAFTS = ["https://json-schema.org/draft/2020-12/schema", "http://json-schema.org/draft-07/schema#"];

const words = (strings) => strings.raw[0].trim().split(/\s+/);
const CHARACTERS = [..."aaaabbbAk1_-. <{]\\\n\r\b\0é৪\u00a0\u0085\u2028\ufeff😀😁"];
const ATOMS = [..."aaaaabbb.1 é😀", ...words`\d \D \w \W \s \S \. \n \x61 \u0062 \cJ \0 \/ \\`];
const UNICODE_ATOMS = words`\p{L} \P{Ll} \p{Script=Latin} \p{Nd} \u{1F600} \ud83d\ude00 \ud83d \ude00`;
/** These compile only without the `u` flag. */
const LEGACY_ATOMS = words`\< \- \_ \a \c \8 \141 \x6 \u61 \p { } ] {,2} \é`;
const CLASS_PARTS = words`a-b A-z 0-9 - - ^ [ \] \b && ~~ . $ \w-. a-\d 😀-😁 \ud800-\udfff \0-\uffff`;
const ASSERTIONS = words`^ $ \b \B`;
const REFERENCES = words`\1 \1 \2 \k<n>`;
const GROUPS = words`( ( ( (?: (?: (?<n> (?= (?! (?<= (?<!`;
const QUANTIFIERS = words`* + ? *? +? ?? {2} {0} {1,} {0,2} {1,2}?`;
const MISTAKES = words`( ) |* a{2,1} (?P<n>a) (?i) [b-a] (?<=a)+`;

function generator(seed) {
  const random = xoroshiro128plus(seed);
  random.jump();
  const below = (count) => uniformInt(random, 0, count - 1);
  const pick = (options) => options[below(options.length)];
  const several = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, make);

  const atoms = [...ATOMS, ...pick([[], UNICODE_ATOMS, LEGACY_ATOMS, [...UNICODE_ATOMS, ...LEGACY_ATOMS]])];
  const characterClass = () =>
    `[${pick(["", "", "^"])}${several(0, 3, () => pick(pick([atoms, CLASS_PARTS]))).join("")}]`;
  const term = (depth) => {
    const kind = below(depth > 0 ? 14 : 10);
    if (kind === 0) return below(8) ? pick(ASSERTIONS) : pick(MISTAKES);
    const quantifier = below(3) ? "" : pick(QUANTIFIERS);
    if (kind >= 10) return `${pick(GROUPS)}${alternatives(depth - 1)})${quantifier}`;
    return (kind === 1 ? pick(REFERENCES) : kind < 4 ? characterClass() : pick(atoms)) + quantifier;
  };
  const sequence = (depth) => several(below(8) ? 1 : 0, 3, () => term(depth)).join("");
  const alternatives = (depth) => several(1, below(3) ? 1 : 3, () => sequence(depth)).join("|");

  // Whether two groups may have the same name depends on the version of JavaScript.
  let names = 0;
  const body = alternatives(below(3)).replaceAll("(?<n>", () => `(?<n${names++ || ""}>`);
  const pattern = pick(["", "^"]) + body + pick(["", "$"]);
  const alphabets = [["a", "b"], CHARACTERS, [...pattern]];
  const string = (alphabet) => several(0, 5, () => pick(alphabet)).join("");
  return { pattern, strings: [...new Set(several(24, 24, () => string(pick(alphabets))))] };
}

function compile(pattern) {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(pattern, flags);
    } catch (error) {
      assert.ok(error instanceof SyntaxError);
    }
  }
}

/** With the `u` flag a match starts at a whole character. V8 also tries the middle of one, so each start is given. */
function matches(regExp, string) {
  if (!regExp.unicode) return regExp.test(string);
  const sticky = new RegExp(regExp, "uy");
  const starts = [...string.matchAll(/[^]|$/gu)].map(({ index }) => index);
  return starts.some((lastIndex) => Object.assign(sticky, { lastIndex }).test(string));
}

/** Returns the strings that each keyword refuses, or nothing if the schema was skipped. */
async function refusals($schema, pattern, strings) {
  const closing = $schema.includes("2020") ? "unevaluatedProperties" : "additionalProperties";
  const properties = {
    values: { items: { pattern } },
    matching: { patternProperties: { [pattern]: false } },
    others: { patternProperties: { [pattern]: true }, [closing]: false },
    names: { propertyNames: { pattern } },
  };
  const object = Object.fromEntries(strings.map((string) => [string, 0]));
  const value = { values: strings, matching: object, others: object, names: object };
  const { errors, warnings } = await validateInputs(constrained({ $schema, properties }, value), { value });
  if (warnings.length > 0) return undefined;
  const paths = new Set(errors.map(({ path }) => path));
  const refused = (member) =>
    strings.filter((string) => paths.has(`/value/${member}/${string.replaceAll("~", "~0").replaceAll("/", "~1")}`));
  return {
    values: strings.filter((_, index) => paths.has(`/value/values/${index}`)),
    matching: refused("matching"),
    others: refused("others"),
    names: refused("names"),
  };
}

test("patterns match what they match in JavaScript, and are skipped only if it cannot compile them", async (t) => {
  const counts = { unicode: 0, legacy: 0, invalid: 0, matches: 0, mismatches: 0 };
  const disagreements = [];
  for (let seed = 0; seed < PATTERNS; seed++) {
    const { pattern, strings } = generator(seed);
    const regExp = compile(pattern);
    const matching = strings.filter((string) => regExp && matches(regExp, string));
    const others = strings.filter((string) => regExp && !matching.includes(string));
    const expected = regExp && { values: others, matching, others, names: others };
    const found = await refusals(DRAFTS[seed % 2], pattern, strings);
    if (JSON.stringify(found) !== JSON.stringify(expected)) {
      disagreements.push(
        JSON.stringify({ seed, pattern, flags: regExp?.flags, matching: regExp && matching, found: found?.matching }),
      );
    }
    counts[regExp ? (regExp.unicode ? "unicode" : "legacy") : "invalid"]++;
    counts.matches += matching.length;
    counts.mismatches += others.length;
  }
  t.diagnostic(JSON.stringify(counts));
  assert.equal(disagreements.length, 0, `${disagreements.length} differ:\n${disagreements.slice(0, 30).join("\n")}`);
  for (const [name, count] of Object.entries(counts)) assert.ok(count > PATTERNS / 20, `few are ${name}`);
});
