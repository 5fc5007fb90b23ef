// `skill-sharing/tools`, on Workers.
import "./load-workerd.js";
import { whenRankerIsNeeded } from "./search/ranker-slot.js";

whenRankerIsNeeded(() => import("./load-search-workerd.js"));

export * from "./tools/api.js";
