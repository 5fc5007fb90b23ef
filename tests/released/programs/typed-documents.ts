// The types of the protocol's documents. This file is compiled, and never run.
import type {
  Access,
  Auth,
  Caller,
  CapabilityType,
  CustomAuth,
  Endpoint,
  ErrorEnvelope,
  ExecutionError,
  ExecutionStatus,
  IndexProvider,
  InvocationContext,
  InvocationRequest,
  InvocationResponse,
  KeyDocument,
  OAuth2,
  Output,
  Parameter,
  Proof,
  Protocol,
  ProtocolError,
  Provider,
  PublicKey,
  RetryHint,
  RetryPolicy,
  SkillDescriptor,
  SkillIndex,
  SkillIndexEntry,
  Timestamps,
} from "skill-sharing";

const url = "https://a.example";
const time = "2026-01-01T00:00:00Z";

export const accesses: Access[] = ["public", "restricted", "private"];
export const capabilityTypes: CapabilityType[] = ["plugin", "api", "knowledge", "task"];
export const statuses: ExecutionStatus[] = ["accepted", "running", "completed", "failed", "timeout"];
export const methods: Endpoint["method"][] = ["GET", "POST", "PUT", "DELETE"];
export const inputTypes: Parameter["type"][] = ["string", "number", "integer", "boolean", "object", "array", "null"];
export const priorities: InvocationContext["priority"][] = ["low", "normal", "high"];
export const modes: SkillDescriptor["execution_mode"][] = ["automated", "human_in_the_loop"];

const protocol: Protocol = { version: "1.0", changelog_url: url };
const provider: Provider = { name: "A", url, contact: "help@a.example", fay_id: "org_a" };
export const indexProvider: IndexProvider = { name: "A", url };
const retry: RetryPolicy = { max_attempts: 3, backoff_ms: 200 };
const endpoint: Endpoint = {
  url,
  method: "POST",
  content_type: "application/json",
  status_url: url,
  result_url: url,
  timeout_ms: 1000,
  retry,
};
const parameter: Parameter = {
  name: "text",
  type: "string",
  description: "The text",
  required: false,
  default: "hi",
  schema: { minLength: 1 },
};
const output: Output = { content_type: "application/json", schema: { type: "string" }, description: "The result" };
const oauth2: OAuth2 = { authorization_url: url, token_url: url, scopes: { read: "Reads" } };
const custom: CustomAuth = { instructions: "Ask us", parameters: [parameter] };
export const auths: Auth[] = [
  { type: "none" },
  { type: "api_key", header: "X-Key", description: "A key" },
  { type: "oauth2", oauth2 },
  { type: "custom", custom },
  { type: "custom" },
];
const proof: Proof = { alg: "EdDSA", kid: "org_a#key-1", issued_at: time, expires_at: time, jws: "a..b" };

const summary = { id: "example.a.shout-v1", name: "Shout", version: "1.0.0", description: "Upper-cases a text" };
export const descriptor: SkillDescriptor = {
  ...summary,
  protocol,
  capability_type: "api",
  execution_mode: "automated",
  provider,
  endpoint,
  inputs: [parameter],
  output,
  auth: { type: "none" },
  access: "public",
  tags: ["text"],
  documentation_url: url,
  created_at: time,
  updated_at: time,
  proof,
};
const entry: SkillIndexEntry = { ...summary, capability_type: "api", descriptor_url: url, access: "public" };
export const index: SkillIndex = { protocol, provider, skills: [entry], proof };

const caller: Caller = { id: "a", type: "service", credentials: {}, organization_id: "org_a", mandate_ref: "m" };
const context: InvocationContext = { trace_id: "t1", priority: "low", timeout_ms: 1000 };
export const request: InvocationRequest = { caller, skill_id: "a", inputs: { text: "hi" }, context, mandate_ref: "m" };

const hint: RetryHint = { suggested_delay_ms: 100, max_attempts: 2 };
const error: ExecutionError = { code: "ANY_CODE", message: "No", details: [1], retry: hint };
const timestamps: Timestamps = { created_at: time, updated_at: time, completed_at: time };
export const response: InvocationResponse = {
  execution_id: "e1",
  skill_id: "a",
  status: "failed",
  output: null,
  error,
  timestamps,
};
const protocolError: ProtocolError = { code: "AUTH_REQUIRED", message: "No", details: {}, retry: hint };
export const envelope: ErrorEnvelope = { error: protocolError };

const key: PublicKey = { kid: "org_a#key-1", kty: "OKP", crv: "Ed25519", x: "x", revoked: false, expires_at: time };
export const keys: KeyDocument = { fay_id: "org_a", origin: url, keys: [key], also_known_as: [url], updated_at: time };
