// Share links. `docs/playground.md` describes the format, and `tests/samples` keeps one of each version.
import { VIEWS, type View } from "./navigation.js";
import { DOCUMENT_BYTES, readUpTo } from "./streams.js";

export type Shared = { document: string } | { target: string };

/** `readDocument` rejects with a `LinkError` if the link cannot be opened. */
export type Link = { view: View } | { target: string } | { readDocument(): Promise<string> };

export class LinkError extends Error {
  /** `repaired` is the fragment as it was probably meant. */
  constructor(
    message: string,
    readonly repaired?: string,
  ) {
    super(message);
  }
}

const FORMAT = 1;
const LONGEST_LINK = 100_000;
const DAMAGED = "This link is damaged. It may have been cut short.";

async function pack(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await (await readUpTo(packed, LONGEST_LINK)).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<string> {
  let document: Blob;
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
    document = await readUpTo(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
      DOCUMENT_BYTES,
    );
  } catch {
    throw new LinkError(DAMAGED);
  }
  if (document.size > DOCUMENT_BYTES) throw new LinkError("This link's document is larger than 8 MiB.");
  return document.text();
}

/** Returns `undefined` if the link would be too long. */
export async function writeLink(shared: Shared): Promise<string | undefined> {
  const held = "document" in shared ? { document: await pack(shared.document) } : shared;
  const link = `${location.origin}${location.pathname}#${new URLSearchParams({ v: String(FORMAT), ...held })}`;
  return link.length > LONGEST_LINK ? undefined : link;
}

/** Reads a share link, or the address of a view. */
export function readLink(fragment: string): Link {
  const fields = new URLSearchParams(fragment.slice(1));
  const [version, view, target] = ["v", "view", "target"].map((name) => fields.get(name));
  const broken = (error: LinkError) => ({ readDocument: () => Promise.reject(error) });
  if (fields.size === 0) return { view: "validate" };
  if (view && Object.hasOwn(VIEWS, view)) return view === "discover" && target ? { target } : { view: view as View };
  if (Number(version) === FORMAT)
    return target ? { target } : { readDocument: () => unpack(fields.get("document") ?? "") };
  if (Number(version) > FORMAT) return broken(new LinkError("A later version of the playground made this link."));
  // Reading the fields has decoded it once, and left the whole of it as the first name.
  const [decoded = ""] = fields.keys();
  if (!/^v=\d+&/.test(decoded)) return broken(new LinkError(DAMAGED));
  const message = "This link is damaged: it was percent-encoded on its way, as some mail and chat programs do.";
  return broken(new LinkError(message, `#${decoded}`));
}
