// All that `skill-sharing/node` exports.
export { toNodeHandler } from "./handler.js";
export type { NodeHandler, NodeHandlerOptions } from "./types.js";
