// `skill-sharing/registry` for Cloudflare Workers.
import "./load-workerd.js";
import { initSync } from "./wasm/registry.js";
import module from "./wasm/registry_bg.wasm";

initSync({ module });

export * from "./server/registry-api.js";
