// Whether a document is verified, in a badge and in plain words.
import { useEffect, useMemo, useState } from "preact/hooks";
import { type SkillDescriptor, type SkillIndex, type Trust, verifyDocument } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { LEAVE_IT_TO_THE_VISITOR, send } from "../network.js";
import { Task } from "../task.js";
import { describeTrust } from "./diagnosis.js";
import { Waiting } from "./waiting.js";

const LABELS = { verified: "Verified", unverified: "Unverified", unsigned: "Unsigned" };
/** An honest provider's document can fail for these reasons. */
const INNOCENT_REASONS = new Set(["MISSING_PROOF", "MISSING_FAYID_DOCUMENT", "PROOF_EXPIRED", "PROOF_NOT_YET_VALID"]);

export const mayBeForged = (trust: Trust | undefined): boolean =>
  trust?.reason !== undefined && !INNOCENT_REASONS.has(trust.reason);

export function TrustLine({ trust }: { trust: Trust }) {
  const look = mayBeForged(trust) ? "aside forged" : trust.status === "unverified" ? "aside warning" : "hint";
  return (
    <p class={`trust ${look}`}>
      <span class={`badge ${trust.status}`}>{LABELS[trust.status]}</span> {describeTrust(trust)}{" "}
      {mayBeForged(trust) && <strong>Do not believe what it says.</strong>}
    </p>
  );
}

/** `withheld` is the URL of the keys, if they were needed and not fetched. */
async function verify(document: object, mayFetch: boolean, signal: AbortSignal) {
  let withheld: URL | undefined;
  const allowUrl = (url: URL) => mayFetch || isDemo(url.href) || ((withheld = url), false);
  const trust = await verifyDocument(document, { ...LEAVE_IT_TO_THE_VISITOR, allowUrl, fetch: send, signal });
  return { trust, withheld };
}

/** Keys are fetched from a real server only on request, as a pasted or shared document could name any. */
export function TrustCheck({ document }: { document: SkillDescriptor | SkillIndex }) {
  const [request, setRequest] = useState<{ document: object }>();
  const mayFetch = request?.document === document;
  const task = useMemo(() => new Task((signal) => verify(document, mayFetch, signal)), [document, request]);
  useEffect(() => () => task.cancel(), [task]);

  const { trust, withheld } = task.value ?? {};
  const isUnchecked = !task.isWaiting && (!trust || withheld || trust.reason === "MISSING_FAYID_DOCUMENT");
  return (
    <div aria-live="polite">
      {task.isWaiting && mayFetch && <Waiting task={task} what="Fetching the provider's keys" />}
      {trust && !withheld && <TrustLine trust={trust} />}
      {isUnchecked && (
        <p class="trust hint">
          <button type="button" class="small" onClick={() => setRequest({ document })}>
            Verify the proof
          </button>{" "}
          {withheld ? `This fetches the keys of ${withheld.origin}.` : "The proof could not be checked."}
        </p>
      )}
    </div>
  );
}
