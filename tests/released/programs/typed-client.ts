// The types of the main entry and of the tools. This file is compiled, and never run.
//
// It writes only what a user passes in, and only reads what the package gives back. It never assumes that it knows
// every member of a union or an object, so the package may add to both.
import * as library from "skill-sharing";
import {
  type AuthorizationOptions,
  type CallOptions,
  type Client,
  type ClientOptions,
  type CommonOptions,
  type Credentials,
  type Diagnostic,
  type DiscoverOptions,
  type Discovery,
  type ErrorCode,
  type ErrorReason,
  type Execution,
  type GateOptions,
  type InputSchema,
  type InvocationResponse,
  type Jwk,
  type Key,
  type KeyDocument,
  type OAuth2Credentials,
  type PendingAuthorization,
  type Proof,
  type Provider,
  type Result,
  type RetryHint,
  type Signing,
  type SkillDescriptor,
  type SkillEntry,
  SkillError,
  type SkillEvent,
  type SkillIndexEntry,
  type SourceLocation,
  type Tokens,
  type Trust,
  type TrustReason,
  type ValidateOptions,
  type Validation,
  type VerifyOptions,
  createClient,
} from "skill-sharing";
import "skill-sharing/engine";
import { type Tool, type ToolOptions, SkillError as ToolError, toTools } from "skill-sharing/tools";

/** Compiles only if the value is of the type `T`. */
declare function is<T>(...values: T[]): void;
type Maybe<T> = T | undefined;

declare const descriptor: SkillDescriptor;
declare const keys: KeyDocument;
declare const cryptoKey: CryptoKey;
declare const signal: AbortSignal;
const url = new URL("https://a.example");

is<ErrorCode>("VALIDATION_ERROR", "AUTH_REQUIRED", "PERMISSION_DENIED", "SKILL_NOT_FOUND", "INVOCATION_TIMEOUT");
is<ErrorCode>("ENDPOINT_UNREACHABLE", "VERSION_INCOMPATIBLE", "EXECUTION_FAILED");
is<ErrorReason>("invalid-document", "invalid-inputs", "not-json", "html-page", "too-large", "too-deep", "unsupported");
is<ErrorReason>("invalid-response", "http", "missing-credentials", "token-refused", "blocked-url", "untrusted");
is<ErrorReason>("deadline", "provider", "network", "outcome-unknown", "redirected", "document");
is<TrustReason>("MISSING_PROOF", "MISSING_PROVIDER_FAY_ID", "INVALID_PROVIDER_FAY_ID", "KID_PROVIDER_MISMATCH");
is<TrustReason>("INVALID_TIMESTAMPS", "ORIGIN_MISMATCH", "MISSING_FAYID_DOCUMENT", "FAYID_SUBJECT_MISMATCH");
is<TrustReason>("KEY_NOT_FOUND", "KEY_REVOKED", "KEY_EXPIRED", "MALFORMED_JWS", "INVALID_JWS_HEADER");
is<TrustReason>("INVALID_JWS_SIGNATURE", "PROOF_NOT_YET_VALID", "PROOF_EXPIRED");
is<Trust["status"]>("verified", "unverified", "unsigned");
is<Discovery["source"]>("index", "descriptor", "registry");
is<OAuth2Credentials["authMethod"]>("client_secret_basic", "client_secret_post", "none");
is<ValidateOptions>({ edition: "1.0.0" }, { edition: "1.0" }, { edition: undefined }, {});

function onEvent(event: SkillEvent): void {
  if (event.type === "request") is<[string, string, Record<string, string>]>([event.method, event.url, event.headers]);
  if (event.type === "response") is<[string, string, number]>([event.method, event.url, event.status]);
  if (event.type === "retry") is<[number, number, string]>([event.attempt, event.delayMs, event.message]);
  if (event.type === "retry") is<[ErrorCode, ErrorReason]>([event.code, event.reason]);
  if (event.type === "status") is<[string, Execution]>([event.status, event.execution]);
}

const tokens: Tokens = { accessToken: "a", refreshToken: "r", expiresAt: 1 };
const oauth2: OAuth2Credentials = {
  clientId: "app-1",
  clientSecret: "secret",
  authMethod: "client_secret_post",
  scopes: ["read"] as const,
  tokenUrl: url,
  authorizationUrl: url.href,
  tokens,
  onTokens: async (renewed) => is<Tokens>(renewed),
};
const credentials: Credentials = {
  apiKey: "key",
  apiKeyHeader: "X-Key",
  token: async () => "token",
  oauth2,
  headers: { "X-Org": "tenant-1" },
  sign: async (request) => new Request(request),
  origins: [url.origin] as const,
};
is<Credentials>(
  {},
  { token: "token" },
  { token: () => "token" },
  { apiKey: undefined },
  { sign: (request) => request },
);

