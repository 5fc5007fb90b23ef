// `skill-sharing/mcp`, on Workers.
import "./load-provider-workerd.js";
import { handlerMaker } from "./mcp/handler.js";

// The annotation lets a bundler drop the server from an app that uses only `fromMcp`.
export const createMcpHandler = /* @__PURE__ */ handlerMaker(() => import("./load-mcp-server-workerd.js"));

export * from "./mcp/api.js";
