// Discover: an address, optional credentials, and what came of asking.
import { useMemo, useState } from "preact/hooks";
import type { SkillEntry } from "skill-sharing";
import { DEMO_HOST, SIGNED_HOST, TAMPERED_HOST } from "../demo/address.js";
import { readable } from "../format.js";
import { hasAny } from "../keyring.js";
import { ReadingError } from "../network.js";
import { withoutQuery } from "../redaction.js";
import { Task } from "../task.js";
import { ReadingFailure } from "../ui/reading-failure.js";
import { Destination, SecretFields } from "../ui/secret-fields.js";
import { ShareButton } from "../ui/share.js";
import { clipped } from "../ui/text.js";
import { Waiting } from "../ui/waiting.js";
import type { Workspace } from "../workspace.js";
import { Listing } from "./listing.js";
import { type Found, type Lookup, addressOf, descriptorText } from "./lookup.js";

const DEMOS = {
  [DEMO_HOST]: "Explore the demo provider",
  [SIGNED_HOST]: "A signed one",
  [TAMPERED_HOST]: "A tampered one",
};
const LABELS = { key: "API key", header: "Key's header", token: "Bearer token" };

export function DiscoverView({ workspace }: { workspace: Workspace }) {
  const { address, keyring, lookup } = workspace;
  const [showsSecrets, setShowsSecrets] = useState(false);
  const origin = useMemo(() => new Task(() => addressOf(address)), [address]).value?.origin;
  const secrets = keyring.shownFor(origin);

  return (
    <div class="stack">
      <form class="card lookup" onSubmit={(event) => (event.preventDefault(), workspace.list(workspace.address))}>
        <div class="address">
          <label class="field">
            <span>Domain or URL</span>
            <input
              type="text"
              inputMode="url"
              placeholder="example.com"
              autocapitalize="off"
              // A browser would otherwise save what is typed here, and with it any key in a query.
              autocomplete="off"
              spellcheck={false}
              value={address}
              onInput={(event) => workspace.typeAddress(event.currentTarget.value)}
            />
          </label>
          <button class="primary">List skills</button>
        </div>
        <details onToggle={(event) => setShowsSecrets(event.currentTarget.open)}>
          <summary>Credentials, for private skills</summary>
          <SecretFields labels={LABELS} origin={origin} secrets={secrets} keyring={keyring} />
        </details>
        {(showsSecrets || hasAny(secrets)) && <Destination origin={origin} />}
      </form>

      {lookup ? (
        <Outcome key={lookup} lookup={lookup} workspace={workspace} />
      ) : (
        <div class="empty">
          <h2>See what a provider offers</h2>
          <p>Type its domain, the URL of a descriptor, or the address of a registry.</p>
          <div class="tools">
            {Object.entries(DEMOS).map(([host, label]) => (
              <button onClick={() => workspace.list(host, { isAnonymous: true })}>{label}</button>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

function Outcome({ lookup, workspace }: { lookup: Lookup; workspace: Workspace }) {
  const { task, target, reason } = lookup;
  const { state } = task;
  const retry = () => workspace.list(target);
  if (state.status === "waiting") return <Waiting task={task} what={`Asking ${clipped(withoutQuery(target), 200)}`} />;
  if (state.status === "failed") {
    const failure = state.error instanceof ReadingError ? state.error : new ReadingError(state.error);
    return <ReadingFailure failure={failure} workspace={workspace} takesCredentials onRetry={retry} />;
  }
  if (state.status === "done" && state.value)
    return <Skills found={state.value} target={target} workspace={workspace} />;
  const unconfirmed =
    reason === "link"
      ? "The link has filled in the address."
      : "The address is filled in, without any query that it had.";
  return (
    <p class="empty" role="status">
      {state.status === "cancelled" ? "You stopped waiting." : unconfirmed} Press Enter in the address to fetch it.
    </p>
  );
}

function Skills({ found, target, workspace }: { found: Found; target: string; workspace: Workspace }) {
  const { source } = found.discovery;
  const openServedText = () => workspace.open(readable(found.text ?? ""));
  function edit(entry: SkillEntry) {
    if (source === "descriptor") return openServedText();
    const what = `the descriptor of ${clipped(entry.name, 200)}`;
    workspace.openWhenRead(what, (signal) => descriptorText(entry, workspace.keyring, signal));
  }
  function tryOut(entry: SkillEntry) {
    const url = entry.descriptor_url;
    // A registry has one URL for all skills with the same id, so only their descriptors tell them apart.
    const sharesUrl = found.discovery.skills.some((other) => other !== entry && other.descriptor_url === url);
    workspace.tryOut(sharesUrl && entry.descriptor ? { text: JSON.stringify(entry.descriptor) } : { url, entry });
  }
  return (
    <Listing found={found} onTry={tryOut} onEdit={edit}>
      {source === "index" && <button onClick={openServedText}>Open index in editor</button>}
      <ShareButton shared={{ target }} keyring={workspace.keyring} />
    </Listing>
  );
}
