// The types of the functions' arguments and results. Those of documents are generated from the schema.
import type {
  Caller,
  CapabilityType,
  ExecutionStatus,
  InvocationContext,
  InvocationResponse,
  KeyDocument,
  Provider,
  RetryPolicy,
  SkillDescriptor,
  SkillIndexEntry,
} from "./documents.js";
import type { ErrorCode, ErrorReason } from "./error.js";

// Each merges with the runtime's own, and lets a program compile that has no types for its runtime.
declare global {
  interface AbortSignal {}
  interface Blob {}
  interface Request {}
  interface RequestInit {}
  interface Response {}
  interface URL {}
}

/** A place in a document's text. Every figure counts UTF-16 units. */
export interface SourceLocation {
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
  /** From 0. */
  offset: number;
  length: number;
}

/** One problem in a document or in a call's inputs. */
export interface Diagnostic {
  /** The kind of problem, in kebab-case. */
  code: string;
  /** A JSON Pointer to the member itself, even a missing or unknown one. `""` is the root. */
  path: string;
  message: string;
  expected?: unknown;
  actual?: unknown;
  /** How to fix it. */
  hint?: string;
  /** Given for text and bytes, and not for a parsed value. */
  location?: SourceLocation;
  /** Given with `location`, if there is one edit that certainly mends the problem. */
  fix?: Fix;
}

/** Replaces `length` units of a document's text at `offset`. Both count UTF-16 units. */
export interface Fix {
  offset: number;
  length: number;
  text: string;
}

export interface Validation {
  valid: boolean;
  /** The edition whose rules were applied. Absent if the document could not be read. */
  edition?: string;
  errors: Diagnostic[];
  warnings: Diagnostic[];
  /** Set if there were more than the 100 problems listed. */
  truncated?: true;
}

export interface ValidateOptions {
  /** Holds the document to this edition, whatever it says of itself. */
  edition?: "1.0.0" | "1.0" | undefined;
}

/** JSON Schema 2020-12 for a skill's inputs. */
export type InputSchema = {
  type: "object";
  properties: Record<string, Record<string, unknown>>;
  required: string[];
  additionalProperties: false;
};

export interface Tokens {
  accessToken?: string | undefined;
  refreshToken?: string | undefined;
  /** When the access token expires, in milliseconds since 1970. */
  expiresAt?: number | undefined;
  /** Marks a user's tokens, so that client credentials never replace them. Store it with the rest. */
  grant?: "authorization_code" | undefined;
}

export interface OAuth2Credentials {
  clientId: string;
  /** Undefined or empty counts as none. With no refresh token, it gets tokens by client credentials. */
  clientSecret?: string | undefined;
  /** How the secret is sent. `client_secret_basic` by default. */
  authMethod?: "client_secret_basic" | "client_secret_post" | "none" | undefined;
  /** By default, all that the descriptor lists. */
  scopes?: readonly string[] | undefined;
  /** Replaces the descriptor's `token_url`. */
  tokenUrl?: string | URL | undefined;
  /** Replaces the descriptor's `authorization_url`. */
  authorizationUrl?: string | URL | undefined;
  /** The authorization server's identifier. If it is given, a callback must have it as its `iss`. */
  issuer?: string | undefined;
  /** Are added to the authorization URL and to every token request, such as `audience` or `resource`. */
  parameters?: Record<string, string | readonly string[] | undefined> | undefined;
  /** From `finishAuthorization` or `onTokens`. */
  tokens?: Tokens | undefined;
  /** Is awaited before new tokens are used. Store them here, as the old refresh token may be spent. */
  onTokens?: ((tokens: Tokens) => unknown) | undefined;
}

export interface Credentials {
  /** For `api_key` skills. Undefined or empty counts as no key. */
  apiKey?: string | undefined;
  /** The key's header where the descriptor names none. `X-API-Key` by default. */
  apiKeyHeader?: string | undefined;
  /** A Bearer token for `oauth2` and `custom` skills. A function is called for each request. */
  token?: string | (() => string | Promise<string>) | undefined;
  /** For `oauth2` skills: gets and renews their tokens. */
  oauth2?: OAuth2Credentials | undefined;
  /** Headers for any kind of authentication. Their values are treated as secrets. */
  headers?: Record<string, string> | undefined;
  /** Signs each request. It may change the headers, the path and the query. */
  sign?: ((request: Request) => Request | Promise<Request>) | undefined;
  /** The only origins that may receive these. Set it whenever a stranger's document picks the skill. */
  origins?: readonly string[] | undefined;
}

