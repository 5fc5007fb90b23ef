// Signing documents, verifying them, and the check that calls make before they send anything.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, assertHas } from "./support/assertions.js";
import {
  ID,
  INDEX_PATH,
  INPUTS,
  KEYS_PATH,
  KID,
  ORIGIN,
  completed,
  descriptor,
  inSignedEdition,
  index,
  keyDocument,
  needsOAuth,
  readSample,
} from "./support/documents.js";
import { load } from "./support/installed.js";
import { network } from "./support/network.js";

const { beginAuthorization, discover, generateSigningKey, invoke, signDocument, submit, verifyDocument } =
  await load("skill-sharing");

const HOUR_MS = 3_600_000;
const VERIFIED = { status: "verified", kid: KID };
const UNTRUSTED = { code: "PERMISSION_DENIED", reason: "untrusted" };

const key = await generateSigningKey(KID);
const keys = keyDocument(key);
const unproven = inSignedEdition(descriptor());
const signed = await signDocument(unproven, key);

test("generateSigningKey gives a new Ed25519 pair as JSON", async () => {
  const publicKey = { kty: "OKP", crv: "Ed25519", x: /^[\w-]{43}$/, d: undefined };
  assertHas(key, { kid: KID, publicKey, privateKey: { ...publicKey, d: /^[\w-]{43}$/ } });
  assert.notEqual((await generateSigningKey(KID)).publicKey.x, key.publicKey.x);
  await assert.rejects(generateSigningKey("not a kid"), TypeError);
});

test("signDocument adds a proof to a copy, with a JWK or a CryptoKey", async () => {
  assertHas(signed, { ...unproven, proof: { alg: "EdDSA", kid: KID, jws: /^[\w-]+\.\.[\w-]+$/ } });
  assert.equal(unproven.proof, undefined);
  const privateKey = await crypto.subtle.importKey("jwk", key.privateKey, "Ed25519", false, ["sign"]);
  const signedIndex = await signDocument(inSignedEdition(index()), { kid: KID, privateKey });
  for (const document of [signed, signedIndex, JSON.stringify(signed), Buffer.from(JSON.stringify(signed))]) {
    assertHas(await verifyDocument(document, { keys }), VERIFIED);
  }
});

test("a proof holds for lifetimeMs, or for an hour, as now shows", async () => {
  const lasting = await signDocument(unproven, { ...key, lifetimeMs: 10 * HOUR_MS });
  const verifyIn = (hours, document) => verifyDocument(document, { keys, now: new Date(Date.now() + hours * HOUR_MS) });
  assertHas(await verifyIn(0.5, signed), VERIFIED);
  assertHas(await verifyIn(2, signed), { reason: "PROOF_EXPIRED" });
  assertHas(await verifyIn(9, lasting), VERIFIED);
  assertHas(await verifyIn(11, lasting), { reason: "PROOF_EXPIRED" });
  assertHas(await verifyIn(-1, signed), { reason: "PROOF_NOT_YET_VALID" });
});

test("a document that the release signed still verifies", async () => {
  const sample = readSample("signed-descriptor.json");
  const now = new Date(sample.descriptor.proof.issued_at);
  assertHas(await verifyDocument(sample.descriptor, { keys: sample.keys, now }), VERIFIED);
});

