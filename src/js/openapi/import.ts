// Makes skills of the operations of an OpenAPI document. `src/openapi/import` does the converting.
import { inCore } from "../error.js";
import { anObject } from "../rules.js";
import type { Principal, Skill } from "../server/types.js";
import { ApiDocument, type OperationSummary } from "../wasm/openapi.js";
import { documentBytes } from "./document.js";
import { forwarder } from "./forward.js";
import { checkOptions, headerPairs, requireAccess } from "./options.js";
import type { OpenApiImport, OpenApiOperation, OpenApiOptions } from "./types.js";

/**
 * Makes a skill of each operation of a Swagger 2.0 or OpenAPI 3 document, which forwards its calls to the API.
 * The document is JSON or YAML, as text or bytes, or a parsed value.
 */
export function fromOpenApi<P extends Principal = Principal>(
  document: string | object,
  options: OpenApiOptions<P> = {},
): OpenApiImport<P> {
  checkOptions(options);
  return importOpenApi(document, options);
}

/** @internal The command line's options. Its `secrets` is asked once for each security scheme of the document. */
export interface CommandOptions<P extends Principal> extends Omit<OpenApiOptions<P>, "secrets"> {
  secrets?: OpenApiOptions["secrets"] | ((scheme: string) => string | undefined);
}

/** @internal How the command line limits the servers that a document may name. */
export interface ServerRules {
  /** Without `baseUrl`, relative servers are resolved against this URL, and only a server on its origin is used. */
  documentUrl?: string | URL | undefined;
  /** Is called with each origin that would get a secret, and throws to refuse it. */
  checkSecretOrigin?: (origin: string) => void;
}

/** @internal `load-openapi-inline.js` must have been imported. */
export function importOpenApi<P extends Principal = Principal>(
  document: string | object,
  given: CommandOptions<P> = {},
  rules: ServerRules = {},
): OpenApiImport<P> {
  anObject(given, "options");
  const parsed = inCore(() => new ApiDocument(documentBytes(document)));
  try {
    const secrets = typeof given.secrets === "function" ? askForSecrets(parsed, given.secrets) : given.secrets;
    return convert(parsed, { ...given, secrets }, rules);
  } finally {
    parsed.free();
  }
}

function askForSecrets(document: ApiDocument, secretOf: (scheme: string) => string | undefined) {
  const pairs = document.securitySchemes().map((scheme) => [scheme, secretOf(scheme)]);
  const found = pairs.filter(([, secret]) => secret !== undefined);
  return found.length > 0 ? (Object.fromEntries(found) as Record<string, string>) : undefined;
}

function convert<P extends Principal>(
  document: ApiDocument,
  options: OpenApiOptions<P>,
  { documentUrl, checkSecretOrigin }: ServerRules,
): OpenApiImport<P> {
  checkOptions(options);
  requireAccess(options);
  const { idPrefix, baseUrl, secrets, headers, include, auth, timeoutMs } = options;
  const fixedHeaders = headers && typeof headers !== "function" ? headerPairs(headers, "options.headers") : [];
  const included = include ? inCore(() => document.operations()).map((one) => isIncluded(include, one)) : undefined;
  const { providerName, skills, skipped, secretValues } = inCore(() =>
    document.convert({
      idPrefix,
      baseUrl: baseUrl?.toString(),
      documentUrl: documentUrl?.toString(),
      secrets: Object.entries(secrets ?? {}).map(([scheme, secret]) => [scheme, secret.trim()]),
      headers: fixedHeaders,
      hasHeaderFunction: typeof headers === "function",
      included,
    }),
  );
  for (const { secretOrigin } of skills) if (secretOrigin) checkSecretOrigin?.(secretOrigin);

  const access = options.access ?? (auth && auth.type !== "none" ? "restricted" : "public");
  const shared = { access, ...(auth && { auth }), ...(timeoutMs && { timeout_ms: timeoutMs }) };
  const runFor = forwarder(options, fixedHeaders, secretValues);
  return {
    provider: { name: providerName },
    skills: skills.map(({ members, plan, label }): Skill<P> =>
      Object.assign(JSON.parse(members), shared, { run: runFor(plan, label) }),
    ),
    skipped,
  };
}

function isIncluded(include: (operation: OpenApiOperation) => unknown, operation: OperationSummary): boolean {
  const answer = include(operation);
  // A promise is truthy, so it would publish every operation.
  if (answer instanceof Promise) throw new TypeError("options.include must return true or false, and not a promise.");
  return Boolean(answer);
}
