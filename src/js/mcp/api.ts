// What `skill-sharing/mcp` exports, beside the `createMcpHandler` that each loader makes.
export { fromMcp } from "./from-mcp.js";
export type { McpClient, McpHandlerOptions, McpImport, McpOptions, McpTool } from "./types.js";