export type TrustReason =
  | "MISSING_PROOF"
  | "MISSING_PROVIDER_FAY_ID"
  | "INVALID_PROVIDER_FAY_ID"
  | "KID_PROVIDER_MISMATCH"
  | "INVALID_TIMESTAMPS"
  | "ORIGIN_MISMATCH"
  | "MISSING_FAYID_DOCUMENT"
  | "FAYID_SUBJECT_MISMATCH"
  | "KEY_NOT_FOUND"
  | "KEY_REVOKED"
  | "KEY_EXPIRED"
  | "MALFORMED_JWS"
  | "INVALID_JWS_HEADER"
  | "INVALID_JWS_SIGNATURE"
  | "PROOF_NOT_YET_VALID"
  | "PROOF_EXPIRED";

/** Whether a document was published by the origin that it names. It says nothing of who runs that origin. */
export interface Trust {
  /** `unsigned` means edition 1.0.0. */
  status: "verified" | "unverified" | "unsigned";
  /** Why it is unverified. */
  reason?: TrustReason;
  /** The same, in words. */
  message?: string;
  /** The key that the proof names. */
  kid?: string;
}

/** An Ed25519 key as JSON. A private one has `d`. */
export interface Jwk {
  kty?: string | undefined;
  crv?: string | undefined;
  x?: string | undefined;
  d?: string | undefined;
}

/** A JWK or a `CryptoKey`, which is spelled out as not every runtime's types have it. */
export type Key = Jwk | { readonly type: string; readonly algorithm: { name: string }; readonly extractable: boolean };

export interface Signing {
  /** The provider's `fay_id`, `#` and the key's name, such as `org_example#key-1`. */
  kid: string;
  privateKey: Key;
  /** A provider needs it if `privateKey` is a `CryptoKey` that cannot be exported. */
  publicKey?: Key | undefined;
  /** How long a proof holds. An hour by default. */
  lifetimeMs?: number | undefined;
}

export type SkillEvent =
  | { type: "request"; method: string; url: string; headers: Record<string, string> }
  | { type: "response"; method: string; url: string; status: number }
  | { type: "retry"; attempt: number; delayMs: number; code: ErrorCode; reason: ErrorReason; message: string }
  | { type: "status"; status: ExecutionStatus; execution: Execution }
  | { type: "progress"; done?: number; total?: number; message?: string };

export interface CommonOptions {
  /** Of a list, the first whose `origins` match is used. */
  credentials?: Credentials | readonly Credentials[] | undefined;
  /** Replaces the global `fetch`. Pass both arguments on. */
  fetch?: ((request: Request, init?: RequestInit) => Response | Promise<Response>) | undefined;
  /** Once it is aborted, the call rejects with its reason. */
  signal?: AbortSignal | undefined;
  /** One deadline for the whole call. By default the skill's `endpoint.timeout_ms` or 30 seconds, and 2 seconds of grace. */
  timeoutMs?: number | undefined;
  /** The largest request or reply. By default 1 MiB for a fetched descriptor, and 8 MiB otherwise. */
  maxBytes?: number | undefined;
  /** Hears of each request, response, retry and change of status or progress, with secrets hidden. */
  onEvent?: ((event: SkillEvent) => void) | undefined;
  /** Allows plain http to hosts other than loopback. */
  allowHttp?: boolean | undefined;
  /** Lets a public server's document or redirect name a local address. */
  allowLocal?: boolean | undefined;
  /** Is asked before every request, and vetoes it unless it returns true. */
  allowUrl?: ((url: URL) => boolean | Promise<boolean>) | undefined;
  /** `"signed"` makes calls refuse skills of edition 1.0.0, which have no proof. `"any"` by default. */
  trust?: "signed" | "any" | undefined;
}

