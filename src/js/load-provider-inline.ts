// `skill-sharing/provider`.
import { whenEngineIsNeeded } from "./engine-slot.js";
import "./load-provider-light-inline.js";

whenEngineIsNeeded(() => import("./load-engine-inline.js"));

export * from "./server/provider-api.js";
