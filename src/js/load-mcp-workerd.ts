// `skill-sharing/mcp`, on Workers.
import "./load-provider-workerd.js";

export * from "./mcp/api.js";
