// All that the visitor is working on, and the actions that lead from one view to another.
import { Lookup } from "./discover/lookup.js";
import { Keyring } from "./keyring.js";
import { readLink } from "./links.js";
import { type Place, type View, readPlace, writePlace } from "./navigation.js";
import { publicPart } from "./redaction.js";
import { redraw } from "./redraw.js";
import { Task } from "./task.js";
import { type SkillSource, Trial } from "./try/trial.js";
import { announce } from "./ui/announcements.js";
import { Drafts } from "./validate/drafts.js";
import { SAMPLES } from "./validate/samples.js";

/** A document on its way into the editor. `what` names it, as in "the link". */
export interface Opening {
  what: string;
  task: Task<string>;
  retry(): void;
}

/** Older ones are made again if the visitor goes back that far. An index may take megabytes. */
const KEPT_LOOKUPS = 10;

export class Workspace {
  readonly keyring: Keyring = new Keyring(() => this.drafts.saveAllSoon());
  readonly drafts: Drafts = new Drafts(SAMPLES[0].text, () => this.keyring.values);
  /** While this is set, the editor's text is not the document that was asked for, so it gets no verdict. */
  opening: Opening | undefined;
  /** What stands in the field under Discover. */
  address = "";

  #place: Place = { view: "validate", draft: this.drafts.latest };
  #lookups = new Map<number, Lookup>();
  #trials = new Map<number, Trial>();

