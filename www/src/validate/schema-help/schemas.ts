// Finds the part of the published schemas that applies to a part of the document.
import unsigned from "skill-sharing/schema/1.0.0/schema.json";
import signed from "skill-sharing/schema/1.0/schema.json";
import type { Container } from "./place.js";

/** The keywords that completion reads. */
interface Keywords {
  $ref?: string;
  $defs?: Record<string, Keywords>;
  type?: string;
  description?: string;
  const?: string;
  enum?: string[];
  properties?: Record<string, Keywords>;
  required?: string[];
  items?: Keywords;
  allOf?: Keywords[];
  if?: Keywords;
  then?: Keywords;
}

/** A schema whose `$ref` has been followed. */
export interface Schema extends Keywords {
  edition: Edition;
  /** Its name in `$defs`, if it has one. */
  definition?: string;
}

export type Edition = "1.0.0" | "1.0";

const PUBLISHED: Record<Edition, Keywords> = { "1.0.0": unsigned, "1.0": signed };

export const descriptorSchema = (edition: Edition) => resolve(PUBLISHED[edition], edition);
export const indexSchema = (edition: Edition) => resolve({ $ref: "#/$defs/SkillIndex" }, edition);

/** A member's own description is followed by that of its values. */
function resolve(keywords: Keywords, edition: Edition): Schema {
  const definition = keywords.$ref?.split("/").at(-1) ?? "";
  const target = PUBLISHED[edition].$defs?.[definition];
  if (!target) return { ...keywords, edition };
  const descriptions = target.properties
    ? [keywords.description ?? target.description]
    : [keywords.description, target.description];
  return { ...target, description: descriptions.filter(Boolean).join(" "), edition, definition };
}

export function membersOf({ properties = {}, edition }: Schema): Map<string, Schema> {
  return new Map(Object.entries(properties).map(([name, member]) => [name, resolve(member, edition)]));
}

export function itemsOf({ items, edition }: Schema): Schema | undefined {
  return items && resolve(items, edition);
}

/** Includes what is required only by another member's value, as `oauth2` is by an auth's `type`. */
export function requiredIn(schema: Schema, { members }: Container): string[] {
  const applies = ({ if: condition }: Keywords) =>
    Object.entries(condition?.properties ?? {}).every(([name, wanted]) => members.get(name) === wanted.const);
  const rules = [schema, ...(schema.allOf ?? [])].filter(applies);
  return [...(schema.required ?? []), ...rules.flatMap((rule) => rule.then?.required ?? [])];
}

function rootSchema({ members }: Container): Schema {
  const protocol = members.get("protocol");
  const version = typeof protocol === "object" && protocol.members.get("version");
  // The signed edition's version has two parts.
  const edition = typeof version === "string" && /^\d+\.\d+$/.test(version) ? "1.0" : "1.0.0";
  const descriptor = descriptorSchema(edition);
  const index = indexSchema(edition);
  if (members.has("skills") && !members.has("endpoint")) return index;
  // A document that has only the members that both kinds share may still become either.
  const mayBeIndex = [...members.keys()].every((name) => membersOf(index).has(name));
  return mayBeIndex ? { ...descriptor, properties: { ...index.properties, ...descriptor.properties } } : descriptor;
}

export function schemaOf(container: Container): Schema | undefined {
  const steps: Container[] = [];
  let root = container;
  for (; root.parent; root = root.parent) steps.push(root);
  let schema: Schema | undefined = rootSchema(root);
  for (const { parent, name = "" } of steps.toReversed()) {
    schema = schema && (parent?.isArray ? itemsOf(schema) : membersOf(schema).get(name));
  }
  return schema;
}
