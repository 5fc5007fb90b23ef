// Splits a list of tools into pages that each fit in one MCP message.
import type { ToolDefinition } from "../tools/types.js";
import { MESSAGE_BYTES, bytesOf } from "./results.js";

export const UNKNOWN_CURSOR = "The cursor is not one of this server's.";

export interface Listed {
  /** What a page that starts with this item is asked for by. */
  cursor: string;
  /** It is called only if the item may be on the page, and returns null for one that gives no tool. */
  define(): ToolDefinition | Promise<ToolDefinition | null>;
}

/** Returns `undefined` if no item has this cursor. */
export async function pageOf(
  items: Listed[],
  cursor: string | undefined,
): Promise<{ tools: ToolDefinition[]; nextCursor?: string } | undefined> {
  const start = cursor === undefined ? 0 : items.findIndex((item) => item.cursor === cursor);
  if (start < 0) return undefined;
  const tools = [];
  let bytes = 0;
  for (const item of items.slice(start)) {
    const definition = await item.define();
    if (!definition) continue;
    bytes += bytesOf(definition) + ",".length;
    if (bytes > MESSAGE_BYTES && tools.length > 0) return { tools, nextCursor: item.cursor };
    tools.push(definition);
  }
  return { tools };
}
