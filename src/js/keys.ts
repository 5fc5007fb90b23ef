// Ed25519 keys, in the platform's WebCrypto. A private key never enters wasm.
import { type Rule, matching, rule } from "./rules.js";
import type { Jwk, Key, Signing } from "./types.js";

const ED25519 = { name: "Ed25519" };
/** A century. Any proof then ends in a year of four digits. */
const LONGEST_LIFETIME_MS = 100 * 365.25 * 24 * 60 * 60 * 1000;

const isJwk = (key: Key): key is Jwk => !("algorithm" in key);
const is32Bytes = (text: unknown) => typeof text === "string" && /^[\w-]{43}$/.test(text);

function aKey(type: "private" | "public"): Rule {
  return rule(`a ${type} Ed25519 key, as a CryptoKey or a JWK object`, (value) => {
    const key = Object(value) as Key;
    if (!isJwk(key)) return key.type === type && key.algorithm?.name === ED25519.name;
    return key.kty === "OKP" && key.crv === "Ed25519" && is32Bytes(key.x) && (type === "public" || is32Bytes(key.d));
  });
}

export const aKeyId = matching(
  'a fay_id, "#" and a name, such as "org_example#key-1"',
  /^((i|co)fay_[a-z2-7]+|org_[a-z0-9-]+)#[\w.-]+$/,
);
export const aPublicKey = aKey("public");

export const signingRules: Record<keyof Signing, Rule> = {
  kid: aKeyId,
  privateKey: aKey("private"),
  publicKey: aPublicKey,
  lifetimeMs: rule(
    "a number of milliseconds, from 1 up to a century's",
    (value) => typeof value === "number" && value >= 1 && value <= LONGEST_LIFETIME_MS,
  ),
};

/** Whether `publicBytes` works for this key. */
export const canExportPublicKey = (key: Key): boolean => isJwk(key) || key.extractable;

/** The public key in base64url, from either half of a pair. */
export async function publicBytes(key: Key): Promise<string> {
  return String((isJwk(key) ? key : await crypto.subtle.exportKey("jwk", key as CryptoKey)).x);
}

/** Runtimes disagree about a JWK's other members, such as `alg`, so only these are passed on. */
function importJwk(members: { x: string; d?: string }, usage: KeyUsage): Promise<CryptoKey> {
  return crypto.subtle.importKey("jwk", { kty: "OKP", crv: "Ed25519", ...members }, ED25519, false, [usage]);
}

/** @internal */
export async function sign(key: Key, message: BufferSource): Promise<Uint8Array<ArrayBuffer>> {
  const usable = isJwk(key) ? await importJwk({ x: String(key.x), d: String(key.d) }, "sign") : (key as CryptoKey);
  return new Uint8Array(await crypto.subtle.sign(ED25519, usable, message));
}

/**
 * `key` is in base64url. It rejects only where the platform has no Ed25519.
 * @internal
 */
export async function verify(key: string, signature: BufferSource, message: BufferSource): Promise<boolean> {
  try {
    return await crypto.subtle.verify(ED25519, await importJwk({ x: key }, "verify"), signature, message);
  } catch (error) {
    // Some runtimes throw these for bytes that are not a point on the curve.
    if (["DataError", "OperationError"].includes((error as Error).name)) return false;
    throw error;
  }
}

/** Makes a new key pair, as plain JSON that is fit for `signing`. Keep it as you would a password. */
export async function generateSigningKey(kid: string): Promise<{ kid: string; privateKey: Jwk; publicKey: Jwk }> {
  aKeyId(kid, "kid");
  const pair = (await crypto.subtle.generateKey(ED25519, true, ["sign", "verify"])) as CryptoKeyPair;
  const { x, d } = await crypto.subtle.exportKey("jwk", pair.privateKey);
  const publicKey = { kty: "OKP", crv: "Ed25519", x: String(x) };
  return { kid, privateKey: { ...publicKey, d: String(d) }, publicKey };
}
