// The page's own words for what went wrong. The library's messages give advice to programmers, so they are not shown.
import { type Diagnostic, SkillError, type Trust } from "skill-sharing";
import { withoutQuery } from "../redaction.js";

export interface Diagnosis {
  title: string;
  text: string;
  /** What the visitor can do about it here. */
  remedy?: "retry" | "credentials";
  /** What the server said, in its own words. */
  quote?: string | undefined;
  problems?: Diagnostic[] | undefined;
}

const TRUST_TEXTS: Partial<Record<NonNullable<Trust["reason"]>, string>> = {
  MISSING_FAYID_DOCUMENT:
    "Its provider's keys could not be read from /.well-known/fayid, which must be valid and allow CORS.",
};

export function describeTrust({ status, reason, message = "", kid }: Trust): string {
  if (status === "verified") return `Its own origin signed it, with the key ${kid}.`;
  return status === "unsigned" ? "Edition 1.0.0 has no proofs." : ((reason && TRUST_TEXTS[reason]) ?? message);
}

const HINTS: Record<string, string> = {
  "blocked-url": "A public provider must list https addresses that are not local, and that hold no password.",
  "more-pages": "The list may be incomplete.",
  "not-utf8": "It should be saved or sent as UTF-8.",
  "number-rounded": "It is shown exactly here, but a program in JavaScript would round it.",
  "private-entry": "The provider must hide it from strangers.",
  "schema-skipped": "The provider may still check it.",
};

const WRONG_DOCUMENT_HINTS: Record<string, string> = {
  descriptor: 'An index lists the URLs of descriptors under "skills".',
  index: "List it under Discover, and choose one of its skills.",
  "index entry": 'Its "descriptor_url" leads to the descriptor. Type that under Discover.',
};

/** Most hints are about the document, and suit any reader. */
export function hintOf({ code, actual, hint }: Diagnostic): string | undefined {
  if (code === "wrong-document") return WRONG_DOCUMENT_HINTS[String(actual)] ?? hint;
  return HINTS[code] ?? hint;
}

/** Finds the explanation in the body of an error reply, where the protocol or a web framework puts it. */
function explanationIn(body: string | undefined): string | undefined {
  try {
    const { error, message, detail } = JSON.parse(body ?? "");
    return [error?.message, error, message, detail].find((text) => typeof text === "string");
  } catch {
    return body?.trimStart().startsWith("<") ? undefined : body?.trim() || undefined;
  }
}

function diagnoseStatus({ code, status }: SkillError, url: string, isReading: boolean): Diagnosis {
  const answer = `${url} answered with HTTP ${status}.`;
  switch (code) {
    case "AUTH_REQUIRED":
      return { title: "It needs valid credentials", text: answer, remedy: "credentials" };
    case "PERMISSION_DENIED":
      return { title: "That is not allowed", text: `${answer} Other credentials may be.`, remedy: "credentials" };
    case "SKILL_NOT_FOUND": {
      if (!isReading)
        return { title: "The skill is not there", text: `${answer} It may have been removed or expired.` };
      const advice = "A provider lists its skills at /.well-known/skill-sharing. A private skill needs credentials.";
      return { title: "There is no index or descriptor there", text: `${answer} ${advice}`, remedy: "retry" };
    }
    case "INVOCATION_TIMEOUT":
      return { title: "The server ran out of time", text: answer, remedy: "retry" };
    case "VERSION_INCOMPATIBLE":
      return { title: "It speaks another version of the protocol", text: answer };
    case "VALIDATION_ERROR":
      return { title: isReading ? "The server refused the request" : "The call is not valid", text: answer };
    default:
      return {
        title: status === 429 ? "The server is busy" : "The server is in trouble",
        text: answer,
        remedy: "retry",
      };
  }
}

function diagnoseBlocked(url: string): Diagnosis {
  const isLoopback = /^http:\/\/([^/]*@)?(localhost|127\.[\d.]+|\[::1\])([:/]|$)/.test(url);
  if (url.startsWith("http://") && !isLoopback) {
    const text = "Browsers block it from an https page, as mixed content. Serve it over https, or from localhost.";
    return { title: "That address uses plain http", text };
  }
  const text = `The page does not fetch ${url}. An address must be http(s) and hold no password, and a public server may not name a local one.`;
  return { title: "That address is not allowed", text };
}

/** `errorBody` is the body that came with an error status. Failures of the network are left to `NetworkFailure`. */
export function diagnose(error: unknown, isReading: boolean, errorBody?: string): Diagnosis {
  // The library throws a TypeError for a key or a header name that no request can carry.
  if (error instanceof TypeError) {
    const text = "A key may hold only printable ASCII, and its header's name no spaces or colons.";
    return { title: "Those credentials cannot be sent", text, remedy: "credentials" };
  }
  if (!(error instanceof SkillError)) return { title: "That did not work", text: String(error), remedy: "retry" };
  const url = withoutQuery(error.url ?? "The server");
  // For these reasons the details are the library's own diagnostics, and not a server's.
  const problems = Array.isArray(error.details) ? (error.details as Diagnostic[]) : undefined;
  const details: Trust & { message?: unknown } = Object(error.details);

  switch (error.reason) {
    case "http":
      return { ...diagnoseStatus(error, url, isReading), quote: explanationIn(errorBody) };
    case "provider": {
      const quote = [details.message, error.details].find((text) => typeof text === "string");
      const title = error.code === "INVOCATION_TIMEOUT" ? "The skill ran out of time" : "The skill failed";
      return { title, text: "Its provider has ended the call.", quote };
    }
    case "cancelled": {
      const quote = typeof details.message === "string" ? details.message : undefined;
      return { title: "The call was cancelled", text: "Its provider has ended it.", quote };
    }
    case "missing-credentials":
    case "token-refused":
      return { title: "It needs valid credentials", text: "This skill is not public.", remedy: "credentials" };
    case "untrusted":
      return { title: "The skill is not verified", text: `${describeTrust(details)} So nothing was sent to it.` };
    case "blocked-url":
      return problems ? { title: "It names an address that is not allowed", text: "", problems } : diagnoseBlocked(url);
    case "redirected":
      return {
        title: "The server redirected the request",
        text: `A browser hides where ${url} leads, so only a request with no credentials can follow. Use the final address.`,
      };
    case "html-page": {
      const advice = "Many sites answer every unknown path with their home page, so there is probably no index here.";
      return { title: "That is an HTML page, not JSON", text: isReading ? advice : `${url} sent a page.` };
    }
    case "invalid-inputs":
      if (!isReading) return { title: "The inputs are not valid", text: "Nothing was sent.", problems };
      return {
        title: "That is no domain or URL",
        text: 'Write it as "example.com" or "https://example.com/skill.json".',
      };
    case "document":
      return { title: "It speaks another version of the protocol", text: "This page reads version 1.", problems };
    case "invalid-document":
    case "not-json":
    case "too-deep":
      return { title: isReading ? "That cannot be read as skills" : "The reply cannot be read", text: "", problems };
    case "too-large":
      return {
        title: "That is too large",
        text: "The page takes a descriptor of up to 1 MiB, and all else up to 8 MiB.",
      };
    case "invalid-response":
      return { title: "The reply cannot be followed", text: `${url} did not answer as the protocol says.` };
    case "unsupported":
      return {
        title: "This skill cannot be called",
        text: "It takes a request that is not JSON, or its key in a header that HTTP needs for itself.",
      };
    default:
      return { title: "That did not work", text: "The browser ran out of time or memory.", remedy: "retry" };
  }
}
