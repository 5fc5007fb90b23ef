// The protocol's documents, written by hand so that the client is tested against the wire and not our provider.
import { readFileSync } from "node:fs";

export const ORIGIN = "https://a.example";
export const ID = "example.a.shout-v1";
export const INDEX_PATH = "/.well-known/skill-sharing";
export const KEYS_PATH = "/.well-known/fayid";
export const KID = "org_a#key-1";
export const INPUTS = { text: "hi" };
export const TIMESTAMPS = { created_at: "2026-01-01T00:00:00Z", updated_at: "2026-01-01T00:00:05Z" };

export const input = (name, type, more) => ({ name, type, description: `The ${name}`, required: false, ...more });

export const endpoint = (more, origin = ORIGIN) => ({
  url: `${origin}/call`,
  method: "POST",
  status_url: `${origin}/status/{execution_id}`,
  result_url: `${origin}/result/{execution_id}`,
  ...more,
});

export const descriptor = (more, origin = ORIGIN) => ({
  protocol: { version: "1.0.0" },
  id: ID,
  name: "Shout",
  version: "1.2.0",
  capability_type: "api",
  description: "Upper-cases a text",
  provider: { name: "A", url: origin },
  endpoint: endpoint({}, origin),
  inputs: [input("text", "string", { required: true })],
  output: { content_type: "application/json" },
  auth: { type: "none" },
  access: "public",
  ...more,
});

export const entry = (more, origin = ORIGIN) => ({
  id: ID,
  name: "Shout",
  version: "1.2.0",
  capability_type: "api",
  description: "Upper-cases a text",
  descriptor_url: `${origin}/shout.json`,
  access: "public",
  ...more,
});

export const index = (skills = [entry()], origin = ORIGIN) => ({
  protocol: { version: "1.0.0" },
  provider: { name: "A", url: origin },
  skills,
});

/** Returns the same descriptor or index in edition 1.0, still without a proof. */
export const inSignedEdition = (document) => ({
  ...document,
  protocol: { version: "1.0" },
  provider: { ...document.provider, fay_id: "org_a" },
});

export const keyDocument = (key, more, origin = ORIGIN) => ({
  fay_id: "org_a",
  origin,
  keys: [{ kid: key.kid, ...key.publicKey, ...more }],
  updated_at: TIMESTAMPS.created_at,
});

export const response = (status, more) => ({
  execution_id: "e1",
  skill_id: ID,
  status,
  timestamps: TIMESTAMPS,
  ...more,
});
export const completed = (output = "HI") => response("completed", { output });

export const NEEDS_KEY = { access: "restricted", auth: { type: "api_key" } };

export const needsOAuth = (origin = "https://id.example") => ({
  access: "restricted",
  auth: {
    type: "oauth2",
    oauth2: {
      authorization_url: `${origin}/authorize`,
      token_url: `${origin}/token`,
      scopes: { read: "Reads", write: "Writes" },
    },
  },
});

export const readSample = (name) => JSON.parse(readFileSync(new URL(`../samples/${name}`, import.meta.url), "utf8"));
