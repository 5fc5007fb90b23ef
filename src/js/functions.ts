// The functions that the package exports, and that every client has.
import type { Proof, SkillDescriptor } from "./documents.js";
import { documentArgument, inputsArgument, skillArgument } from "./arguments.js";
import { drive } from "./drive.js";
import { inCore } from "./error.js";
import { signingRules } from "./keys.js";
import { coreOAuthClient } from "./oauth.js";
import { PRIVATE_KEY, beginOptionsRule, finishOptionsRule, verifyOptionsRule } from "./options.js";
import { anObjectOf, oneOf } from "./rules.js";
import type {
  AuthorizationOptions,
  CallOptions,
  CommonOptions,
  DiscoverOptions,
  Discovery,
  Execution,
  InputSchema,
  PendingAuthorization,
  Result,
  Signing,
  SearchOptions,
  SkillEntry,
  Status,
  Tokens,
  Trust,
  ValidateOptions,
  Validation,
  VerifyOptions,
} from "./types.js";
import { isUrl, tagOf } from "./values.js";
import * as core from "./wasm/core.js";

export { generateSigningKey } from "./keys.js";

const validateOptionsRule = anObjectOf({ edition: oneOf(["1.0.0", "1.0"]) });

function validate(document: unknown, isIndex: boolean, options: ValidateOptions | undefined): Validation {
  if (options) validateOptionsRule(options, "options");
  const verdict = core.validate(documentArgument(document), isIndex, options?.edition);
  if (typeof verdict === "string") return JSON.parse(verdict);
  // For a document with no problems, the core says only whether it is of the signed edition.
  return { valid: true, edition: verdict ? "1.0" : "1.0.0", errors: [], warnings: [] };
}

/** Finds every problem in a descriptor, given as JSON text, UTF-8 bytes or a parsed value. A bad one never throws. */
export function validateDescriptor(document: unknown, options?: ValidateOptions): Validation {
  return validate(document, false, options);
}

/** Finds every problem in an index, given as JSON text, UTF-8 bytes or a parsed value. A bad one never throws. */
export function validateIndex(document: unknown, options?: ValidateOptions): Validation {
  return validate(document, true, options);
}

/** Returns a valid descriptor as a plain object, and throws a `SkillError` for any other document. */
export function parseDescriptor(document: unknown): SkillDescriptor {
  return JSON.parse(inCore(() => core.acceptDescriptor(documentArgument(document), false)));
}

/** Writes a descriptor as JSON with two-space indents, and throws a `SkillError` if it is not one. */
export function serializeDescriptor(descriptor: SkillDescriptor): string {
  return JSON.stringify(JSON.parse(inCore(() => core.acceptDescriptor(documentArgument(descriptor), true))), null, 2);
}

/** Returns one JSON Schema for a skill's whole inputs object, for forms and tool calling. */
export function inputSchema(descriptor: SkillDescriptor): InputSchema {
  return JSON.parse(inCore(() => core.inputSchema(documentArgument(descriptor))));
}

/** Checks that every schema embedded in a descriptor compiles, and accepts its default. */
export function checkSchemas(descriptor: unknown): Promise<Validation> {
  return drive({}, (checked, hooks) => core.checkSchemas(documentArgument(descriptor), checked, hooks));
}

/** Checks inputs as `invoke` would, and sends nothing. Bad inputs or a bad descriptor never reject. */
export function validateInputs(descriptor: unknown, inputs?: unknown): Promise<Validation> {
  return drive({}, (checked, hooks) =>
    core.validateInputs(documentArgument(descriptor), inputsArgument(inputs ?? {}), checked, hooks),
  );
}

/** Whether a `protocol.version` has major 1, or is a 0.x.y draft. */
export function isCompatible(protocolVersion: string): boolean {
  return typeof protocolVersion === "string" && core.isCompatible(protocolVersion);
}

/** Checks the proof of a descriptor or an index, given as for `validateDescriptor`. A bad proof never rejects. */
export function verifyDocument(document: unknown, options?: VerifyOptions): Promise<Trust> {
  return drive(
    options,
    (checked, hooks) => {
      const { keys, origin, now } = options ?? {};
      const keysArgument = keys && documentArgument(keys);
      const servedFrom = origin?.toString();
      return core.verifyDocument(documentArgument(document), keysArgument, servedFrom, now?.getTime(), checked, hooks);
    },
    verifyOptionsRule,
  );
}

const signingRule = anObjectOf(signingRules, ["kid", "privateKey"]);

