// Where credentials are typed, and the list of the origins that hold some.
import { DEMO_KEY, isDemo } from "../demo/address.js";
import type { Keyring, Secrets } from "../keyring.js";

interface SecretFieldsProps {
  /** The label of each field that is shown. */
  labels: Partial<Record<keyof Secrets, string>>;
  origin: string | undefined;
  secrets: Secrets;
  keyring: Keyring;
}

export function SecretFields({ labels, origin, secrets, keyring }: SecretFieldsProps) {
  const change = (changes: Partial<Secrets>) => keyring.set(origin, { ...secrets, ...changes });
  return (
    <div class="secret-fields">
      {(Object.entries(labels) as [keyof Secrets, string][]).map(([name, label]) => (
        <label class="field">
          <span>{label}</span>
          <input
            {...(name === "header" ? { type: "text", placeholder: "X-API-Key" } : { type: "password" })}
            value={secrets[name]}
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => change({ [name]: event.currentTarget.value })}
          />
        </label>
      ))}
      {origin && isDemo(origin) && (
        <button type="button" onClick={() => change({ key: DEMO_KEY })}>
          Use the demo's key
        </button>
      )}
    </div>
  );
}

/** Moves the focus to the first secret's field in the view that holds `button`. */
export function focusSecretField(button: Element): void {
  const field = button.closest("[role=tabpanel]")?.querySelector<HTMLElement>(".secret-fields [type=password]");
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
}

export function Destination({ origin }: { origin: string | undefined }) {
  if (!origin) return <p class="hint">Credentials go only to the origin that you type above.</p>;
  return (
    <p class="hint">
      Credentials go only to <strong>{origin}</strong>. They never enter a link or storage.
    </p>
  );
}

export function HeldKeys({ keyring }: { keyring: Keyring }) {
  const { origins } = keyring;
  if (origins.length === 0) return null;
  return (
    <div class="held-keys">
      <span>Until this page closes, it holds a key for</span>
      <ul aria-label="Origins that hold a key">
        {origins.map((origin) => (
          <li key={origin}>
            <code>{origin}</code>
            <button class="small" aria-label={`Forget the key for ${origin}`} onClick={() => keyring.forget(origin)}>
              Forget
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