  constructor() {
    const saved = readPlace();
    if (saved) this.#restore(saved);
    else this.followLink(location.hash);
    addEventListener("popstate", () => this.#onHistoryMove());
  }

  get view(): View {
    return this.#place.view;
  }

  /** It changes when another document takes the editor's place. */
  get draftId(): number {
    return this.#place.draft;
  }

  get text(): string {
    return this.drafts.get(this.draftId);
  }

  get lookup(): Lookup | undefined {
    return this.#lookups.get(this.#place.listing?.id ?? NaN);
  }

  get trial(): Trial | undefined {
    return this.#trials.get(this.#place.skill?.id ?? NaN);
  }

  show(view: View): void {
    if (view !== this.view) this.#go({ view }, "push");
  }

  /** What the visitor types is newer than any document that is still on its way. */
  edit(text: string): void {
    if (this.opening?.task.isWaiting) announce(`You typed, so ${this.opening.what} was not opened.`);
    this.drafts.set(this.draftId, text);
    this.stopOpening();
  }

  /** The document that was in the editor stays one step back in the history. */
  open(text: string): void {
    this.stopOpening();
    this.#go({ view: "validate", draft: this.drafts.add(text) }, "push");
  }

  reopen(draft: number): void {
    this.stopOpening();
    this.#go({ draft }, "push");
  }

  openWhenRead(what: string, read: (signal: AbortSignal) => Promise<string>, how: "push" | "replace" = "push"): void {
    this.stopOpening();
    this.#go({ view: "validate" }, how);
    const task = new Task(read, (text) => {
      this.opening = undefined;
      this.#go({ draft: this.drafts.add(text) }, "replace");
    });
    this.opening = { what, task, retry: () => this.openWhenRead(what, read, "replace") };
  }

  stopOpening(): void {
    this.opening?.task.cancel();
    this.opening = undefined;
    redraw();
  }

  typeAddress(address: string): void {
    // A key that waits for an address was meant for the one that is being typed, not for one that replaces it.
    const isSameAddress = address !== "" && (address.startsWith(this.address) || this.address.startsWith(address));
    if (!isSameAddress) this.keyring.dropUnassigned();
    this.address = address;
    redraw();
  }

  list(target: string, { isAnonymous = false } = {}): void {
    // The key under the field is for the address in the field, and a retry may be for another.
    if (target !== this.address) this.keyring.dropUnassigned();
    const isRepeat = this.view === "discover" && this.lookup?.target === target;
    this.#list(new Lookup(target, this.keyring, isAnonymous ? "anonymous" : "typed"), isRepeat ? "replace" : "push");
  }

  /** A skill that was tried before keeps its form and its call. */
  tryOut(source: SkillSource): void {
    const [id = Math.random(), trial] = [...this.#trials].find(([, other]) => other.isOf(source)) ?? [];
    if (trial) trial.reload(source);
    else this.#trials.set(id, new Trial(source, this.keyring));
    const url = "text" in source ? undefined : source.url;
    const isPublic = url !== undefined && publicPart(url, this.keyring.values) === url;
    const isDraft = "text" in source && source.text === this.text;
    this.#go({ view: "try", skill: { id, ...(isPublic && { url }), ...(isDraft && { draft: this.draftId }) } }, "push");
  }

  followLink(fragment: string): void {
    const link = readLink(fragment);
    if ("readDocument" in link) this.openWhenRead("the link", link.readDocument, "replace");
    else if ("target" in link) this.#list(new Lookup(link.target, this.keyring, "link"), "replace");
    else this.#go({ view: link.view }, "replace");
  }

  #list(lookup: Lookup, how: "push" | "replace"): void {
    this.lookup?.task.cancel();
    const id = Math.random();
    this.#keepLookup(id, lookup);
    this.address = lookup.target;
    const target = publicPart(lookup.target, this.keyring.values);
    // An address from a link that has not been confirmed must not be fetched by a reload either.
    const isWhole = lookup.reason !== "link" && target === lookup.target.trim();
    this.#go({ view: "discover", listing: { id, target, isWhole } }, how);
  }

  #keepLookup(id: number, lookup: Lookup): void {
    this.#lookups.set(id, lookup);
    for (const old of [...this.#lookups.keys()].slice(0, -KEPT_LOOKUPS)) this.#lookups.delete(old);
  }

  /** Only the entry's own view goes back in time. The others stay as they are, so a running call stays in sight. */
  #onHistoryMove(): void {
    const place = readPlace();
    if (!place) return this.followLink(location.hash);
    this.stopOpening();
    const { view, draft, listing, skill } = place;
    this.#restore({ ...this.#place, view, ...{ validate: { draft }, discover: { listing }, try: { skill } }[view] });
  }

  #restore(place: Place): void {
    const isOtherListing = place.listing?.id !== this.#place.listing?.id;
    this.#place = place;
    if (isOtherListing) {
      this.address = this.lookup?.target ?? place.listing?.target ?? "";
      // The visitor did not type this address, so a key that waits for one is not meant for it.
      this.keyring.dropUnassigned();
    }
    this.#go({}, "replace");
  }

  #go(changes: Partial<Place>, how: "push" | "replace"): void {
    const isOtherView = changes.view !== undefined && changes.view !== this.view;
    // The history entry that is left behind cannot be changed later, so it could never show the document.
    if (isOtherView && this.opening?.task.isWaiting) {
      announce(`You left the editor, so ${this.opening.what} was not opened.`);
      this.stopOpening();
    }
    this.#place = { ...this.#place, ...changes };
    writePlace(this.#place, how);
    // The browser has noted how far the earlier view was scrolled, and Back returns there.
    if (isOtherView) scrollTo(0, 0);
    this.#revive();
    redraw();
  }

  /** After a reload, what a view showed is fetched again when that view is first seen. */
  #revive(): void {
    const { view, listing, skill } = this.#place;
    if (view === "discover" && listing?.target && !this.lookup) {
      this.#keepLookup(listing.id, new Lookup(listing.target, this.keyring, listing.isWhole ? "restored" : "partial"));
    }
    if (view === "try" && skill && !this.trial) {
      if (skill.url) this.#trials.set(skill.id, new Trial({ url: skill.url }, this.keyring));
      if (skill.draft) this.#trials.set(skill.id, new Trial({ text: this.drafts.get(skill.draft) }, this.keyring));
    }
  }
}
