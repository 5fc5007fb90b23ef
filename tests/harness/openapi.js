// The installed package's OpenAPI entry, with the fixtures of its tests.
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { createConsumer } from "./consumer.js";

export const consumer = await createConsumer();
after(() => consumer.remove());
consumer.write("openapi.js", 'export * from "skill-sharing/openapi";');

export const client = await consumer.load();
export const { fromOpenApi } = await consumer.load("openapi.js");
export const { API, KEY, bodyOf, documentOf, importing, operationOf, replyOf, securedBy } = await consumer.load(
  "behaviour/server/openapi-fixtures.js",
);

export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
/** Skills as data, without their `run`. */
export const plain = (value) => JSON.parse(JSON.stringify(value));

export const SAMPLE = readFileSync(new URL("../samples/openapi.yaml", import.meta.url), "utf8");
export const STRING = { type: "string" };
export const range = (length, make) => Array.from({ length }, (_, index) => make(index));
export const inputsOf = (document, options) => fromOpenApi(document, options).skills[0].inputs;
export const withInput = (schema, schemas) =>
  operationOf("post /a", bodyOf({ properties: { value: schema } }), { components: { schemas } });
