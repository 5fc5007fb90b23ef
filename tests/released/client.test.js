// What `createClient` adds to the functions. common-options.test.js covers each method that makes requests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas, idsOf } from "./support/assertions.js";
import {
  ID,
  INDEX_PATH,
  INPUTS,
  KEYS_PATH,
  KID,
  NEEDS_KEY,
  ORIGIN,
  completed,
  descriptor,
  entry,
  inSignedEdition,
  index,
  input,
  keyDocument,
  needsOAuth,
} from "./support/documents.js";
import { load } from "./support/installed.js";
import { network, withStatus } from "./support/network.js";

const { createClient } = await load("skill-sharing");

test("a client has the functions that make no request, and they need no this", async () => {
  const { ...client } = createClient();
  const { validateDescriptor, validateIndex, parseDescriptor, serializeDescriptor, isCompatible } = client;
  const { inputSchema, checkSchemas, validateInputs, generateSigningKey, signDocument, verifyDocument } = client;
  assertHas([validateDescriptor(descriptor()), validateIndex({})], [{ valid: true }, { valid: false }]);
  assert.deepEqual(parseDescriptor(serializeDescriptor(descriptor())), descriptor());
  assert.equal(isCompatible("1.0.0"), true);
  assertHas(inputSchema(descriptor()), { required: ["text"] });
  assertHas(await checkSchemas(descriptor()), { valid: true });
  assertHas(await validateInputs(descriptor(), {}), { valid: false });
  const key = await generateSigningKey(KID);
  const signed = await signDocument(inSignedEdition(descriptor()), key);
  assertHas(await verifyDocument(signed, { keys: keyDocument(key) }), { status: "verified" });
});

test("the options of a discovery can be defaults", async () => {
  const task = entry({ id: "example.a.task", capability_type: "task" });
  const { fetch } = network({
    [INDEX_PATH]: index([entry(), task]),
    "/broken": index([entry({ descriptor_url: undefined })]),
    "/shout.json": descriptor(),
  });
  const client = createClient({ fetch, type: "api", descriptors: true, strict: true });
  assertHas(await client.discover("a.example"), { skills: [{ id: ID, descriptor: descriptor() }] });
  assert.deepEqual(idsOf((await client.discover("a.example", { type: "task", descriptors: false })).skills), [task.id]);
  await assertFails(client.discover(`${ORIGIN}/broken`), { code: "VALIDATION_ERROR" });
});

test("the options of a call can be defaults, which a call replaces one by one", async () => {
  const { fetch, requests } = network({ "/call": withStatus(429) });
  const caller = { id: "ifay_alice", type: "ifay" };
  const defaults = { caller, context: { trace_id: "t1" }, mandateRef: "mandate_abc", retry: { max_attempts: 1 } };
  const client = createClient({ ...defaults, fetch, schemas: false, trust: "signed", confirmUnverified: () => true });
  const skill = descriptor({ inputs: [input("text", "string", { schema: { minLength: 9 } })] });
  await assertFails(client.invoke(skill, INPUTS), { reason: "untrusted" });
  const own = { context: { priority: "low" }, caller: undefined };
  await assertFails(client.invoke(inSignedEdition(skill), INPUTS, own), { status: 429 });
  assertHas(
    requests.map(({ body }) => JSON.parse(body)),
    [{ caller, context: { priority: "low", trace_id: undefined }, mandate_ref: "mandate_abc" }],
  );
});

test("a client's credentials need origins, and a call's own replace them", async () => {
  assert.throws(() => createClient({ credentials: { apiKey: "client-key" } }), TypeError);
  assert.throws(() => createClient({ idempotencyKey: "shared" }), TypeError);
  const { fetch, requests } = network({ "/call": completed() });
  const credentials = [{ apiKey: "client-key", headers: { "X-Org": "tenant-1" }, origins: [ORIGIN] }];
  const client = createClient({ fetch, credentials });
  await client.invoke(descriptor(NEEDS_KEY), INPUTS);
  await client.invoke(descriptor(NEEDS_KEY), INPUTS, { credentials: { apiKey: "call-key" } });
  assertHas(requests, [
    { headers: { "x-api-key": "client-key", "x-org": "tenant-1" } },
    { headers: { "x-api-key": "call-key", "x-org": undefined } },
  ]);
});

test("a client's calls share a token, but not with another tenant", async () => {
  let issued = 0;
  const { fetch, sentTo } = network({
    "/token": () => ({ access_token: `access-${++issued}`, token_type: "Bearer", expires_in: 3600 }),
    "/call": completed(),
  });
  const client = createClient({ fetch });
  const callAs = (clientId) =>
    client.invoke(descriptor(needsOAuth(ORIGIN)), INPUTS, {
      credentials: { oauth2: { clientId, clientSecret: "client-secret" } },
    });
  for (const tenant of ["app-1", "app-1", "app-2"]) await callAs(tenant);
  const bearers = sentTo("/call").map(({ headers }) => headers.authorization);
  assert.deepEqual(bearers, ["Bearer access-1", "Bearer access-1", "Bearer access-2"]);
});

test("a client keeps descriptors and keys as Cache-Control allows", async () => {
  const { generateSigningKey, signDocument } = createClient();
  const key = await generateSigningKey(KID);
  const routes = {
    [KEYS_PATH]: keyDocument(key),
    "/kept.json": withStatus(200, await signDocument(inSignedEdition(descriptor()), key), {
      "cache-control": "max-age=600",
    }),
    "/fresh.json": withStatus(200, descriptor(), { "cache-control": "no-store" }),
    "/call": completed(),
  };
  const client = createClient({ fetch: network(routes).fetch });
  for (const name of ["kept", "fresh"]) await client.invoke(`${ORIGIN}/${name}.json`, INPUTS);
  for (const path of [KEYS_PATH, "/kept.json", "/fresh.json"]) delete routes[path];
  assertHas(await client.invoke(`${ORIGIN}/kept.json`, INPUTS), { output: "HI" });
  await assertFails(client.invoke(`${ORIGIN}/fresh.json`, INPUTS), { status: 404 });
});
