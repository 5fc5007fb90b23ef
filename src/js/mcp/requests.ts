// The two requests that `fromMcp` makes, through a client of either version of the SDK. Neither is imported.
import type { McpClient, McpTool } from "./types.js";

const MOST_PAGES = 1000;
const MOST_TOOLS = 10_000;

export interface RequestOptions {
  signal: AbortSignal;
  timeout: number;
  onprogress(progress: { progress: number; total?: number; message?: string }): void;
}

interface SdkClient {
  request(request: { method: string; params: object }, resultSchema: object, options?: object): Promise<unknown>;
  callTool(params: object, options: object): Promise<unknown>;
}

/** A result schema that accepts anything. Version 1 of the SDK calls `safeParse`, and version 2 `validate`. */
const ANY_RESULT = {
  safeParse: (data: unknown) => ({ success: true, data }),
  "~standard": { version: 1, vendor: "skill-sharing", validate: (value: unknown) => ({ value }) },
};

/** The SDK's own `listTools` refuses the whole list for one malformed tool, so the pages are read as they come. */
export async function listTools(client: McpClient): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const listed: unknown[] = [];
  const cursors = new Set<string>();
  let params = {};
  while (cursors.size < MOST_PAGES) {
    const page = await (client as SdkClient).request({ method: "tools/list", params }, ANY_RESULT);
    const { tools, nextCursor: cursor } = Object(page);
    if (!Array.isArray(tools)) throw new Error("The MCP server's answer to tools/list has no array of tools.");
    if (listed.length + tools.length > MOST_TOOLS) throw new Error(`The MCP server lists over ${MOST_TOOLS} tools.`);
    listed.push(...tools);
    // Some servers write a null or an empty cursor on their last page.
    if (typeof cursor !== "string" || cursor === "") return listed;
    if (cursors.has(cursor)) throw new Error("The MCP server's list of tools never ends, as it repeats a cursor.");
    cursors.add(cursor);
    params = { cursor };
  }
  throw new Error(`The MCP server's list of tools does not end within ${MOST_PAGES} pages.`);
}

/**
 * The SDK is kept from checking the result against the tool's output schema. It would throw away the result of work
 * that is done, where a skill's caller gets the result and a warning.
 */
export function callTool(client: McpClient, tool: McpTool, inputs: object, options: RequestOptions): Promise<unknown> {
  const { name, inputSchema } = tool;
  const params = { name, arguments: inputs };
  const sdk = client as SdkClient;
  const isVersion2 = "getProtocolEra" in client;
  // Only version 2's `callTool` sends the headers that a tool's schema may ask for.
  if (isVersion2) return sdk.callTool(params, { ...options, toolDefinition: { name, inputSchema } });
  return sdk.request({ method: "tools/call", params }, ANY_RESULT, options);
}
