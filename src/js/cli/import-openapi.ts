// `--openapi`: reads a document, and makes skills of its operations.
import "../load-openapi-inline.js";
import type { OpenApiOptions } from "../openapi/api.js";
import { importOpenApi } from "../openapi/import.js";
import { readBytes } from "./files.js";
import { type ImportFlags, Selection, asUsageError, withFlagNames } from "./import-flags.js";
import { optionsFor } from "./network.js";
import { printSkipped } from "./problems.js";
import { UpstreamSecrets, requireEncryption } from "./upstream-secrets.js";

const DOCUMENT_BYTES = 64 * 2 ** 20;

/** The library's rules on addresses and redirects hold for this download too. */
async function download(url: string, flags: ImportFlags): Promise<Uint8Array> {
  const audit = await import("../audit.js");
  return audit.download(url, { ...optionsFor([url], flags), maxBytes: DOCUMENT_BYTES });
}

export async function importDocument(
  source: string,
  flags: ImportFlags,
  options: Pick<OpenApiOptions, "access" | "auth">,
) {
  const isUrl = /^https?:\/\//i.test(source);
  const document = await (isUrl ? download(source, flags) : readBytes(source, DOCUMENT_BYTES));
  const secrets = new UpstreamSecrets();
  const selection = new Selection(flags.include);
  const allOptions = {
    ...options,
    baseUrl: flags.baseUrl,
    idPrefix: flags.idPrefix,
    timeoutMs: flags.timeout && Math.max(1, flags.timeout * 1000),
    secrets: secrets.read,
    include:
      flags.include &&
      (({ operationId, method, path, tags }) => selection.includes([operationId, path, `${method} ${path}`, ...tags])),
  } satisfies Parameters<typeof importOpenApi>[1];
  try {
    const imported = importOpenApi(document, allOptions, {
      // It is the URL that was typed, and not one that a redirect led to, whose origin may get the secrets.
      documentUrl: isUrl ? source : undefined,
      checkSecretOrigin: (origin) => requireEncryption(new URL(origin), flags),
    });
    for (const { method, path, reason } of imported.skipped) printSkipped(`${method} ${path}`, withFlagNames(reason));
    selection.warnOfUnusedPatterns();
    secrets.printVariables();
    secrets.warnOfUnusedVariables("it matches no security scheme of the document");
    return imported;
  } catch (error) {
    throw asUsageError(error);
  }
}
