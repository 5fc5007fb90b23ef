// Which credentials a skill takes, by its `auth`.
import type { Credentials, SkillDescriptor } from "skill-sharing";
import { type Secrets, credentialsOf } from "../keyring.js";

export const originOf = ({ endpoint }: SkillDescriptor): string => new URL(endpoint.url).origin;

/** The origins that a call and its polls go to. */
export function originsOf({ endpoint }: SkillDescriptor): string[] {
  const urls = [endpoint.url, endpoint.status_url ?? [], endpoint.result_url ?? []].flat();
  return [...new Set(urls.map((url) => new URL(url).origin))];
}

export function labelsFor({ auth, access }: SkillDescriptor): Partial<Record<keyof Secrets, string>> {
  if (auth.type === "api_key") return { key: "API key" };
  if (auth.type === "oauth2") return { token: "Access token" };
  if (auth.type === "none" && access === "public") return {};
  return { header: "Header name", key: "Header value" };
}

/** Only what the skill's form shows is sent. */
export function secretsFor(skill: SkillDescriptor, { key, header, token }: Secrets): Secrets {
  const labels = labelsFor(skill);
  return { key: labels.key ? key : "", header, token: labels.token ? token : "" };
}

export function credentialsFor(
  skill: SkillDescriptor,
  held: Secrets,
  origin = originOf(skill),
): Credentials | undefined {
  const secrets = secretsFor(skill, held);
  const { key, header } = secrets;
  if (!labelsFor(skill).header) return credentialsOf(secrets, origin);
  return key.trim() ? { headers: { [header.trim() || "X-API-Key"]: key }, origins: [origin] } : undefined;
}
