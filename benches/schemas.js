// The check of a large value against its schema, at two sizes, beside Ajv.
import { Ajv2020 } from "ajv/dist/2020.js";
import { readFileSync } from "node:fs";
import { validateInputs } from "skill-sharing";
import { inRounds, show } from "./figures.js";
import { PLAIN, WITH_REFERENCES, records } from "./schemas/records.js";

const ROUNDS = 7;
const SCHEMAS = { plain: PLAIN, engine: WITH_REFERENCES };
const VALUES = { "0.8 MB": records(3700), "8 MB": records(36_700) };

const sample = JSON.parse(readFileSync("tests/samples/descriptor.json", "utf8"));

/** @param {() => boolean | Promise<boolean>} isValid */
const timing = (isValid) => async () => {
  const start = performance.now();
  if (!(await isValid())) throw new Error("The value was refused, or not checked.");
  return performance.now() - start;
};

for (const [name, schema] of Object.entries(SCHEMAS)) {
  const descriptor = { ...sample, inputs: [{ name: "value", type: "array", description: "", required: true, schema }] };
  const accepts = new Ajv2020({ allowUnionTypes: true }).compile(schema);
  /** @type {Record<string, () => Promise<number>>} */
  const measures = {};
  for (const [size, value] of Object.entries(VALUES)) {
    measures[`ours ${size}`] = timing(async () => {
      const { valid, warnings } = await validateInputs(descriptor, { value });
      return valid && warnings.length === 0;
    });
    // `validateInputs` writes the value as text and checks that, so Ajv's side goes through text too.
    measures[`ajv ${size}`] = timing(() => accepts(JSON.parse(JSON.stringify(value))));
  }
  await inRounds(2, measures);
  const { of, ratio } = await inRounds(ROUNDS, measures);
  const rows = Object.entries(VALUES).map(([size, value]) => [
    size,
    {
      bytes: JSON.stringify(value).length,
      ours: of(`ours ${size}`),
      ajv: of(`ajv ${size}`),
      "ours / ajv": ratio(`ours ${size}`, `ajv ${size}`),
    },
  ]);
  show(`A value of records under the ${name} schema, in ms`, {
    ...Object.fromEntries(rows),
    "8 MB / 0.8 MB": { ours: ratio("ours 8 MB", "ours 0.8 MB"), ajv: ratio("ajv 8 MB", "ajv 0.8 MB") },
  });
}
