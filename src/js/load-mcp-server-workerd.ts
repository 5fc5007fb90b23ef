// The server behind `createMcpHandler`, on Workers.
import "./load-workerd.js";

export { answer } from "./mcp/server/bundle.js";
