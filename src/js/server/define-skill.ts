// Makes a skill of a function and the schemas of a library such as Zod.
import type { Output } from "../documents.js";
import { aFunction, aString, anObject } from "../rules.js";
import { jsonFormOf } from "./json-form.js";
import { membersOf } from "./members.js";
import { OWN_CHECKS, type OwnChecks } from "./own-checks.js";
import { outputSchemaOf, parametersOf } from "./parameters.js";
import type { Received, Returnable, Sent, SkillDefinition, TypedSkill } from "./skill-types.js";
import { type StandardSchema, isSchema, requireJsonSchema, validate } from "./standard-schema.js";
import type { Principal, RunContext, Skill } from "./types.js";

const LISTED_ISSUES = 10;

/** What a JavaScript caller may have passed, once it is known to have an id and a `run`. */
interface Definition extends Partial<Omit<Skill, "output">> {
  id: string;
  run: Skill["run"];
  input?: unknown;
  output?: unknown;
  [OWN_CHECKS]?: OwnChecks;
}

/** Returns a skill for `createProvider`, whose descriptor, checks and types all come from its schemas. */
export function defineSkill<
  const Id extends string,
  In extends StandardSchema | undefined = undefined,
  const Out extends StandardSchema | Output | undefined = undefined,
  Deferred extends boolean = false,
  Returned extends Returnable<Out, Deferred> = Returnable<Out, Deferred>,
  P extends Principal = Principal,
  Listed extends Skill["inputs"] | undefined = undefined,
>(
  definition: SkillDefinition<Id, In, Out, Deferred, Returned, P, Listed>,
): TypedSkill<Id, Sent<In, Listed>, Received<Out, Deferred, Returned>, P>;
export function defineSkill(given: object): Skill {
  anObject(given, "The skill");
  const definition = given as Definition;
  const { id, auth, input, output } = definition;
  aString(id, "The skill's id");
  aFunction(definition.run, subject("run", id));

  const { input: _input, ...members } = membersOf(definition);
  // A definition may be another typed skill, spread. It must not lose the checks of the schemas that it keeps.
  const inherited = definition[OWN_CHECKS];
  const checks: OwnChecks = { input: inherited?.input, output: Object(output).schema && inherited?.output };
  const skill = {
    ...members,
    name: definition.name ?? nameFrom(id),
    version: definition.version ?? "1.0.0",
    capability_type: definition.capability_type ?? "api",
    access: definition.access ?? (auth && auth.type !== "none" ? "restricted" : "public"),
    inputs: definition.inputs ?? [],
    output: output ?? { content_type: "application/json" },
    // It is called as a method, so that its `this` is the operator's own object.
    run: (inputs: Record<string, unknown>, context: RunContext) => definition.run(inputs, context),
    [OWN_CHECKS]: checks,
  };

  if (input !== undefined && input !== null) {
    const name = subject("input", id);
    if (!isSchema(input)) {
      throw new TypeError(`${name} must be one schema, such as z.object({ ... }). For JSON Schema, use inputs.`);
    }
    if (definition.inputs && !inherited) throw new TypeError(`${name} takes the place of inputs. Remove one of them.`);
    skill.inputs = publishing(input, name, () => parametersOf(jsonFormOf(input, "input")));
    // A library would find the inherited method in the place of an absent input such as "constructor".
    const hidesAMethod = skill.inputs.some((parameter) => parameter.name in Object.prototype);
    checks.input = (inputs) => validate(input, hidesAMethod ? Object.setPrototypeOf(inputs, null) : inputs);
  }
  if (isSchema(output)) {
    skill.output = publishing(output, subject("output", id), () => describeOutput(output));
    checks.output = (value) => checkOutput(output, value, id);
  } else if (typeof Object(skill.output).content_type !== "string") {
    const forms = 'one schema, such as z.object({ ... }), or a member such as { content_type: "application/pdf" }';
    throw new TypeError(`${subject("output", id)} must be ${forms}.`);
  }
  return skill as unknown as Skill;
}

function subject(member: string, id: string): string {
  return `The ${member} of the skill ${JSON.stringify(id)}`;
}

/** "com.example.send-invoice-v2" gives "Send invoice". */
function nameFrom(id: string): string {
  const label =
    id
      .replace(/[-_.]v\d[\d.]*$/, "")
      .split(".")
      .at(-1) ?? "";
  const words = label.replaceAll(/[-_]+/g, " ").replaceAll(/(?<=[a-z])[A-Z](?=[a-z])/g, (it) => ` ${it.toLowerCase()}`);
  return words.trim().replace(/^./u, (first) => first.toUpperCase()) || id;
}

/** Adds the skill's name to whatever stops a schema from being converted. */
function publishing<Part>(schema: StandardSchema, name: string, convert: () => Part): Part {
  requireJsonSchema(schema, name);
  try {
    return convert();
  } catch (cause) {
    throw new TypeError(`${name} cannot be published. ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

function describeOutput(output: StandardSchema): Output {
  const schema = outputSchemaOf(jsonFormOf(output, "output"));
  const { description } = schema;
  return { content_type: "application/json", schema, ...(typeof description === "string" && { description }) };
}

/** A mismatch is a plain `Error`, so the operator hears of it, and the caller gets only a fixed message. */
async function checkOutput(schema: StandardSchema, output: unknown, id: string): Promise<unknown> {
  const verdict = await validate(schema, output);
  if ("value" in verdict) return verdict.value;
  const { issues } = verdict;
  const listed = issues
    .slice(0, LISTED_ISSUES)
    .map(({ path, message }) => `${["output", ...path].join(".")}: ${message}`);
  throw new Error([`${subject("output", id)} does not fit its schema.`, ...listed].join("\n"), { cause: issues });
}
