// Turns a JSON Schema into parts of a descriptor. `src/server/parameters` does the work.
import type { Parameter } from "../documents.js";
import { culpritOf, stringify } from "../values.js";
import { convertToOutputSchema, convertToParameters } from "../wasm/provider.js";

export type ParameterDefinition = Parameter;

/** Returns a parameter for each property of the object that a schema of any draft describes, or throws a `TypeError`. */
export function parametersOf(jsonSchema: object): ParameterDefinition[] {
  return converted(jsonSchema, convertToParameters);
}

/** Returns a schema of any draft as one of 2020-12 that a provider accepts, or throws a `TypeError`. */
export function outputSchemaOf(jsonSchema: object): Record<string, unknown> {
  return converted(jsonSchema, convertToOutputSchema);
}

function converted<Result>(jsonSchema: object, convert: (text: string) => string): Result {
  let text: string;
  try {
    text = stringify(jsonSchema);
  } catch (cause) {
    throw new TypeError(`The schema holds ${culpritOf(cause)}, which JSON cannot.`, { cause });
  }
  try {
    return JSON.parse(convert(text));
  } catch (thrown) {
    throw typeof thrown === "string" ? new TypeError(thrown) : thrown;
  }
}
