// The rules of OpenAI's strict mode: the checks of its own package, and the limits that only its guide states.
import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";
import { toStrictJsonSchema } from "openai/lib/transform";

const KEYWORDS = new Set(
  `type description enum properties required additionalProperties items anyOf $ref $defs pattern format
   minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems`.split(/\s+/),
);
const metaSchema = new Ajv();

export function assertStrict(root) {
  // It throws for what it cannot mend, so a schema that needs no mending comes back as it is.
  assert.deepEqual(toStrictJsonSchema(root), root);
  assert.ok(metaSchema.validateSchema(root), metaSchema.errorsText());

  const [names, values] = [[], []];
  function visit(schema, level) {
    for (const keyword of Object.keys(schema)) assert.ok(KEYWORDS.has(keyword), keyword);
    assert.ok(schema.type || schema.anyOf || schema.$ref, "Every schema says what it is.");
    assert.ok(!schema.$defs || schema === root);
    if (schema.$ref) assert.match(JSON.stringify(schema), /^{"\$ref":"#\/\$defs\/\w+"}$/);
    if (schema.properties || schema.items) assert.ok(level <= 10);
    if (schema.enum?.length > 250) assert.ok(schema.enum.join("").length <= 15_000);
    values.push(...(schema.enum ?? []));
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      assert.match(name, /^[a-zA-Z0-9_.-]{1,64}$/);
      names.push(name);
      visit(property, level + 1);
    }
    if (schema.items) visit(schema.items, level + 1);
    for (const branch of schema.anyOf ?? []) visit(branch, level);
  }
  visit(root, 1);
  for (const definition of Object.values(root.$defs ?? {})) visit(definition, 2);
  assert.ok(names.length <= 5000 && values.length <= 1000);
  assert.ok([...names, ...values, ...Object.keys(root.$defs ?? {})].join("").length <= 120_000);
}
