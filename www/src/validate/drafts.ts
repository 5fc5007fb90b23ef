// The documents that have been in the editor. They are saved for this tab, so that a reload and Back find them again.
// `docs/playground.md` describes the stored format, and `tests/samples` keeps one of each version.
import { redact } from "../redaction.js";
import { redraw } from "../redraw.js";

const FORMAT = 1;
const PREFIX = "skill-sharing/draft/";
const KEPT_DRAFTS = 30;
const SAVING_PAUSE_MS = 200;

/** A newer draft has a higher id. */
export class Drafts {
  #texts = new Map<number, string>();
  #unsaved = new Set<number>();
  #refused = new Set<number>();
  #redacted = new Set<number>();
  #timer: number | undefined;
  #latest = 1;
  /** The id of the text that the page starts with, which is not saved until it is edited. */
  #first = 1;

  /** `secrets` gives the values that must not be saved. */
  constructor(
    private readonly firstText: string,
    private readonly secrets: () => string[],
  ) {
    for (const [id, text] of readSaved()) {
      this.#latest = Math.max(this.#latest, text === undefined ? id + 1 : id);
      if (text === undefined) this.#first = id + 1;
      else this.#texts.set(id, text);
    }
    addEventListener("pagehide", () => this.#save());
  }

  get latest(): number {
    return this.#latest;
  }

  /** The one that was changed last comes first. */
  get all(): [id: number, text: string][] {
    return [...this.#texts].toReversed();
  }

  get(id: number): string {
    return this.#texts.get(id) ?? (this.isLost(id) ? "" : this.firstText);
  }

  /** Whether it was dropped for lack of room. The browser's history may still lead to it. */
  isLost(id: number): boolean {
    return !this.#texts.has(id) && id !== this.#first;
  }

  /** Whether it is saved with a secret left out. */
  isRedacted(id: number): boolean {
    return this.#redacted.has(id);
  }

  /** Whether the browser would not store it, so that a reload would lose it. */
  isRefused(id: number): boolean {
    return this.#refused.has(id);
  }

  /** Line ends become those of the editor, so that a problem's offset is the same in both. */
  add(text: string): number {
    // Counting on from the saved drafts could reuse the id of a lost one, which the history still holds.
    this.#latest = Math.max(this.#latest + 1, Date.now());
    this.set(this.#latest, text.replace(/\r\n?/g, "\n"));
    return this.#latest;
  }

  set(id: number, text: string): void {
    // The map keeps its drafts in the order of their last change.
    this.#texts.delete(id);
    this.#texts.set(id, text);
    this.#unsaved.add(id);
    this.#saveSoon();
  }

  /** For when the secrets have changed, as a saved draft may hold a new one. */
  saveAllSoon(): void {
    this.#unsaved = new Set(this.#texts.keys());
    this.#saveSoon();
  }

  #saveSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SAVING_PAUSE_MS);
  }

  #save(): void {
    for (const id of [...this.#texts.keys()].slice(0, -KEPT_DRAFTS)) {
      this.#texts.delete(id);
      remove(id);
    }
    for (const id of this.#texts.keys()) {
      if (this.#unsaved.delete(id)) this.#write(id);
    }
    redraw();
  }

  /** If the storage is full, older drafts give way, unless even that leaves too little room. They stay in memory. */
  #write(id: number): void {
    const value = this.#stored(id);
    const removed: number[] = [];
    for (const older of this.#texts.keys()) {
      if (this.#store(id, value)) return;
      // The last to go is this draft's own earlier state, which a reload must not pass off as the latest.
      remove(older);
      if (older === id) break;
      this.#refused.add(older);
      removed.push(older);
    }
    for (const older of removed.toReversed()) this.#store(older, this.#stored(older));
  }

  #stored(id: number): string {
    const text = redact(this.get(id), this.secrets());
    if (text === this.get(id)) this.#redacted.delete(id);
    else this.#redacted.add(id);
    return JSON.stringify({ format: FORMAT, text });
  }

  #store(id: number, value: string): boolean {
    try {
      sessionStorage.setItem(PREFIX + id, value);
      this.#refused.delete(id);
      return true;
    } catch {
      this.#refused.add(id);
      return false;
    }
  }
}

/** A draft of a later format has no text, and is left as it is. */
function readSaved(): [id: number, text: string | undefined][] {
  try {
    const saved = Object.entries<string>(sessionStorage).filter(([key]) => key.startsWith(PREFIX));
    const drafts = saved.map(([key, value]): [number, string | undefined] => {
      const { format, text } = JSON.parse(value);
      return [Number(key.slice(PREFIX.length)), format === FORMAT ? text : undefined];
    });
    return drafts.toSorted(([one], [other]) => one - other);
  } catch {
    // A browser that blocks storage throws as soon as it is named.
    return [];
  }
}

function remove(id: number): void {
  try {
    sessionStorage.removeItem(PREFIX + id);
  } catch {
    // Storage is blocked, so there is nothing to remove.
  }
}
