// All that the package exports. A loader has started the core before any of it can be called.
export type * from "./documents.js";
export { type Client, type ClientOptions, connect, createClient } from "./client.js";
export type { ConnectOptions, Connection, TypedExecution, TypedResult, TypedStatus } from "./connect.js";
export { type ErrorCode, type ErrorReason, SkillError } from "./error.js";
export * from "./functions.js";
export type * from "./types.js";
