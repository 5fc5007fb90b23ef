// Discover: an address, optional credentials, and what came of asking.
import { useEffect, useRef, useState } from "preact/hooks";
import type { CommonOptions, SkillEntry } from "skill-sharing";
import { DEMO_HOST, SIGNED_HOST, TAMPERED_HOST } from "../demo/address.js";
import { readable } from "../format.js";
import { NO_SECRETS, type Secrets, credentialsOf, hasAny, useSecrets } from "../secrets.js";
import { shareLink } from "../share.js";
import type { SelectedSkill } from "../try/view.js";
import { announce } from "../ui/announcements.js";
import { Destination, SecretFields } from "../ui/secret-fields.js";
import { Listing } from "./listing.js";
import { type LookupResult, addressOf, descriptorText, isWellKnown, lookUp } from "./lookup.js";
import { ReadingFailure } from "./reading-failure.js";

/** A target to discover. One from this page is fetched at once, but one from a share link may need confirming. */
export interface DiscoverRequest {
  target: string;
  runsAtOnce: boolean;
}

interface DiscoverViewProps {
  request: DiscoverRequest | undefined;
  onEdit: (text: string) => void;
  onTry: (choice: SelectedSkill) => void;
}

type Result = LookupResult & { target: string; secrets: Secrets; credentials: CommonOptions["credentials"] };

const DEMOS = {
  [DEMO_HOST]: "Explore the demo provider",
  [SIGNED_HOST]: "A signed one",
  [TAMPERED_HOST]: "A tampered one",
};
const LABELS = { key: "API key", header: "Key's header", token: "Bearer token" };

export function DiscoverView({ request, onEdit, onTry }: DiscoverViewProps) {
  const [target, setTarget] = useState("");
  const [origin, setOrigin] = useState<string>();
  const [result, setResult] = useState<Result | "pending">();
  const [showsSecrets, setShowsSecrets] = useState(false);
  const { secrets, change, sendTo, dropDraft } = useSecrets(origin);
  const running = useRef<AbortController>(null);

  function type(text: string) {
    setTarget(text);
    void addressOf(text).then((address) => setOrigin(address?.origin));
  }

  function restart(): AbortSignal {
    running.current?.abort();
    return (running.current = new AbortController()).signal;
  }

  async function run(asked: string, isAnonymous: boolean) {
    const signal = restart();
    setResult("pending");
    const address = await addressOf(asked);
    const sent = address && !isAnonymous ? sendTo(address.origin) : NO_SECRETS;
    const credentials = address && credentialsOf(sent, address.origin);
    const found = await lookUp(asked, address, { credentials, signal });
    if (!signal.aborted) setResult({ ...found, target: asked, secrets: sent, credentials });
  }

  async function follow({ target: asked, runsAtOnce }: DiscoverRequest) {
    dropDraft();
    type(asked);
    const address = await addressOf(asked);
    // Any other URL could be a skill's endpoint, which a link must never call.
    if (runsAtOnce || (address && isWellKnown(address) && !address.search)) return run(asked, true);
    restart();
    setResult(undefined);
    announce("The link has filled in the address. Press Enter there to fetch it.");
  }

  useEffect(() => void (request && follow(request)), [request]);

  async function edit(entry: SkillEntry, { credentials, text, ...found }: Result) {
    if (text && "discovery" in found && found.discovery.source === "descriptor") return onEdit(readable(text));
    await descriptorText(entry, { credentials }).then(onEdit, (error: Error) => announce(error.message));
  }

  return (
    <div class="stack">
      <form class="card lookup" onSubmit={(event) => (event.preventDefault(), run(target, false))}>
        <div class="address">
          <label class="field">
            <span>Domain or URL</span>
            <input
              type="text"
              inputMode="url"
              placeholder="example.com"
              autocapitalize="off"
              spellcheck={false}
              value={target}
              onInput={(event) => type(event.currentTarget.value)}
            />
          </label>
          <button class="primary">List skills</button>
        </div>
        <details onToggle={(event) => setShowsSecrets(event.currentTarget.open)}>
          <summary>Credentials, for private skills</summary>
          <SecretFields labels={LABELS} origin={origin} secrets={secrets} onChange={change} />
        </details>
        {(showsSecrets || hasAny(secrets)) && <Destination origin={origin} />}
      </form>

      {!result && (
        <div class="empty">
          <h2>See what a provider offers</h2>
          <p>Type its domain, the URL of a descriptor, or the address of a registry.</p>
          <div class="tools">
            {Object.entries(DEMOS).map(([host, label]) => (
              <button onClick={() => follow({ target: host, runsAtOnce: true })}>{label}</button>
            ))}
          </div>
        </div>
      )}
      <div aria-live="polite" class="when-filled">
        {result === "pending" && <p class="empty">Asking…</p>}
      </div>
      {typeof result === "object" && "error" in result && (
        <ReadingFailure {...result} onEdit={(text) => onEdit(readable(text))} />
      )}
      {typeof result === "object" && "discovery" in result && (
        <Listing
          discovery={result.discovery}
          onTry={(entry) => onTry({ entry, credentials: result.credentials })}
          onEdit={(entry) => edit(entry, result)}
        >
          {result.discovery.source === "index" && (
            <button onClick={() => onEdit(readable(result.text ?? ""))}>Open index in editor</button>
          )}
          <button onClick={() => shareLink({ target: result.target })}>Share</button>
        </Listing>
      )}
    </div>
  );
}
