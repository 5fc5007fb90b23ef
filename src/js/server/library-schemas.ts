// Finds a validation library's schema, such as Zod's, where a JSON Schema belongs. As JSON it would check nothing.
import type { Skill } from "./types.js";

export function librarySchemaErrors(skills: readonly Skill[]): TypeError[] {
  return skills.flatMap(({ id, inputs, output }) => {
    const places: [place: string, schema: unknown][] = [
      ...[inputs ?? []].flat().map((input, index): [string, unknown] => [`inputs[${index}].schema`, input?.schema]),
      ["output.schema", output?.schema],
    ];
    const advice = "Convert it to JSON Schema, as z.toJSONSchema does.";
    return places
      .filter(([, schema]) => holdsLibrarySchema(schema, new Set()))
      .map(([place]) => {
        const subject = `${place} of the skill ${JSON.stringify(id)}`;
        return new TypeError(`${subject} holds a schema of Zod or a like library, which is not applied. ${advice}`);
      });
  });
}

function holdsLibrarySchema(value: unknown, seen: Set<unknown>): boolean {
  if (Object(value) !== value || seen.has(value)) return false;
  seen.add(value);
  return isLibrarySchema(value as object) || Object.values(value as object).some((it) => holdsLibrarySchema(it, seen));
}

/** These libraries mark their schemas with `~standard`. So does `z.toJSONSchema`, but its result is plain data. */
function isLibrarySchema(value: object): boolean {
  if (!("~standard" in value)) return false;
  const prototype = Object.getPrototypeOf(value);
  const isInstance = prototype !== null && Object.getPrototypeOf(prototype) !== null;
  return isInstance || Object.values(value).some((member) => typeof member === "function");
}
