// A skill's inputs as a model is shown them, and the way back from what the model writes. It needs no client.
import type { InputSchema } from "../types.js";
import { Aliases } from "./aliases.js";
import { toolSchema } from "./schema.js";
import { shapeOf } from "./shapes.js";
import { readStrictArguments } from "./strict-arguments.js";
import { strictSchema } from "./strict-schema.js";

export type Dialect = "openai-strict";

export interface ToolInputs {
  schema: InputSchema;
  /** Returns the skill's inputs for a model's arguments. It throws a `SkillError` for those that it cannot read. */
  restore(this: void, given: object | undefined): object | undefined;
  /** Each real name with its alias, for `explainToModel`. */
  aliases: [string, string][];
}

/** `real` is what the function `inputSchema` gives. It throws a `SkillError` if the dialect cannot hold it. */
export function adaptInputs(real: InputSchema, dialect?: Dialect): ToolInputs {
  const aliases = new Aliases(real);
  const schema = toolSchema(real, aliases);
  const shape = dialect && shapeOf(schema);
  return {
    schema: shape ? strictSchema(shape) : schema,
    restore: (given) => aliases.restore(shape ? readStrictArguments(shape, given) : given),
    aliases: aliases.pairs(),
  };
}
