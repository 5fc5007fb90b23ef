// Share links. `docs/playground.md` describes the format, and `tests/samples` keeps one of each version.
import { DOCUMENT_BYTES, readUpTo } from "./streams.js";
import { announce, copy } from "./ui/announcements.js";

export type Shared = { document: string } | { target: string };

const FORMAT = "1";
const LONGEST_LINK = 100_000;

async function pack(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await (await readUpTo(packed, LONGEST_LINK)).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(packed: string): Promise<Blob> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  return readUpTo(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")), DOCUMENT_BYTES);
}

/** Puts the link in the address bar, and on the clipboard. */
export async function shareLink(shared: Shared): Promise<void> {
  const held = "document" in shared ? { document: await pack(shared.document) } : shared;
  const link = `${location.origin}${location.pathname}#${new URLSearchParams({ v: FORMAT, ...held })}`;
  if (link.length > LONGEST_LINK) return announce("This is too large for a link. Download it instead.");
  history.replaceState(null, "", link);
  await copy(link, "Link copied.", "The link is in the address bar.");
}

/** Returns `undefined` for a fragment that is not a share link. */
export async function readLink(fragment: string): Promise<Shared | { problem: string } | undefined> {
  const fields = new URLSearchParams(fragment.slice(1));
  if (!fields.has("v")) return undefined;
  if (fields.get("v") !== FORMAT) return { problem: "A later version of the playground made this link." };
  const target = fields.get("target");
  if (target) return { target };
  try {
    const document = await unpack(fields.get("document") ?? "");
    if (document.size > DOCUMENT_BYTES) return { problem: "This link's document is larger than 8 MiB." };
    return { document: await document.text() };
  } catch {
    return { problem: "This link is damaged. It may have been cut short." };
  }
}
