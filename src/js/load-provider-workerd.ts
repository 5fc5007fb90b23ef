// `skill-sharing/provider` for Cloudflare Workers.
import { whenEngineIsNeeded } from "./engine-slot.js";
import "./load-provider-light-workerd.js";

whenEngineIsNeeded(() => import("./load-engine-workerd.js"));

export * from "./server/provider-api.js";
