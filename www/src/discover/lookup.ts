// Lists the skills at a typed address, which may be a domain, a document's URL or a registry.
import {
  type CommonOptions,
  type Discovery,
  type SkillEntry,
  SkillError,
  discover,
  getDescriptor,
} from "skill-sharing";
import { readable } from "../format.js";
import { type Keyring, hasAny } from "../keyring.js";
import { LEAVE_IT_TO_THE_VISITOR, Recorder } from "../network.js";
import { secretsInQuery } from "../redaction.js";
import { Task } from "../task.js";

export interface Found {
  discovery: Discovery;
  /** The index or the descriptor as it was served. */
  text: string | undefined;
  /** Whether a registry may have further pages that the browser does not let us see. */
  mayHaveMore: boolean;
}

/**
 * Why an address is looked up. Only `typed` sends credentials. `restored` follows a reload, and so does `partial`, for
 * an address that may lack its query or was never confirmed.
 */
export type LookupReason = "typed" | "anonymous" | "restored" | "partial" | "link";

/** No registry has pages that are shorter than this. */
const SHORTEST_PAGE = 10;

export class Lookup {
  /** It fails with a `ReadingError`. Its value is `undefined` if the visitor must confirm the address first. */
  readonly task: Task<Found | undefined>;

  constructor(
    readonly target: string,
    keyring: Keyring,
    readonly reason: LookupReason,
  ) {
    if (reason !== "typed") keyring.dropUnassigned();
    this.task = new Task(async (signal) => {
      const address = await addressOf(target);
      // Any other URL could be a skill's endpoint, which a link must never call.
      const isHarmless = address && isWellKnown(address) && !address.search;
      if ((reason === "link" || reason === "partial") && !isHarmless) return undefined;
      if (address) keyring.noteSent(secretsInQuery(address));
      const credentials = address && reason === "typed" ? credentialsShownFor(address.origin, keyring) : undefined;
      return lookUp(target, address, { ...LEAVE_IT_TO_THE_VISITOR, credentials, signal });
    });
  }
}

/** A key that was typed before any address belongs to the first one that is listed. */
function credentialsShownFor(origin: string, keyring: Keyring) {
  const shown = keyring.shownFor(origin);
  if (hasAny(shown)) keyring.set(origin, shown);
  return keyring.credentialsFor(origin);
}

/** The URL that the library would ask first. Nothing is sent. */
export async function addressOf(target: string): Promise<URL | undefined> {
  let address: URL | undefined;
  await discover(target, { allowHttp: true, allowUrl: (url) => ((address = url), false) }).catch(() => {});
  return address;
}

const isWellKnown = ({ pathname }: URL): boolean => pathname === "/.well-known/skill-sharing";

/** Whether an error shows only that the address has nothing for us. */
function isAbsent(error: unknown): boolean {
  return (
    error instanceof SkillError && (error.code === "SKILL_NOT_FOUND" || ["html-page", "network"].includes(error.reason))
  );
}

/** A broken index must be shown as that, even if its site has a registry too. */
function mayBeARegistry(error: unknown, address: URL, text = ""): boolean {
  if (isAbsent(error)) return true;
  if (!(error instanceof SkillError)) return false;
  if (error.reason === "not-json") return !text.includes("{");
  return error.reason === "invalid-document" && !isWellKnown(address) && !("provider" in Object(JSON.parse(text)));
}

async function lookUp(target: string, address: URL | undefined, options: CommonOptions): Promise<Found> {
  const recorder = new Recorder();
  try {
    const discovery = await discover(target, { ...options, fetch: recorder.fetch });
    return { discovery, text: await recorder.text, mayHaveMore: false };
  } catch (error) {
    const failure = await recorder.failure(error);
    if (!address || !mayBeARegistry(error, address, failure.text)) throw failure;
    return lookUpRegistry(address, options, failure);
  }
}

/** `firstFailure` is what came of reading the address as a provider's. */
async function lookUpRegistry(address: URL, options: CommonOptions, firstFailure: unknown): Promise<Found> {
  const path = isWellKnown(address) ? "" : address.pathname.replace(/\/skills\/?$/, "");
  const recorder = new Recorder();
  try {
    const registry = address.origin + path + address.search;
    const discovery = await discover({ registry }, { ...options, fetch: recorder.fetch });
    const isFullPage = discovery.skills.length + discovery.rejected.length >= SHORTEST_PAGE;
    const isCutShort = discovery.warnings.some(({ code }) => code === "more-pages");
    return { discovery, text: undefined, mayHaveMore: isCutShort || (isFullPage && !recorder.sawLinkHeader) };
  } catch (error) {
    // A status such as 401 or 503 shows that there is something, and says more than "no index".
    const isARegistrysRefusal = error instanceof SkillError && error.reason === "http" && !isAbsent(error);
    throw isARegistrysRefusal ? await recorder.failure(error) : firstFailure;
  }
}

/** An entry's descriptor as its server wrote it, even if it is not valid. It rejects with a `ReadingError`. */
export async function descriptorText(entry: SkillEntry, keyring: Keyring, signal: AbortSignal): Promise<string> {
  if (entry.descriptor) return JSON.stringify(entry.descriptor, null, 2);
  const recorder = new Recorder();
  const credentials = keyring.credentialsFor(new URL(entry.descriptor_url).origin);
  try {
    await getDescriptor(entry, { ...LEAVE_IT_TO_THE_VISITOR, credentials, signal, fetch: recorder.fetch });
  } catch (error) {
    const isIncomplete = error instanceof SkillError && ["too-large", "network"].includes(error.reason);
    if (!recorder.text || isIncomplete) throw await recorder.failure(error);
  }
  return readable((await recorder.text) ?? "");
}
