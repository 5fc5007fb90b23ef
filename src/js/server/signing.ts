// A provider's `signing` option: its checks, what the core is told of it, and its public keys.
import { aKeyId, aPublicKey, publicBytes, canExportPublicKey, sign, signingRules, verify } from "../keys.js";
import { type Rule, aBoolean, anObjectOf, rule } from "../rules.js";
import type { Key } from "../types.js";
import { tagOf } from "../values.js";
import type { SigningOptions } from "../wasm/provider.js";
import type { ProviderSigning } from "./types.js";

const otherKeyRule = anObjectOf(
  {
    kid: aKeyId,
    publicKey: (value, name) => {
      aPublicKey(value, name);
      rule("extractable, so that it can be published", (key) => canExportPublicKey(key as Key))(value, name);
    },
    revoked: aBoolean,
    expiresAt: rule(
      "a Date with a year of four digits",
      (value) => tagOf(value) === "Date" && /^\d{4}-/.test((value as Date).toJSON()),
    ),
  },
  ["kid", "publicKey"],
);

const otherKeys: Rule = (value, name) => {
  rule("an array", Array.isArray)(value, name);
  for (const [index, key] of (value as unknown[]).entries()) otherKeyRule(key, `${name}[${index}]`);
};

export const signingRule: Rule = (value, name) => {
  anObjectOf({ ...signingRules, otherKeys }, ["kid", "privateKey"])(value, name);
  const { privateKey, publicKey } = value as ProviderSigning;
  if (!canExportPublicKey(publicKey ?? privateKey)) {
    throw new TypeError(`${name}.publicKey must be given, and be extractable, so that it can be published.`);
  }
};

/** The result holds no key, because keys never enter wasm. */
export function coreSigning({ kid, lifetimeMs, otherKeys: others }: ProviderSigning): SigningOptions {
  const listed = (others ?? []).map((key) => ({
    kid: key.kid,
    revoked: key.revoked ?? undefined,
    expires_at: key.expiresAt?.toJSON(),
  }));
  return { lifetimeMs, keys: [{ kid }, ...listed] };
}

export async function publicKeys({ privateKey, publicKey, otherKeys: others }: ProviderSigning): Promise<string[]> {
  const own = await publicBytes(publicKey ?? privateKey);
  const probe = new Uint8Array(1);
  if (!(await verify(own, await sign(privateKey, probe), probe))) {
    throw new TypeError("signing's public key does not belong to its private key, so no proof would hold.");
  }
  return [own, ...(await Promise.all((others ?? []).map((key) => publicBytes(key.publicKey))))];
}
