// All that `skill-sharing/mcp` exports.
export { fromMcp } from "./from-mcp.js";
export type { McpClient, McpImport, McpOptions, McpTool } from "./types.js";
