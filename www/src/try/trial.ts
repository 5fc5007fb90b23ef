// One skill that the visitor is trying: its descriptor, what its form holds, and its latest call.
import { type SkillDescriptor, type SkillEntry, getDescriptor } from "skill-sharing";
import type { Keyring } from "../keyring.js";
import { LEAVE_IT_TO_THE_VISITOR, Recorder } from "../network.js";
import { redraw } from "../redraw.js";
import { Task } from "../task.js";
import { Call } from "./call.js";
import { type CheckedForm, checkForm } from "./entries.js";

/** A descriptor's text from the editor, or its URL, with the entry that listed it if there was one. */
export type SkillSource = { text: string } | { url: string; entry?: SkillEntry };

export class Trial {
  /** It fails with a `ReadingError`. */
  descriptor: Task<SkillDescriptor>;
  /** What each control holds, by the name of its input. */
  entries: ReadonlyMap<string, string> = new Map();
  /** The check of those entries, which may have to download the schema engine. */
  check: Task<CheckedForm> | undefined;
  /** Whether Call was pressed, so that even untouched fields show their errors. */
  wasSubmitted = false;
  /** Whether a call is to start as soon as the check ends. */
  isCallPending = false;
  call: Call | undefined;

  constructor(
    private source: SkillSource,
    private readonly keyring: Keyring,
  ) {
    this.descriptor = this.#read();
  }

  get url(): string | undefined {
    return "url" in this.source ? this.source.url : undefined;
  }

  get isBusy(): boolean {
    return this.isCallPending || Boolean(this.call?.task.isWaiting);
  }

  isOf(other: SkillSource): boolean {
    return "url" in other ? other.url === this.url : "text" in this.source && this.source.text === other.text;
  }

  /** Reads the descriptor again, as its author may have changed it, unless a call is under way. */
  reload(source = this.source): void {
    if (this.isBusy) return;
    this.descriptor.cancel();
    this.source = source;
    this.descriptor = this.#read();
    redraw();
  }

  /** `undefined` empties the control. */
  change(name: string, entry: string | undefined): void {
    const entries = new Map(this.entries);
    if (entry === undefined) entries.delete(name);
    else entries.set(name, entry);
    this.entries = entries;
    this.isCallPending = false;
    this.#check();
  }

  /** `onInvalid` is called if the form has errors, and nothing is sent. */
  submit(onInvalid: () => void): void {
    if (this.isBusy) return;
    this.wasSubmitted = this.isCallPending = true;
    this.#check((skill, { inputs, problems }) => {
      if (!this.isCallPending) return;
      this.isCallPending = false;
      if (problems.size > 0) onInvalid();
      else this.call = new Call(skill, inputs, this.keyring);
    });
  }

  cancel(): void {
    this.isCallPending = false;
    this.call?.cancel();
    redraw();
  }

  #check(onChecked?: (skill: SkillDescriptor, form: CheckedForm) => void): void {
    const skill = this.descriptor.value;
    this.check?.cancel();
    this.check =
      skill &&
      new Task(
        () => checkForm(skill, this.entries),
        (form) => onChecked?.(skill, form),
      );
    redraw();
  }

  #read(): Task<SkillDescriptor> {
    return new Task(
      (signal) => readDescriptor(this.source, this.keyring, signal),
      () => this.#check(),
    );
  }
}

async function readDescriptor(source: SkillSource, keyring: Keyring, signal: AbortSignal): Promise<SkillDescriptor> {
  const recorder = new Recorder();
  try {
    // As bytes, the text reaches the library with its long integers whole, and it leaves out a default that it would round.
    if ("text" in source) return await getDescriptor(new TextEncoder().encode(source.text) as unknown as SkillEntry);
    const credentials = keyring.credentialsFor(new URL(source.url).origin);
    const options = { ...LEAVE_IT_TO_THE_VISITOR, credentials, fetch: recorder.fetch, signal };
    return await getDescriptor(source.entry ?? source.url, options);
  } catch (error) {
    throw await recorder.failure(error);
  }
}