const common = {
  credentials,
  fetch: (request, init) => fetch(request, init),
  signal,
  timeoutMs: 1000,
  maxBytes: 1000,
  onEvent,
  allowHttp: true,
  allowLocal: false,
  allowUrl: async ({ hostname }) => hostname === "a.example",
  trust: "signed",
} satisfies CommonOptions;
is<CommonOptions>({}, { fetch, trust: "any", credentials: [credentials] as const, timeoutMs: undefined });

const gate = {
  ...common,
  confirmUnverified: async (trust, skill) => trust.reason === "PROOF_EXPIRED" && skill.id === descriptor.id,
} satisfies GateOptions;
const discovering = {
  ...common,
  type: "api",
  descriptors: (entry) => entry.access === "public",
  strict: true,
} satisfies DiscoverOptions;
const calling = {
  ...gate,
  caller: { id: "cofay_a", type: "cofay", organization_id: "org_a", mandate_ref: "mandate_a" },
  context: { trace_id: "t1", priority: "high", timeout_ms: 1000 },
  mandateRef: "mandate_a",
  retry: { max_attempts: 2, backoff_ms: 100 },
  pollIntervalMs: 100,
  schemas: false,
} satisfies CallOptions;
const keyed: CallOptions = { ...calling, idempotencyKey: "order-1", retry: { max_attempts: 1 } };
const verifying: VerifyOptions = { ...common, keys, origin: url, now: new Date() };
const authorizing: AuthorizationOptions = {
  ...gate,
  clientId: "app-1",
  clientSecret: "secret",
  authMethod: "none",
  scopes: ["read"],
  tokenUrl: url.href,
  authorizationUrl: url,
  redirectUri: url,
};
const defaults: ClientOptions = { ...discovering, ...calling, credentials: [{ apiKey: "key", origins: [url.origin] }] };

function readDiagnostic({ code, path, message, expected, actual, hint, location }: Diagnostic): void {
  is<[string, string, string, unknown, unknown, Maybe<string>]>([code, path, message, expected, actual, hint]);
  is<Maybe<SourceLocation>>(location);
  if (location) is<number>(location.line, location.column, location.offset, location.length);
}

function readValidation({ valid, edition, errors, warnings, truncated }: Validation): void {
  is<[boolean, Maybe<string>, Maybe<boolean>]>([valid, edition, truncated]);
  [...errors, ...warnings].forEach(readDiagnostic);
}

function readTrust({ status, reason, message, kid }: Trust): void {
  is<[string, Maybe<TrustReason>, Maybe<string>, Maybe<string>]>([status, reason, message, kid]);
}

export function readError(error: unknown): void {
  if (!(error instanceof SkillError)) return;
  is<Error>(error);
  is<[ErrorCode, ErrorReason, Maybe<number>, Maybe<string>]>([error.code, error.reason, error.status, error.url]);
  is<[unknown, Maybe<RetryHint>, Maybe<Execution>]>([error.details, error.retry, error.execution]);
  is<{ error: { code: ErrorCode; message: string } }>(error.toJSON());
}
is<SkillError>(
  new SkillError("AUTH_REQUIRED", "No"),
  new ToolError("EXECUTION_FAILED", "No", { details: 1, retry: { suggested_delay_ms: 1, max_attempts: 1 }, cause: 1 }),
);

type Functions = Pick<
  Client,
  | "beginAuthorization"
  | "checkSchemas"
  | "discover"
  | "finishAuthorization"
  | "generateSigningKey"
  | "getDescriptor"
  | "getStatus"
  | "inputSchema"
  | "invoke"
  | "isCompatible"
  | "parseDescriptor"
  | "serializeDescriptor"
  | "signDocument"
  | "submit"
  | "validateDescriptor"
  | "validateIndex"
  | "validateInputs"
  | "verifyDocument"
  | "waitFor"
>;

// The entry has the same functions as a client, so `useFunctions` covers both.
is<Client>(createClient(), createClient(defaults));
is<Functions>(library);