/** Returns a copy of a descriptor or an index of edition 1.0, with a new proof. */
export function signDocument<T extends { protocol: object }>(
  document: T,
  signing: Signing,
): Promise<T & { proof: Proof }>;
export function signDocument(document: unknown, signing: Signing): Promise<Record<string, unknown> & { proof: Proof }>;
export async function signDocument(document: unknown, signing: Signing): Promise<{ proof: Proof }> {
  signingRule(signing, "signing");
  return drive({ [PRIVATE_KEY]: signing.privateKey }, (checked, hooks) =>
    core.signDocument(documentArgument(document), signing.kid, signing.lifetimeMs, checked, hooks),
  );
}

/** Lists the skills of a domain, of an index or descriptor at a URL, or of a registry. */
export async function discover(
  target: string | URL | { registry: string | URL },
  options?: DiscoverOptions | SearchOptions,
): Promise<Discovery> {
  const isRegistry = tagOf(target) === "Object" && !isUrl(target);
  const address = isRegistry ? (target as { registry: unknown }).registry : target;
  if (typeof address !== "string" && !isUrl(address)) {
    throw new TypeError("The target must be a domain, a URL or { registry: url }.");
  }
  const { search, limit }: SearchOptions = options ?? {};
  const searches = (search ?? undefined) !== undefined;
  if (searches && !isRegistry) {
    throw new TypeError(
      'options.search needs { registry: url }. For any other target, use findSkills from "skill-sharing/tools".',
    );
  }
  if (limit && !searches) throw new TypeError("options.limit needs options.search.");
  return drive(options, (checked, hooks) => core.discover(String(address), isRegistry, checked, hooks));
}

/** Fetches and checks the descriptor at a URL, or that of an entry. */
export function getDescriptor(skill: SkillEntry | string | URL, options?: CommonOptions): Promise<SkillDescriptor> {
  return drive(options, (checked, hooks) => core.getDescriptor(skillArgument(skill), checked, hooks));
}

type Skill = SkillDescriptor | SkillEntry | string | URL;

/** Calls a skill and waits for its result, under one deadline. Read the result's `output`. */
export function invoke(skill: Skill, inputs?: object, options?: CallOptions): Promise<Result> {
  return drive(options, (checked, hooks) =>
    core.invoke(skillArgument(skill), inputsArgument(inputs ?? {}), true, checked, hooks),
  );
}

/** Calls a skill without polling. Returns an execution, which you can store and pass to `getStatus` or `waitFor`. */
export function submit(skill: Skill, inputs?: object, options?: CallOptions): Promise<Execution> {
  return drive(options, (checked, hooks) =>
    core.invoke(skillArgument(skill), inputsArgument(inputs ?? {}), false, checked, hooks),
  );
}

/** Asks once how an execution stands. A failed one is an answer here, not an error. */
export function getStatus(execution: Execution, options?: CallOptions): Promise<Status> {
  return resume(execution, core.ResumeAction.GetStatus, options);
}

/** Waits for an execution's result, under a new deadline. It never calls the skill again. */
export function waitFor(execution: Execution, options?: CallOptions): Promise<Result> {
  return resume(execution, core.ResumeAction.WaitFor, options);
}

/** Asks the provider to end an execution, if it has offered that. Returns the status as it then stands. */
export function cancel(execution: Execution, options?: CallOptions): Promise<Status> {
  return resume(execution, core.ResumeAction.Cancel, options);
}

function resume<T>(execution: Execution, action: core.ResumeAction, options: CallOptions | undefined): Promise<T> {
  return drive(options, (checked, hooks) => core.resume(documentArgument(execution), action, checked, hooks));
}

/** Starts OAuth's code flow. Send the user to `url`, and keep `pending` for the callback. */
export function beginAuthorization(
  skill: Skill,
  options: AuthorizationOptions & { redirectUri: string | URL },
): Promise<{ url: string; pending: PendingAuthorization }> {
  return drive(
    options,
    (checked, hooks) =>
      core.beginAuthorization(
        skillArgument(skill),
        coreOAuthClient(options),
        String(options.redirectUri),
        checked,
        hooks,
      ),
    beginOptionsRule,
  );
}

/** Checks the callback against `pending`, and trades its code for tokens. */
export async function finishAuthorization(
  pending: PendingAuthorization,
  callbackUrl: string | URL,
  options?: AuthorizationOptions,
): Promise<Tokens> {
  if (typeof callbackUrl !== "string" && !isUrl(callbackUrl)) {
    throw new TypeError("callbackUrl must be the URL that the user came back to, as a string or a URL.");
  }
  return drive(
    options,
    (checked, hooks) =>
      core.finishAuthorization(
        documentArgument(pending),
        String(callbackUrl),
        coreOAuthClient(options ?? {}),
        checked,
        hooks,
      ),
    finishOptionsRule,
  );
}