export interface VerifyOptions extends CommonOptions {
  /** The provider's key document. Without it, that is fetched. */
  keys?: KeyDocument | undefined;
  /** Where the document came from, which must then be the provider's origin. */
  origin?: string | URL | undefined;
  /** The present by default. */
  now?: Date | undefined;
}

export interface GateOptions extends CommonOptions {
  /** Is asked about a 1.0 skill with no proof, or an intact one that has expired. Only `true` lets the call go on. */
  confirmUnverified?: ((trust: Trust, descriptor: SkillDescriptor) => boolean | Promise<boolean>) | undefined;
}

export interface DiscoverOptions extends CommonOptions {
  /** Lists only skills of this type. */
  type?: CapabilityType | undefined;
  /** Also fetches each descriptor, or those that the function picks. */
  descriptors?: boolean | ((entry: SkillEntry) => boolean) | undefined;
  /** Rejects if anything would be in `rejected`. */
  strict?: boolean | undefined;
}

// These are apart from `DiscoverOptions`, because one object may serve `toTools` too, whose `search` is a boolean.
export interface SearchOptions extends DiscoverOptions {
  /** Asks a registry for the skills that best match these words, best first. For other targets, use `findSkills`. */
  search?: string | undefined;
  /** The most skills that a `search` lists. Our registry lists 10 by default, and up to 200. */
  limit?: number | undefined;
}

export interface CallOptions extends GateOptions {
  /** Who claims to be calling. `{ id: "ifay_anonymous", type: "ifay" }` by default. */
  caller?: Omit<Caller, "credentials"> | undefined;
  context?: InvocationContext | undefined;
  /** Go with the call and its polls, to the endpoint's origin alone. They are not secrets: use `credentials` for those. */
  headers?: Readonly<Record<string, string | null | undefined>> | undefined;
  /** The request's `mandate_ref`. Edition 1.0.0 has no place for it, and there it is dropped with a warning. */
  mandateRef?: string | undefined;
  /** Lets a call be repeated after it may have run. Safe only if the provider honours `Idempotency-Key`. */
  idempotencyKey?: string | undefined;
  /** Replaces the skill's `endpoint.retry`. */
  retry?: Partial<RetryPolicy> | undefined;
  /** The least wait between polls. The provider's `Retry-After` can lengthen it. */
  pollIntervalMs?: number | undefined;
  /** `false` skips the schemas embedded in the descriptor. Names and types are still checked. */
  schemas?: boolean | undefined;
}

/** What is left out is taken from `credentials.oauth2`, and then from the descriptor. */
export interface AuthorizationOptions extends GateOptions, Partial<Omit<OAuth2Credentials, "tokens" | "onTokens">> {
  /** Where the user comes back to, exactly as it is registered. */
  redirectUri?: string | URL | undefined;
}

/** Plain JSON to keep until the callback, where only this user's session can read it. It has more members. */
export interface PendingAuthorization {
  format: number;
  /** Comes back as the callback's `state` parameter. */
  state: string;
}

export interface SkillEntry extends SkillIndexEntry {
  /** Set where discovery has the descriptor already. Calls then use it. */
  descriptor?: SkillDescriptor;
  /** The verdict on that descriptor. */
  trust?: Trust;
}

export interface Discovery {
  source: "index" | "descriptor" | "registry";
  /** The URL that was asked. */
  url: string;
  provider?: Provider;
  skills: SkillEntry[];
  /** The entries that cannot be used, and why. */
  rejected: { id?: string; errors: Diagnostic[] }[];
  warnings: Diagnostic[];
  /** The verdict on the index or descriptor. A registry's own answer has none. */
  trust?: Trust;
}

/** Plain JSON with no credentials, which any process can resume. Store it whole: it has more members. */
export interface Execution {
  format: number;
  execution_id: string;
  skill_id: string;
  /** The latest that was known when this was written. */
  status: ExecutionStatus;
}

/** How an execution stands. */
export interface Status extends InvocationResponse {
  /** The output's media type, such as `application/pdf`, if it came as a file or as text and not as JSON. */
  contentType?: string;
  /** Set if the output has an integer that JavaScript has rounded. */
  warnings?: Diagnostic[];
}

export interface Result extends Status {
  status: "completed";
  warnings: Diagnostic[];
}
