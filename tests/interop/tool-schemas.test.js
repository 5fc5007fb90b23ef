// The tools of real OpenAPI documents' skills keep to the rules of model APIs. No request leaves the process.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import Ajv from "ajv/dist/2020.js";
import { fromOpenApi } from "skill-sharing/openapi";
import { createProvider } from "skill-sharing/provider";
import { toTools } from "skill-sharing/tools";
import { assertStrict } from "../harness/strict-rules.js";
import { fileOf } from "./data.js";

const ORIGIN = "https://provider.example";
const refuse = () => assert.fail("No request is expected.");

/** It reads the provider itself, as the largest documents pass the limit on what one `discover` reads. */
async function discoveryOf(name) {
  const document = gunzipSync(readFileSync(fileOf(`openapi/real/${name}`)));
  const { provider, skills } = fromOpenApi(document, { baseUrl: "https://api.example", fetch: refuse });
  const handler = createProvider({ provider, skills });
  const read = async (url) => (await handler.fetch(new Request(url))).json();
  const entries = (await read(`${ORIGIN}/.well-known/skill-sharing`)).skills;
  for (const entry of entries) entry.descriptor = await read(entry.descriptor_url);
  return { source: "index", skills: entries };
}

test("every skill of the real documents gives a tool, in both dialects", async (t) => {
  const metaSchema = new Ajv();
  const counts = { skills: 0, withText: 0 };
  const options = { fetch: refuse, onSkip: (error, { id }) => assert.fail(`${id}: ${error.message}`) };
  for (const name of readdirSync(fileOf("openapi/real"))) {
    const discovery = await discoveryOf(name);
    for (const { skillId, inputSchema } of await toTools(discovery, options)) {
      assert.ok(metaSchema.validateSchema(inputSchema), skillId);
    }
    for (const { skillId, inputSchema } of await toTools(discovery, { ...options, dialect: "openai-strict" })) {
      assert.doesNotThrow(() => assertStrict(inputSchema), skillId);
      counts.skills++;
      counts.withText += /Write this \w+ as JSON text/.test(JSON.stringify(inputSchema));
    }
  }
  assert.ok(counts.skills > 0);
  t.diagnostic(`${counts.skills} strict schemas pass, and ${counts.withText} of them have a value in JSON text.`);
});
