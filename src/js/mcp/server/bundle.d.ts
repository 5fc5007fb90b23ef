// `scripts/mcp-server.js` makes this module of `answer.ts` and the SDK.
import type { Answer } from "../handler.js";

export const answer: Answer;
