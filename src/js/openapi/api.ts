// All that `skill-sharing/openapi` exports.
export { fromOpenApi } from "./import.js";
export type { OpenApiImport, OpenApiOperation, OpenApiOptions, SkippedOperation } from "./types.js";
