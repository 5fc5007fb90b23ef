// `skill-sharing/tools`.
import "./load-inline.js";
import { whenRankerIsNeeded } from "./search/ranker-slot.js";

whenRankerIsNeeded(() => import("./load-search-inline.js"));

export * from "./tools/api.js";
