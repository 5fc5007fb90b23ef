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
import { Recorder } from "../network.js";

/** `text` is the document that was served, where there is one for the editor. */
export type LookupResult = { text: string | undefined } & ({ discovery: Discovery } | { error: unknown });

/** The URL that the library would ask first. Nothing is sent. */
export async function addressOf(target: string): Promise<URL | undefined> {
  let address: URL | undefined;
  await discover(target, { allowHttp: true, allowUrl: (url) => ((address = url), false) }).catch(() => {});
  return address;
}

export const isWellKnown = ({ pathname }: URL): boolean => pathname === "/.well-known/skill-sharing";

function mayBeARegistry(error: unknown, address: URL): boolean {
  if (!(error instanceof SkillError)) return false;
  const isAbsent = error.code === "SKILL_NOT_FOUND" || ["html-page", "not-json", "network"].includes(error.reason);
  return isAbsent || (error.reason === "invalid-document" && !isWellKnown(address));
}

export async function lookUp(target: string, address: URL | undefined, options: CommonOptions): Promise<LookupResult> {
  const recorder = new Recorder();
  try {
    return { discovery: await discover(target, { ...options, fetch: recorder.fetch }), text: await recorder.text };
  } catch (error) {
    const hasJson =
      error instanceof SkillError && ["invalid-document", "not-json", "unsupported", "document"].includes(error.reason);
    const failure = { error, text: hasJson ? await recorder.text : undefined };
    if (!address || !mayBeARegistry(error, address)) return failure;
    const path = isWellKnown(address) ? "" : address.pathname.replace(/\/skills\/?$/, "");
    const registry = address.origin + path + address.search;
    return discover({ registry }, { ...options, fetch: recorder.fetch }).then(
      (discovery) => ({ discovery, text: undefined }),
      () => failure,
    );
  }
}

/** An entry's descriptor as its server wrote it, even if it is not valid. */
export async function descriptorText(entry: SkillEntry, options: CommonOptions): Promise<string> {
  if (entry.descriptor) return JSON.stringify(entry.descriptor, null, 2);
  const recorder = new Recorder();
  await getDescriptor(entry, { ...options, fetch: recorder.fetch }).catch((error) => {
    if (!recorder.text) throw error;
  });
  return readable((await recorder.text) ?? "");
}
