// The Share button, which warns before a link could give a key away.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Keyring } from "../keyring.js";
import { type Shared, writeLink } from "../links.js";
import { publicPart, redact } from "../redaction.js";
import { announce } from "./announcements.js";
import { Code } from "./text.js";

interface Question {
  title: string;
  text: string;
  choices?: Record<string, Shared>;
  /** For the visitor to copy by hand. */
  link?: string;
}

function warningFor(shared: Shared, secrets: string[]): Question | undefined {
  if ("document" in shared) {
    const document = redact(shared.document, secrets);
    if (document === shared.document) return undefined;
    const text = "Anyone who has a link can read it, so this one will show [redacted] in the key's place.";
    return { title: "This document holds one of your keys", text, choices: { "Share without the key": { document } } };
  }
  const target = publicPart(shared.target, secrets);
  if (target === shared.target.trim()) return undefined;
  return {
    title: "This address may hold a key",
    text: "Anyone who has a link can read the whole address, and a query often holds a key.",
    choices: { ...(target && { "Share without the query": { target } }), "Share the whole address": shared },
  };
}

export function ShareButton({ shared, keyring }: { shared: Shared; keyring: Keyring }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [question, setQuestion] = useState<Question>();
  useLayoutEffect(() => (question ? dialog.current?.showModal() : dialog.current?.close()), [question]);

  async function share(chosen: Shared) {
    setQuestion(undefined);
    const link = await writeLink(chosen);
    if (!link) return announce("This is too large for a link. Download it instead.");
    try {
      await navigator.clipboard.writeText(link);
      announce("Link copied.");
    } catch {
      setQuestion({ title: "Here is the link", text: "The browser did not allow copying, so select it.", link });
    }
  }

  function onClick() {
    const warning = warningFor(shared, keyring.values);
    if (warning) setQuestion(warning);
    else void share(shared);
  }

  return (
    <>
      <button onClick={onClick}>Share</button>
      <dialog ref={dialog} class="card" aria-label={question?.title} onClose={() => setQuestion(undefined)}>
        {question && (
          <div class="stack">
            <h2>{question.title}</h2>
            <p>{question.text}</p>
            {question.link && <Code text={question.link} name="the link" pageLength={Infinity} />}
            <div class="tools">
              {Object.entries(question.choices ?? {}).map(([label, chosen], index) => (
                <button class={index === 0 ? "primary" : ""} onClick={() => share(chosen)}>
                  {label}
                </button>
              ))}
              <button onClick={() => setQuestion(undefined)}>Close</button>
            </div>
          </div>
        )}
      </dialog>
    </>
  );
}
