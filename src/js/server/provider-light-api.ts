// All that `skill-sharing/provider-light` exports: the same names as `skill-sharing/provider`.
export * from "./provider-api.js";
export { createLightProvider as createProvider } from "./provider.js";
