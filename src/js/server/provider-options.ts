// Checks a provider's options, and puts them into the form that `src/server/provider` reads. Descriptors are checked there.
import { type Rule, aBoolean, aFiniteNumberFrom, aFunction, anObject, anObjectOf, rule } from "../rules.js";
import { culpritOf, stringify } from "../values.js";
import type { ProviderOptions as CoreOptions } from "../wasm/provider.js";
import { membersOf } from "./members.js";
import { corsOrigins, serverRules } from "./options.js";
import { OWN_CHECKS, type SkillWithChecks } from "./own-checks.js";
import { coreSigning, signingRule } from "./signing.js";
import type { ProviderOptions, Skill } from "./types.js";

const someScopes = rule(
  'an array of scopes, such as ["read"]',
  (value) => Array.isArray(value) && value.every((scope) => typeof scope === "string"),
);

/** For the members that are not the descriptor's. */
const skillRule = anObjectOf(
  { run: aFunction, scopes: someScopes, deferred: aBoolean, inline: aBoolean, abortOnDisconnect: aBoolean },
  ["run"],
);

const skills: Rule = (value, name) => {
  rule("an array", Array.isArray)(value, name);
  for (const [index, skill] of (value as Skill[]).entries()) {
    anObject(skill, `${name}[${index}]`);
    const { run, scopes, deferred, inline, abortOnDisconnect } = skill;
    skillRule({ run, scopes, deferred, inline, abortOnDisconnect }, `${name}[${index}]`);
    if (deferred && inline) {
      throw new TypeError(
        `${name}[${index}] is both deferred and inline, so it has no result to answer with. Remove one.`,
      );
    }
  }
};

function isBaseUrl(value: unknown): boolean {
  if (!URL.canParse(String(value)) || /[{}]|%7[bd]/i.test(String(value))) return false;
  const { protocol, origin, pathname, href } = new URL(String(value));
  return /^https?:$/.test(protocol) && href === origin + pathname;
}

const optionsRule = anObjectOf(
  {
    provider: anObject,
    skills,
    authenticate: aFunction,
    beforeRun: aFunction,
    onEvent: aFunction,
    signing: signingRule,
    baseUrl: rule('an http(s) URL with no query or password, such as "https://example.com"', isBaseUrl),
    maxBytes: aFiniteNumberFrom(1),
    retentionMs: aFiniteNumberFrom(1),
    ...serverRules,
  },
  ["provider", "skills"],
);

export function coreOptions(options: ProviderOptions, hasEngine: boolean): CoreOptions {
  optionsRule(options, "options");
  return {
    provider: toJsonText(options.provider),
    skills: options.skills.map((skill: SkillWithChecks) => ({
      definition: toJsonText(membersOf(skill)),
      scopes: [...(skill.scopes ?? [])],
      isDeferred: Boolean(skill.deferred),
      isInline: Boolean(skill.inline),
      hasOwnCheck: Boolean(skill[OWN_CHECKS]?.input),
      checksOutput: Boolean(skill[OWN_CHECKS]?.output),
    })),
    signing: options.signing ? coreSigning(options.signing) : undefined,
    baseUrl: options.baseUrl?.toString(),
    maxBytes: options.maxBytes,
    retentionMs: options.retentionMs,
    corsOrigins: corsOrigins(options),
    hasStore: Boolean(options.store),
    authenticates: Boolean(options.authenticate),
    hasBeforeRun: Boolean(options.beforeRun),
    hasOnEvent: Boolean(options.onEvent),
    hasEngine,
  };
}

function toJsonText(value: object): string {
  try {
    return stringify(value);
  } catch (cause) {
    throw new TypeError(`A skill or the provider holds ${culpritOf(cause)}, which JSON cannot.`, { cause });
  }
}
