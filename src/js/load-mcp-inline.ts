// `skill-sharing/mcp`.
import "./load-provider-inline.js";

export * from "./mcp/api.js";
