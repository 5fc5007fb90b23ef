// A tool's name depends on its own skill alone, so it stays the same as others come and go.

/** Some model APIs want a letter first. With no "_" or ".." in the id, no two ids give one name. */
const PLAIN_ID = /^[A-Za-z][A-Za-z0-9-]*(\.[A-Za-z0-9-]+)*$/;
const LONGEST_NAME = 64;
const DIGEST_BYTES = 8;
const SUFFIX_LENGTH = "__".length + 2 * DIGEST_BYTES;

/** The least `maxNameLength`. It leaves room for the digest, and a little of the id. */
export const SHORTEST_LIMIT = 20;

export interface Naming {
  maxNameLength?: number | undefined;
  /** The name of a tool of ours that stands beside the skills' tools. */
  reservedName?: string | undefined;
}

/** `provider` is given where skills of several providers stand together, as ids are then not unique. */
export async function nameOf(id: string, provider: string | undefined, naming: Naming = {}): Promise<string> {
  const plain = provider === undefined ? plainName(id, naming) : undefined;
  if (plain) return plain;
  // A stranger must not be able to find an id that takes another's name.
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify([provider, id])));
  return `${stemOf(id, naming)}__${hexOf(new Uint8Array(digest, 0, DIGEST_BYTES))}`;
}

/** Whether a skill of this id could have this name. To be sure takes its descriptor, which names its provider. */
export function mayBeNamed(id: string, name: string, naming: Naming): boolean {
  return name === plainName(id, naming) || name.slice(0, -2 * DIGEST_BYTES) === `${stemOf(id, naming)}__`;
}

/** The words of the id that a name was made from. */
export const wordsOf = (name: string): string => name.replace(/__[\da-f]+$/, "").replaceAll("_", " ");

export const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

const limitOf = ({ maxNameLength }: Naming) => Math.min(maxNameLength ?? LONGEST_NAME, LONGEST_NAME);

function plainName(id: string, naming: Naming): string | undefined {
  const name = id.replaceAll(".", "_");
  return id.length <= limitOf(naming) && PLAIN_ID.test(id) && name !== naming.reservedName ? name : undefined;
}

/** An id's end says most about the skill. */
function stemOf(id: string, naming: Naming): string {
  const room = limitOf(naming) - SUFFIX_LENGTH;
  const end = id.replace(/[^A-Za-z0-9-]+/g, "_").slice(-room);
  return end.replace(/^[^A-Za-z]+/, "") || "skill".slice(0, room);
}
