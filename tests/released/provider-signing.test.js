// A provider's `signing` option, which selects edition 1.0.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHas, assertLists } from "./support/assertions.js";
import { ID, INDEX_PATH, KEYS_PATH, KID, ORIGIN } from "./support/documents.js";
import { load } from "./support/installed.js";
import { ABOUT, ask, call, skill } from "./support/serving.js";

const { verifyDocument } = await load("skill-sharing");
const { createProvider, generateSigningKey } = await load("skill-sharing/provider");

const HOUR_MS = 3_600_000;
const key = await generateSigningKey(KID);
const providing = (signing, members) => createProvider({ provider: ABOUT, skills: [skill(members)], signing });

async function trustOf(provider, path, now) {
  return verifyDocument((await ask(provider, path)).body, { fetch: (request) => provider.fetch(request), now });
}

test("the index and the descriptors are signed with the key that is published", async () => {
  const provider = providing(key, { execution_mode: "automated" });
  assertHas(await ask(provider, KEYS_PATH), {
    status: 200,
    headers: { etag: /"/ },
    body: { fay_id: "org_a", origin: ORIGIN, keys: [{ kid: KID, ...key.publicKey, d: undefined }] },
  });
  assertHas(await ask(provider, KEYS_PATH, { method: "HEAD" }), { status: 200, body: undefined });
  for (const path of [INDEX_PATH, `/skills/${ID}`]) {
    assertHas(await trustOf(provider, path), { status: "verified", kid: KID });
  }
  assertHas((await ask(provider, `https://b.example/skills/${ID}`)).body, {
    protocol: { version: "1.0" },
    provider: { fay_id: "org_a" },
    execution_mode: "automated",
    endpoint: { url: `${ORIGIN}/skills/${ID}/invoke` },
  });
});

test("a CryptoKey that cannot be exported needs publicKey", async () => {
  const { privateKey, publicKey } = await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]);
  assert.throws(() => providing({ kid: KID, privateKey }), TypeError);
  assertHas(await trustOf(providing({ kid: KID, privateKey, publicKey }), INDEX_PATH), { status: "verified" });
});

test("lifetimeMs says how long a proof holds", async () => {
  const later = new Date(Date.now() + 5 * HOUR_MS);
  assertHas(await trustOf(providing(key), INDEX_PATH, later), { reason: "PROOF_EXPIRED" });
  assertHas(await trustOf(providing({ ...key, lifetimeMs: 10 * HOUR_MS }), INDEX_PATH, later), { status: "verified" });
});

test("otherKeys are published beside the key", async () => {
  const { publicKey } = await generateSigningKey("org_a#other");
  const expiresAt = new Date("2030-01-01T00:00:00Z");
  const otherKeys = [
    { kid: "org_a#leaked", publicKey, revoked: true },
    { kid: "org_a#old", publicKey, expiresAt },
  ];
  const { keys } = (await ask(providing({ ...key, otherKeys }), KEYS_PATH)).body;
  assertLists(keys, { kid: KID });
  assertLists(keys, { kid: "org_a#leaked", x: publicKey.x, revoked: true });
  assertLists(keys, { kid: "org_a#old", x: publicKey.x, expires_at: /^2030-01-01T00:00:00/ });
});

test("a request is held to edition 1.0, and run gets its mandate", async () => {
  const provider = providing(key, { run: (_inputs, { mandateRef }) => mandateRef });
  assertHas(await call(provider, { members: { mandate_ref: "mandate_abc" } }), { body: { output: "mandate_abc" } });
  assertHas(await call(provider, { members: { caller: { id: "anyone", type: "ifay" } } }), { status: 400 });
  const supporting = (versions) => ask(provider, INDEX_PATH, { headers: { "ssp-supported-versions": versions } });
  assertHas(await supporting("ssp/1.0"), { status: 200, headers: { "ssp-version": "ssp/1.0" } });
  assertHas(await supporting("ssp/2.0"), { status: 422, body: { error: { code: "VERSION_INCOMPATIBLE" } } });
});