test("each fault keeps its reason", async () => {
  const withProof = (more) => ({ ...signed, proof: { ...signed.proof, ...more } });
  const withFayId = (fayId) => ({ ...signed, provider: { ...signed.provider, fay_id: fayId } });
  for (const [reason, document, options] of [
    ["MISSING_PROOF", unproven],
    ["MISSING_PROVIDER_FAY_ID", withFayId(undefined)],
    ["INVALID_PROVIDER_FAY_ID", withFayId("A")],
    ["KID_PROVIDER_MISMATCH", withFayId("org_b")],
    ["INVALID_TIMESTAMPS", withProof({ expires_at: "2000-01-01T00:00:00Z" })],
    ["ORIGIN_MISMATCH", signed, { origin: "https://b.example" }],
    ["MISSING_FAYID_DOCUMENT", signed, { keys: undefined, fetch: network({}).fetch }],
    ["FAYID_SUBJECT_MISMATCH", signed, { keys: { ...keys, fay_id: "org_b" } }],
    ["KEY_NOT_FOUND", signed, { keys: keyDocument(key, { kid: "org_a#key-2" }) }],
    ["KEY_REVOKED", signed, { keys: keyDocument(key, { revoked: true }) }],
    ["KEY_EXPIRED", signed, { keys: keyDocument(key, { expires_at: "2000-01-01T00:00:00Z" }) }],
    ["MALFORMED_JWS", withProof({ jws: "nonsense" })],
    ["INVALID_JWS_HEADER", withProof({ expires_at: "9999-01-01T00:00:00Z" })],
    ["INVALID_JWS_SIGNATURE", { ...signed, name: "Changed" }],
  ]) {
    assertHas(await verifyDocument(document, { keys, ...options }), { status: "unverified", reason, message: /./ });
  }
  assertHas(await verifyDocument(signed, { keys, origin: new URL(ORIGIN) }), VERIFIED);
  assertHas(await verifyDocument(descriptor()), { status: "unsigned" });
});

test("discovery reports the trust of the index and of each descriptor", async () => {
  const { fetch } = network({
    [KEYS_PATH]: keys,
    [INDEX_PATH]: await signDocument(inSignedEdition(index()), key),
    "/shout.json": { ...signed, description: "Changed" },
  });
  assertHas(await discover("a.example", { fetch, descriptors: true }), {
    trust: VERIFIED,
    skills: [{ id: ID, trust: { status: "unverified", reason: "INVALID_JWS_SIGNATURE" } }],
  });
});

test("a call in edition 1.0 sends mandateRef and all of the caller's members", async () => {
  const { fetch, sentTo } = network({ [KEYS_PATH]: keys, "/call": completed() });
  const caller = { id: "cofay_abc", type: "cofay", organization_id: "org_b", mandate_ref: "mandate_abc" };
  await invoke(signed, INPUTS, { fetch, caller, mandateRef: "mandate_def" });
  assertHas(JSON.parse(sentTo("/call")[0].body), { caller, mandate_ref: "mandate_def" });
});

const APP = { clientId: "app-1", redirectUri: "https://app.example/back" };

for (const [name, members, start] of [
  ["invoke", {}, (skill, options) => invoke(skill, INPUTS, options)],
  ["submit", {}, (skill, options) => submit(skill, INPUTS, options)],
  ["beginAuthorization", needsOAuth(), (skill, options) => beginAuthorization(skill, { ...APP, ...options })],
]) {
  const { fetch } = network({ [KEYS_PATH]: keys, "/call": completed() });
  const unsigned = descriptor(members);

  test(`${name} refuses edition 1.0.0 only with trust: "signed"`, async () => {
    await start(unsigned, { fetch, trust: "any" });
    await assertFails(start(unsigned, { fetch, trust: "signed" }), UNTRUSTED);
    await start(await signDocument(inSignedEdition(unsigned), key), { fetch, trust: "signed" });
  });

  test(`${name} lets confirmUnverified allow a missing proof, but never a forged one`, async () => {
    const skill = inSignedEdition(unsigned);
    const refusal = { ...UNTRUSTED, details: { status: "unverified", reason: "MISSING_PROOF" } };
    await assertFails(start(skill, { fetch }), refusal);
    await assertFails(start(skill, { fetch, confirmUnverified: () => "yes" }), refusal);

    const asked = [];
    async function confirmUnverified(trust, shown) {
      asked.push([trust.reason, shown.id]);
      return true;
    }
    await start(skill, { fetch, confirmUnverified });
    const forged = { ...(await signDocument(skill, key)), name: "Changed" };
    await assertFails(start(forged, { fetch, confirmUnverified }), UNTRUSTED);
    assert.deepEqual(asked, [["MISSING_PROOF", ID]]);
  });
}