export async function useFunctions(api: Functions): Promise<void> {
  readValidation(api.validateDescriptor("{}"));
  readValidation(api.validateDescriptor(new Uint8Array(), { edition: "1.0" }));
  readValidation(api.validateIndex({}, { edition: "1.0.0" }));
  readValidation(await api.checkSchemas(descriptor));
  readValidation(await api.validateInputs(descriptor, { text: "hi" }));
  readValidation(await api.validateInputs("{}"));
  is<SkillDescriptor>(api.parseDescriptor("{}"));
  is<string>(api.serializeDescriptor(descriptor));
  is<boolean>(api.isCompatible("1.0.0"));
  const schema: InputSchema = api.inputSchema(descriptor);
  is<{ type: "object"; properties: Record<string, object>; required: string[]; additionalProperties: false }>(schema);
  is<Record<string, unknown>>(schema);

  const discovery: Discovery = await api.discover("a.example", discovering);
  is<Discovery>(await api.discover(url), await api.discover({ registry: url }, { descriptors: true }));
  is<[string, Maybe<Provider>, Maybe<Trust>]>([discovery.url, discovery.provider, discovery.trust]);
  is<Diagnostic[]>(discovery.warnings);
  for (const { id, errors } of discovery.rejected) is<[Maybe<string>, Diagnostic[]]>([id, errors]);
  for (const entry of discovery.skills) {
    is<[SkillIndexEntry, Maybe<SkillDescriptor>, Maybe<Trust>]>([entry, entry.descriptor, entry.trust]);
    is<SkillDescriptor>(await api.getDescriptor(entry, common), await api.getDescriptor(url));
  }

  const skills: (SkillDescriptor | SkillEntry | string | URL)[] = [descriptor, url, url.href, ...discovery.skills];
  for (const skill of skills) {
    const result: Result = await api.invoke(skill, { text: "hi" }, keyed);
    is<[InvocationResponse, "completed", unknown, Diagnostic[]]>([
      result,
      result.status,
      result.output,
      result.warnings,
    ]);
    is<Result>(await api.invoke(skill));
    const execution: Execution = await api.submit(skill, { text: "hi" }, calling);
    is<[number, string, string, string]>([
      execution.format,
      execution.execution_id,
      execution.skill_id,
      execution.status,
    ]);
    is<InvocationResponse>(await api.getStatus(execution), await api.getStatus(execution, calling));
    is<Result>(await api.waitFor(execution), await api.waitFor(execution, calling));

    const begun = await api.beginAuthorization(skill, { ...authorizing, redirectUri: url.href });
    const pending: PendingAuthorization = begun.pending;
    is<[string, number, string]>([begun.url, pending.format, pending.state]);
    is<Tokens>(
      await api.finishAuthorization(pending, url),
      await api.finishAuthorization(pending, url.href, authorizing),
    );
  }

  const key = await api.generateSigningKey("org_a#key-1");
  is<[string, Jwk, Jwk]>([key.kid, key.privateKey, key.publicKey]);
  is<Key>(cryptoKey, { kty: "OKP", crv: "Ed25519", x: "x", d: "d" });
  const signing: Signing = { kid: key.kid, privateKey: cryptoKey, publicKey: key.publicKey, lifetimeMs: 1000 };
  is<SkillDescriptor & { proof: Proof }>(await api.signDocument(descriptor, signing));
  is<Proof>((await api.signDocument("{}", key)).proof);
  readTrust(await api.verifyDocument(descriptor));
  readTrust(await api.verifyDocument("{}", verifying));
}

export async function useTools(discovery: Discovery): Promise<void> {
  const options: ToolOptions = { ...defaults, onSkip: (error, entry) => is<[SkillError, SkillEntry]>([error, entry]) };
  const tools: Tool[] = [...(await toTools(discovery)), ...(await toTools([discovery] as const, options))];
  for (const { name, title, description, inputSchema, execute } of tools) {
    is<[string, string, string, InputSchema]>([name, title, description, inputSchema]);
    is<Promise<unknown>>(execute(), execute({ text: "hi" }, { signal }));
  }
}

// These lines would compile if the declarations had decayed to `any`.
// @ts-expect-error A timeout is a number.
is<CommonOptions>({ timeoutMs: "soon" });
// @ts-expect-error A verdict is not a string.
is<string>(library.validateDescriptor("{}"));
// @ts-expect-error Tools are not a string.
is<Promise<string>>(toTools([]));
