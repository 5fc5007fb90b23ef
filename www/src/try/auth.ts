// Which credentials a skill takes, by its `auth`.
import type { Credentials, SkillDescriptor } from "skill-sharing";
import { type Secrets, credentialsOf } from "../secrets.js";

export const originOf = ({ endpoint }: SkillDescriptor): string => new URL(endpoint.url).origin;

export function labelsFor({ auth, access }: SkillDescriptor): Partial<Record<keyof Secrets, string>> {
  if (auth.type === "api_key") return { key: "API key" };
  if (auth.type === "oauth2") return { token: "Access token" };
  if (auth.type === "none" && access === "public") return {};
  return { header: "Header name", key: "Header value" };
}

/** Only what the skill's form shows is sent. */
export function credentialsFor(skill: SkillDescriptor, { key, header, token }: Secrets): Credentials | undefined {
  const labels = labelsFor(skill);
  const origin = originOf(skill);
  if (!labels.header)
    return credentialsOf({ key: labels.key ? key : "", header, token: labels.token ? token : "" }, origin);
  return key.trim() ? { headers: { [header.trim() || "X-API-Key"]: key }, origins: [origin] } : undefined;
}
