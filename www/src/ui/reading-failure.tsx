// A document that could not be read, and the ways round that: the editor, or curl.
import { SkillError } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { readable } from "../format.js";
import type { Secrets } from "../keyring.js";
import type { ReadingError } from "../network.js";
import { redact, withoutQuery } from "../redaction.js";
import { curl, headerOption, quoted } from "../shell.js";
import type { Workspace } from "../workspace.js";
import { Failure } from "./failure.js";
import { Code } from "./text.js";

interface ReadingFailureProps {
  failure: ReadingError;
  workspace: Workspace;
  takesCredentials?: boolean;
  onRetry: () => void;
}

/** The editor can help with a document that was refused for these reasons. */
const FAULTS_OF_THE_TEXT = new Set(["invalid-document", "not-json", "too-deep", "unsupported", "document"]);

function secretHeaders({ key, header, token }: Secrets): [name: string, value: string][] {
  const headers: [name: string, value: string][] = [];
  if (key.trim()) headers.push([header.trim() || "X-API-Key", "API_KEY"]);
  if (token.trim()) headers.push(["Authorization", "Bearer TOKEN"]);
  return headers;
}

function curlCommand(url: string, headers: [name: string, value: string][]): string {
  const options = headers.map(([name, value]) => headerOption(name, value, { API_KEY: "API_KEY", TOKEN: "TOKEN" }));
  const query = new URL(url).search ? '"?$QUERY"' : "";
  // curl would take a key along on a redirect.
  return curl(quoted(withoutQuery(url)) + query, ...(options.length === 0 && !query ? ["--location"] : options));
}

export function ReadingFailure({ failure, workspace, takesCredentials = false, onRetry }: ReadingFailureProps) {
  const { error, errorBody } = failure;
  const { keyring } = workspace;
  const known = error instanceof SkillError ? error : undefined;
  const text = known && FAULTS_OF_THE_TEXT.has(known.reason) ? failure.text : undefined;
  const url = /^https?:/.test(known?.url ?? "") ? known?.url : undefined;
  const headers = url ? secretHeaders(keyring.of(new URL(url).origin)) : [];
  const httpsUrl =
    known?.reason === "blocked-url" && !known.details && url?.startsWith("http:") && `https${url.slice(4)}`;

  return (
    <Failure
      error={error}
      errorBody={errorBody && redact(errorBody, keyring.values)}
      isReading
      headers={headers.map(([name]) => name)}
      takesCredentials={takesCredentials}
      onRetry={onRetry}
      actions={[
        text !== undefined && <button onClick={() => workspace.open(readable(text))}>Open in editor</button>,
        httpsUrl && <button onClick={() => workspace.list(httpsUrl)}>Use https</button>,
      ]}
    >
      {text === undefined && url && !isDemo(url) && (
        <>
          <p>
            You can also fetch it in a terminal, where no browser's rules apply, and paste the output under Validate:
          </p>
          <Code text={redact(curlCommand(url, headers), keyring.values)} name="the curl command" />
        </>
      )}
    </Failure>
  );
}
