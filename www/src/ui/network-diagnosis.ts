// A browser does not say why a request failed. This finds out what it can, and names every cause that is left.
import { useEffect, useState } from "preact/hooks";
import { SkillError } from "skill-sharing";
import { withoutQuery } from "../redaction.js";
import type { Diagnosis } from "./diagnosis.js";

interface NetworkDiagnosis extends Diagnosis {
  cors?: { advice: string; headers: string };
}

const PROBE_MS = 5000;

/** If a request that needs no CORS gets through, the server is there. It is `undefined` until that is known. */
function useAnswersWithoutCors(error: SkillError | undefined): boolean | undefined {
  const [found, setFound] = useState<{ error: SkillError; answers: boolean }>();
  useEffect(() => {
    if (!error?.url) return;
    const signal = AbortSignal.timeout(PROBE_MS);
    fetch(withoutQuery(error.url), {
      method: "HEAD",
      mode: "no-cors",
      credentials: "omit",
      cache: "no-store",
      signal,
    }).then(
      () => setFound({ error, answers: true }),
      () => setFound({ error, answers: false }),
    );
  }, [error]);
  return found?.error === error ? found?.answers : undefined;
}

function corsAdvice(headers: string[]): NonNullable<NetworkDiagnosis["cors"]> {
  const lines = ["Access-Control-Allow-Origin: *"];
  if (headers.length > 0)
    lines.push(`Access-Control-Allow-Headers: ${headers.join(", ")}`, "Access-Control-Allow-Methods: *");
  const what =
    headers.length > 0 ? "these headers, also with errors and in answer to OPTIONS" : "this header, also with errors";
  return { advice: `For pages to read it, the server must send ${what}:`, headers: lines.join("\n") };
}

/** Returns `undefined` for an error that is not the network's. `headers` are those that the request had. */
export function useNetworkDiagnosis(
  error: unknown,
  isReading: boolean,
  headers: string[],
): NetworkDiagnosis | undefined {
  const failed =
    error instanceof SkillError && ["network", "outcome-unknown"].includes(error.reason) ? error : undefined;
  // A skill's endpoint is never probed, as even a HEAD might run it.
  const answers = useAnswersWithoutCors(isReading ? failed : undefined);
  if (!failed) return undefined;
  const url = withoutQuery(failed.url ?? "");
  const remedy = "retry";
  if (answers) {
    return {
      title: "The server answers, but CORS keeps pages from reading it",
      text: `The browser hides even the status of ${url}. So this may just as well be a 404 for a wrong address, or an error of the server.`,
      remedy,
      cors: corsAdvice(headers),
    };
  }
  if (!navigator.onLine)
    return { title: "You are offline", text: `The browser has no network to reach ${url}.`, remedy };
  const causes = "The address may be wrong, the server or your network down, or its certificate not valid.";
  if (answers === false) {
    return { title: "The server could not be reached", text: `Nothing answered at ${url}. ${causes}`, remedy };
  }
  const text = `The browser could not read ${url}. ${causes} Or its answer, which may be an error, lacks CORS headers.`;
  return { title: "The request failed", text, remedy, cors: corsAdvice(headers) };
}
