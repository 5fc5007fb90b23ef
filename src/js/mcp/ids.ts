// A skill's id depends on its own tool alone, so it stays the same as other tools come and go.

/** With a prefix of at most this, a dot and a name, an id stays within the protocol's 256 characters. */
export const LONGEST_PREFIX = 120;
const LONGEST_NAME = 128;
const DIGEST_BYTES = 4;

const withPlainCharacters = (text: string) => text.replace(/[^\w.-]+/g, "-");

/** `mcp-servers/everything` gives `mcp-servers.everything`. */
export function prefixOf(serverName: string): string {
  const labels = serverName.slice(0, LONGEST_PREFIX).split(/[/.]/);
  const plain = labels.map((label) => withPlainCharacters(label.toLowerCase()).replace(/^-+|-+$/g, ""));
  return plain.filter(Boolean).join(".").slice(0, LONGEST_PREFIX) || "mcp";
}

export async function idOf(prefix: string, toolName: string): Promise<string> {
  const name = withPlainCharacters(toolName);
  if (name === toolName && name.length <= LONGEST_NAME) return `${prefix}.${name}`;
  // Two names may be changed into the same one, so a digest of the real name keeps them apart.
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(toolName)));
  const hex = Array.from(new Uint8Array(digest, 0, DIGEST_BYTES), (byte) => byte.toString(16).padStart(2, "0"));
  return `${prefix}.${name.slice(0, LONGEST_NAME - 2 * DIGEST_BYTES - 1)}-${hex.join("")}`;
}
