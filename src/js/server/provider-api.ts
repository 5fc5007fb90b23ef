// All that `skill-sharing/provider` exports.
export { SkillError } from "../error.js";
export { generateSigningKey } from "../keys.js";
export * from "../stores/api.js";
export { defineSkill } from "./define-skill.js";
export { createProvider } from "./provider.js";
export type { InferSkills, TypedSkill } from "./skill-types.js";
export type {
  CallAttempt,
  ExecutionSnapshot,
  OtherKey,
  Principal,
  Progress,
  ProviderEvent,
  ProviderOptions,
  ProviderSigning,
  RunContext,
  Skill,
  SkillProvider,
} from "./types.js";
