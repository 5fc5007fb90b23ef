// The server behind `createMcpHandler`, and the client through which it calls the provider.
import "./load-inline.js";

export { answer } from "./mcp/server/bundle.js";
