// Writes shapes as a schema for OpenAI's strict mode.
import type { InputSchema } from "../types.js";
import type { Schema } from "./keywords.js";
import type { Place, Shape, Variant } from "./shapes.js";

const LONGEST_REPEATED = 100;

export function strictSchema(root: Shape): InputSchema {
  const names = new Map<Shape, string>();

  function placeSchema({ shape, description, isOptional }: Place): Schema {
    const needsNull = isOptional && !shape.variants.some(({ type }) => type === "null");
    if (shape.uses === 1 || isSmall(shape)) return unionOf(shape.variants.map(variantSchema), needsNull, description);
    if (!names.has(shape)) names.set(shape, `shape${names.size + 1}`);
    return unionOf([{ $ref: `#/$defs/${names.get(shape)}` }], needsNull, description);
  }

  function variantSchema({ type, description, constraints, values, items, properties }: Variant): Schema {
    return {
      type,
      ...(description && { description }),
      ...(values && { enum: values }),
      ...constraints,
      ...(items && { items: placeSchema(items) }),
      ...(properties && {
        properties: Object.fromEntries(Array.from(properties, ([name, place]) => [name, placeSchema(place)])),
        required: [...properties.keys()],
        additionalProperties: false,
      }),
    };
  }

  const schema = variantSchema(root.variants[0] as Variant);
  const definitions: Schema = {};
  // The map grows during the loop, as one definition may be the first to use another.
  for (const [shape, name] of names) definitions[name] = unionOf(shape.variants.map(variantSchema), false, "");
  return (names.size > 0 ? { ...schema, $defs: definitions } : schema) as InputSchema;
}

/** Such a shape is clearer when it is repeated than behind a reference. */
function isSmall({ variants }: Shape): boolean {
  const isPlain = ({ values, items, properties, description, constraints }: Variant) =>
    !values && !items && !properties && !constraints.pattern && description.length <= LONGEST_REPEATED;
  return variants.length <= 2 && variants.every(isPlain);
}

function unionOf(branches: Schema[], needsNull: boolean, description: string): Schema {
  const isNullable = needsNull || branches.some(({ type }) => type === "null");
  const others = branches.filter(({ type }) => type !== "null");
  const [only = { type: "null" }] = others;
  // The API takes no keyword beside a `$ref`, so a reference with a description is a union of one.
  if (others.length > 1 || (only.$ref && (isNullable || description))) {
    return { ...(description && { description }), anyOf: isNullable ? [...others, { type: "null" }] : others };
  }
  const schema = { ...only };
  if (description) schema.description = only.description ? `${description}\n${only.description}` : description;
  if (isNullable && others.length > 0) {
    schema.type = [only.type, "null"];
    if (only.enum) schema.enum = [...(only.enum as unknown[]), null];
  }
  return schema;
}
