// Why a request failed, and what to do about it in a browser.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Diagnostic, SkillError } from "skill-sharing";
import { Code, Explanations } from "./text.js";

interface FailureProps {
  error: unknown;
  /** Whether it was a request for a document, rather than a call. */
  isReading: boolean;
  /** The headers that a preflight would have had to allow. */
  headers: string[];
  children?: ComponentChildren;
}

interface Diagnosis {
  title: string;
  advice?: string;
  requiredHeaders?: string[];
}

/** A browser hides why a request failed. If one that needs no CORS gets through, CORS was the cause. */
function useAnswersWithoutCors(url: string | undefined): boolean | undefined {
  const [found, setFound] = useState<{ url: string; answers: boolean }>();
  useEffect(() => {
    if (!url) return;
    fetch(url, { method: "HEAD", mode: "no-cors", credentials: "omit", signal: AbortSignal.timeout(5000) }).then(
      () => setFound({ url, answers: true }),
      () => setFound({ url, answers: false }),
    );
  }, [url]);
  return found?.url === url ? found?.answers : undefined;
}

function diagnoseCors(headers: string[], answers: boolean | undefined): Diagnosis {
  const requiredHeaders = ["Access-Control-Allow-Origin: *"];
  if (headers.length > 0) {
    requiredHeaders.push(`Access-Control-Allow-Headers: ${headers.join(", ")}`, "Access-Control-Allow-Methods: *");
  }
  const remedy = `its owner must send ${headers.length > 0 ? "these headers, also in answer to OPTIONS" : "this header"}:`;
  if (answers) {
    return {
      title: "The server answers, but CORS keeps pages from reading it",
      advice: `To allow it, ${remedy}`,
      requiredHeaders,
    };
  }
  const title = answers === false ? "The server could not be reached" : "The request failed, probably because of CORS";
  return {
    title,
    advice: `Check the address, and that the server is up. If the cause is CORS, ${remedy}`,
    requiredHeaders,
  };
}

function diagnose(error: SkillError, isReading: boolean): Diagnosis {
  if (error.reason === "blocked-url" && error.message.includes("plain http")) {
    const advice = "Browsers block it from an https page, as mixed content. Serve it over https, or from localhost.";
    return { title: "That address uses plain http", advice };
  }
  if (error.reason === "untrusted") return { title: "The skill is not verified" };
  if (error.reason === "html-page") {
    const advice = "Many sites answer every unknown path with their home page, so there is probably no index here.";
    return { title: "That is an HTML page, not JSON", ...(isReading && { advice }) };
  }
  if (error.reason === "redirected") {
    const advice = "A browser hides where a redirect leads, so use the final address.";
    return { title: "The server redirected the request", advice };
  }
  if (error.code === "SKILL_NOT_FOUND" && isReading) {
    const advice = "A provider lists its skills at /.well-known/skill-sharing. A private skill needs credentials.";
    return { title: "There is no index or descriptor there", advice };
  }
  const titles: Record<SkillError["code"], string> = {
    VALIDATION_ERROR: isReading ? "That cannot be read as skills" : "The call is not valid",
    AUTH_REQUIRED: "It needs valid credentials",
    PERMISSION_DENIED: "That is not allowed",
    SKILL_NOT_FOUND: "The skill is not there",
    INVOCATION_TIMEOUT: "It took too long",
    ENDPOINT_UNREACHABLE: "The server is in trouble",
    VERSION_INCOMPATIBLE: "It speaks another version of the protocol",
    EXECUTION_FAILED: "The skill failed",
  };
  return { title: titles[error.code] };
}

export function Failure({ error, isReading, headers, children }: FailureProps) {
  const known = error instanceof SkillError ? error : undefined;
  const isNetwork = known?.reason === "network" || known?.reason === "outcome-unknown";
  const answers = useAnswersWithoutCors(isNetwork && isReading ? known?.url : undefined);
  const { title, advice, requiredHeaders }: Diagnosis = isNetwork
    ? diagnoseCors(headers, answers)
    : known
      ? diagnose(known, isReading)
      : { title: "That did not work" };
  // Only these details are the library's own diagnostics, and not a server's.
  const problems = known?.reason === "invalid-document" ? (known.details as Diagnostic[] | undefined) : undefined;
  return (
    <div class="failure">
      <div role="alert">
        <h2>{title}</h2>
        <p>
          {isNetwork && isReading
            ? `The browser could not read ${known?.url}.`
            : error instanceof Error
              ? error.message
              : String(error)}
        </p>
      </div>
      {problems && problems.length > 1 && <Explanations problems={problems.slice(1)} />}
      {advice && <p>{advice}</p>}
      {requiredHeaders && <Code text={requiredHeaders.join("\n")} name="the headers" />}
      {children}
    </div>
  );
}
