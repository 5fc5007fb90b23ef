// The tools that are ours and not a skill's: `search_skills`, `call_skill` and `check_execution`.
import type { InputSchema } from "../types.js";
import { explainToModel, invalidArgument } from "./advice.js";
import { type Dialect, adaptInputs } from "./dialects.js";
import type { Handles } from "./handles.js";
import { isObject } from "./keywords.js";
import type { ModelTool, RunSkill } from "./model-tools.js";
import type { SkillSearch } from "./skill-search.js";
import { readText } from "./strict-arguments.js";

export const CHECK_EXECUTION = "check_execution";
/** The ranker reads no more of a query than this. */
const LONGEST_TEXT = 2000;

export function searchSkills(skills: SkillSearch, dialect?: Dialect): ModelTool {
  const query = { type: "string", description: "The task in a few plain words, such as: refund an invoice" };
  return {
    definition: {
      name: "search_skills",
      title: "Search skills",
      description:
        "Finds skills, which are tools that you can run with call_skill. Search before you conclude that a task " +
        "cannot be done. It returns the best few matches, best first, each with a name, a description and an " +
        "inputSchema. It compares words and not meanings, so if none fits, search again in other words.",
      inputSchema: schemaOf({ query }, dialect),
    },
    async run(inputs, { signal }) {
      const found = await skills.find(textIn(argumentsOf(inputs, ["query"]), "query"), signal);
      return found.map(({ definition: { name, description, inputSchema } }) => ({ name, description, inputSchema }));
    },
  };
}

export function callSkill(skills: SkillSearch, runSkill: RunSkill, dialect?: Dialect): ModelTool {
  const properties = {
    name: { type: "string", description: "The skill's name, exactly as search_skills gave it" },
    arguments: {
      type: "object",
      description: "The skill's arguments, as its inputSchema describes them",
      additionalProperties: true,
    },
  };
  return {
    definition: {
      name: "call_skill",
      title: "Call a skill",
      description: "Runs a skill that search_skills has found, and returns its output.",
      inputSchema: schemaOf(properties, dialect),
    },
    async run(inputs, options) {
      const given = argumentsOf(inputs, ["name", "arguments"]);
      const name = textIn(given, "name");
      const skillInputs = objectIn(given, "arguments");
      return runSkill(await skills.named(name, options.signal), skillInputs, options);
    },
  };
}

export function checkExecution(handles: Handles, dialect?: Dialect): ModelTool {
  const handle = { type: "string", description: "The handle of the pending answer, exactly as it was given" };
  return {
    definition: {
      name: CHECK_EXECUTION,
      title: "Check an execution",
      description:
        'A tool that answers {"pending":true,"handle":"…"} has started work that is still going on. Never call that ' +
        "tool again to get the result, as the work would be done twice. Call this one with the handle. It waits a " +
        "while, and returns the output, or the same pending answer, in which case you may check again.",
      inputSchema: schemaOf({ handle }, dialect),
    },
    run: async (inputs, options) => handles.check(textIn(argumentsOf(inputs, ["handle"]), "handle"), options),
  };
}

function schemaOf(properties: InputSchema["properties"], dialect: Dialect | undefined): InputSchema {
  const required = Object.keys(properties);
  return adaptInputs({ type: "object", properties, required, additionalProperties: false }, dialect).schema;
}

const refusal = (code: string, path: string, message: string) =>
  explainToModel(invalidArgument({ code, path, message }));

/** An argument that is not `known` is refused, as it may have been meant for the skill. */
function argumentsOf(inputs: object | undefined, known: string[]): Record<string, unknown> {
  const given = isObject(inputs) ? inputs : {};
  if (Object.keys(given).every((key) => known.includes(key) || given[key] === undefined)) return given;
  throw refusal("unknown-input", "", `This tool takes only "${known.join('" and "')}".`);
}

function textIn(given: Record<string, unknown>, name: string): string {
  const text = given[name];
  if (typeof text === "string" && text.length <= LONGEST_TEXT && text.trim()) return text.trim();
  const message = `"${name}" must be a string of 1 to ${LONGEST_TEXT} characters that is not blank.`;
  throw refusal("wrong-type", `/${name}`, message);
}

/** The strict dialect asks for the object as JSON text, and some models write it that way unasked. */
function objectIn(given: Record<string, unknown>, name: string): object {
  const written = given[name] ?? {};
  const { value, problem } =
    typeof written === "string" ? readText(written, new Set(["object"]), `/${name}`) : { value: written };
  if (problem) throw explainToModel(invalidArgument(problem));
  if (isObject(value)) return value;
  throw refusal("wrong-type", `/${name}`, `"${name}" must be an object.`);
}
