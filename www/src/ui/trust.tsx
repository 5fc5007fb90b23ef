// Whether a document is verified, in a badge and in plain words.
import { useEffect, useState } from "preact/hooks";
import { type SkillDescriptor, type SkillIndex, type Trust, verifyDocument } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { send } from "../network.js";

const LABELS = { verified: "Verified", unverified: "Unverified", unsigned: "Unsigned" };

function describeTrust({ status, message, kid }: Trust): string | undefined {
  if (status === "verified") return `Its own origin signed it, with the key ${kid}.`;
  return status === "unsigned" ? "Edition 1.0.0 has no proofs." : message;
}

export function TrustLine({ trust }: { trust: Trust }) {
  return (
    <p class="trust hint">
      <span class={`badge ${trust.status}`}>{LABELS[trust.status]}</span> {describeTrust(trust)}
    </p>
  );
}

/** Keys are fetched from a real server only on request, as a pasted or shared document could name any. */
export function TrustCheck({ document }: { document: SkillDescriptor | SkillIndex }) {
  const [askedFor, setAskedFor] = useState<object>();
  const [found, setFound] = useState<{ document: object; trust: Trust; withheld: URL | undefined }>();
  const mayFetch = askedFor === document;
  useEffect(() => {
    const controller = new AbortController();
    let withheld: URL | undefined;
    const allowUrl = (url: URL) => mayFetch || isDemo(url.href) || ((withheld = url), false);
    void verifyDocument(document, { allowUrl, fetch: send, signal: controller.signal })
      .catch((error: Error): Trust => ({ status: "unverified", message: error.message }))
      .then((trust) => controller.signal.aborted || setFound({ document, trust, withheld }));
    return () => controller.abort();
  }, [document, mayFetch]);

  const { trust, withheld } = found?.document === document ? found : { trust: undefined, withheld: undefined };
  return (
    <div aria-live="polite">
      {trust && !withheld && <TrustLine trust={trust} />}
      {withheld && (
        <p class="trust hint">
          <button type="button" class="small" aria-disabled={mayFetch} onClick={() => setAskedFor(document)}>
            Verify the proof
          </button>{" "}
          This fetches the keys of {withheld.origin}.
        </p>
      )}
    </div>
  );
}
