// Makes an outcome of what `run` returned, or of what `complete` was given.
import { tagOf } from "../values.js";
import { OutcomeKind } from "../wasm/provider.js";
import { readUpTo } from "./body.js";
import { JsonText } from "./json-text.js";
import { type Outcome, outputOutcome } from "./outcome.js";
import { OWN_CHECKS, type SkillWithChecks } from "./own-checks.js";

/** `maxFileBytes` is undefined if the output cannot be a file. It rejects if the skill's own check does. */
export async function outcomeOfOutput(
  given: unknown,
  skill: SkillWithChecks | undefined,
  maxFileBytes: number | undefined,
  execution?: { readonly signal: AbortSignal },
): Promise<Outcome> {
  const check = skill?.[OWN_CHECKS]?.output;
  const output = check ? await check(given) : given;
  if (output instanceof JsonText) return { kind: OutcomeKind.Output, text: output.text };
  if (!isFile(output)) return outputOutcome(output);
  if (maxFileBytes === undefined) {
    discard(output);
    return { kind: OutcomeKind.UnexpectedFile };
  }
  if (isResponse(output)) return responseOutcome(output, maxFileBytes, execution?.signal);
  if (!isBlob(output)) {
    return { kind: OutcomeKind.File, text: "", bytes: ArrayBuffer.isView(output) ? output : new Uint8Array(output) };
  }
  const bytes = output.size > maxFileBytes ? undefined : new Uint8Array(await output.arrayBuffer());
  return { kind: OutcomeKind.File, text: output.type, bytes };
}

// Older Workers give these no tag, and Node's adapters replace the global `Response`.
const isResponse = (value: unknown): value is Response => value instanceof Response || tagOf(value) === "Response";
const isBlob = (value: unknown): value is Blob => value instanceof Blob || /^(Blob|File)$/.test(tagOf(value));

function isFile(value: unknown): value is Uint8Array | ArrayBuffer | Blob | Response {
  return (
    typeof value === "object" && (/^(Uint8Array|ArrayBuffer)$/.test(tagOf(value)) || isResponse(value) || isBlob(value))
  );
}

/** Its other headers are not passed on, since those of an upstream server may hold cookies or other secrets. */
async function responseOutcome(
  response: Response,
  maxBytes: number,
  signal: AbortSignal | undefined,
): Promise<Outcome> {
  if (!response.ok) {
    discard(response);
    throw new Error(`A skill's output is a Response with the status ${response.status}, and not a 2xx.`);
  }
  const contentType = response.headers.get("content-type") ?? "";
  return { kind: OutcomeKind.File, text: contentType, bytes: await readUpTo(response, maxBytes, signal) };
}

/** A body that is never read would hold its connection. */
export function discard(output: unknown): void {
  if (isResponse(output)) output.body?.cancel().catch(() => {});
}
