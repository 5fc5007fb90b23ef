// All that `skill-sharing/tools` exports.
export { SkillError } from "../error.js";
export { type FindOptions, findSkills } from "../search/find-skills.js";
export { type Tool, type ToolOptions, toTools } from "./tools.js";
export { type AiSdkFile, type AiSdkTool, toAiSdk } from "./ai-sdk.js";
export type { ExecuteOptions, FoundSkill, Pending } from "./types.js";
