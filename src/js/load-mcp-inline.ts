// `skill-sharing/mcp`.
import "./load-provider-inline.js";
import { handlerMaker } from "./mcp/handler.js";

// The annotation lets a bundler drop the server from an app that uses only `fromMcp`.
export const createMcpHandler = /* @__PURE__ */ handlerMaker(() => import("./load-mcp-server-inline.js"));

export * from "./mcp/api.js";
