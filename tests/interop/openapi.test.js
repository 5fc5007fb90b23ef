// Real and example OpenAPI documents. Their hosts are real, so every call goes to a `fetch` that is passed in.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { checkSchemas } from "skill-sharing";
import { fromOpenApi } from "skill-sharing/openapi";
import { createProvider } from "skill-sharing/provider";
import { createProvider as createLightProvider } from "skill-sharing/provider-light";
import { sampleInputs } from "../harness/sample-inputs.js";
import { fileOf } from "./data.js";

const ORIGIN = "https://provider.example";
const BASE_URL = "https://api.example/base";
const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

function documentsIn(folder) {
  const names = readdirSync(fileOf(folder), { recursive: true }).filter((name) => /\.(json|yaml|gz)$/.test(name));
  const read = (name) => readFileSync(fileOf(`${folder}/${name}`));
  return names.map((name) => ({ name, read: () => (name.endsWith(".gz") ? gunzipSync(read(name)) : read(name)) }));
}

/** Counted without the package, so that an operation cannot go missing in silence. */
function countOperations({ paths = {} }) {
  const items = Object.values(paths).map((item) =>
    item.$ref ? paths[item.$ref.slice(8).replaceAll("~1", "/")] : item,
  );
  return items.flatMap((item) => METHODS.filter((method) => item?.[method])).length;
}

function needsEngine(provider, skill) {
  try {
    createLightProvider({ provider, skills: [skill] });
    return false;
  } catch (error) {
    assert.match(error.message, /needs the engine/);
    return true;
  }
}

/** Returns the reason for each operation that did not become a valid skill whose call reaches the API. */
async function tryDocument(bytes, counts) {
  const requests = [];
  const operations = [];
  const errors = [];
  const { provider, skills, skipped } = fromOpenApi(bytes, {
    baseUrl: BASE_URL,
    include: (operation) => operations.push(operation),
    fetch: (request) => (requests.push(request), Response.json({ ok: true })),
  });
  const handler = createProvider({ provider, skills, onError: (error) => errors.push(error) });
  const failures = skipped.map(({ method, path, reason }) => `${method} ${path} is skipped: ${reason}`);
  const kept = operations.filter(({ method, path }) => !skipped.some((it) => it.method === method && it.path === path));
  counts.operations += skills.length + skipped.length;
  assert.equal((await handler.fetch(new Request(`${ORIGIN}/.well-known/skill-sharing`))).status, 200);

  for (const [index, skill] of skills.entries()) {
    const url = `${ORIGIN}/skills/${skill.id}`;
    const descriptor = await (await handler.fetch(new Request(url))).text();
    assert.ok(Buffer.byteLength(descriptor) < 2 ** 20, skill.id);
    assert.deepEqual((await checkSchemas(descriptor)).errors, [], skill.id);

    if (needsEngine(provider, skill)) counts.withEngine++;

    const inputs = sampleInputs(skill);
    const body = JSON.stringify({ caller: { id: "ifay_a", type: "ifay" }, skill_id: skill.id, inputs });
    const { error } = await (await handler.fetch(new Request(`${url}/invoke`, { method: "POST", body }))).json();
    // Our samples cannot match every pattern. Such a call goes past the provider's check, straight to the skill.
    if (error?.details?.every?.(({ message }) => / must match "/.test(message))) {
      counts.unchecked++;
      await skill.run(inputs, {});
    } else if (error) {
      failures.push(`${skill.id} cannot be called: ${error.message}`);
      continue;
    }
    const [request, ...others] = requests.splice(0);
    const { method, path } = kept[index];
    const template = path
      .split(/[?#]/)[0]
      .replace(/[.*+^$()|[\]\\]/g, "\\$&")
      .replace(/\{.*?\}/g, "[^/]+");
    assert.match(decodeURI(request.url), new RegExp(`^${BASE_URL}${template}(\\?|$)`), skill.id);
    assert.deepEqual([request.method, others], [method, []], skill.id);
  }
  assert.deepEqual(errors, []);
  return { failures, count: skills.length + skipped.length };
}

for (const [folder, leastShare] of [
  ["openapi/real", 0.995],
  ["openapi/examples", 0.98],
]) {
  test(`every document in ${folder} loads, and its operations become valid skills that can be called`, async (t) => {
    const documents = documentsIn(folder);
    const counts = { operations: 0, unchecked: 0, failed: 0, withEngine: 0 };
    for (const { name, read } of documents) {
      const bytes = read();
      const { failures, count } = await tryDocument(bytes, counts).catch((cause) => {
        throw new Error(`${name} fails.`, { cause });
      });
      if (!name.endsWith(".yaml")) assert.equal(count, countOperations(JSON.parse(bytes)), name);
      for (const failure of failures) t.diagnostic(`${name}: ${failure}`);
      counts.failed += failures.length;
    }
    const { operations, unchecked, failed, withEngine } = counts;
    t.diagnostic(`${documents.length} documents; ${operations - failed} of ${operations} operations can be called`);
    t.diagnostic(`${unchecked} of them have a pattern that our sample does not match`);
    t.diagnostic(`${withEngine} of them need the engine to check their inputs`);
    assert.ok(1 - failed / operations >= leastShare);
  });
}

test("an example in YAML gives the same skills as its twin in JSON", () => {
  const twins = documentsIn("openapi/examples").filter(({ name }) => name.endsWith(".yaml"));
  const skillsOf = (name) => {
    const { skills } = fromOpenApi(readFileSync(fileOf(`openapi/examples/${name}`)), { baseUrl: BASE_URL });
    return JSON.parse(JSON.stringify(skills));
  };
  assert.notEqual(twins.length, 0);
  for (const { name } of twins) assert.deepEqual(skillsOf(name), skillsOf(name.replaceAll("yaml", "json")), name);
});
