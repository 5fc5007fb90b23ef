// Writes a value that a schema allows, as a template for CodeMirror's `snippet`: a tab is one level of indentation, and
// `${n:text}` is a placeholder, which `insert.ts` numbers.
import { type Schema, itemsOf, membersOf } from "./schemas.js";

/**
 * The text of placeholders, as the schemas hold no examples. The key is `Owner.member`, a member's name or the name of a
 * definition, and the first of those that is found wins.
 */
const EXAMPLES: Record<string, string | number> = {
  "Provider.name": "Example",
  "IndexProvider.name": "Example",
  "Parameter.name": "text",
  "Parameter.description": "What the value means.",
  "Output.description": "What the output means.",
  "Auth.description": "How to get credentials.",
  "Auth.type": "none",
  "Endpoint.url": "https://example.com/skills/my-skill",

  id: "com.example.my-skill-v1",
  name: "My skill",
  description: "What the skill does.",
  capability_type: "api",
  method: "POST",
  content_type: "application/json",
  contact: "team@example.com",
  instructions: "What a caller must do.",
  timeout_ms: 30_000,
  max_attempts: 3,
  backoff_ms: 1000,
  descriptor_url: "https://example.com/skills/my-skill.json",
  status_url: "https://example.com/status/{execution_id}",
  result_url: "https://example.com/result/{execution_id}",
  authorization_url: "https://example.com/oauth/authorize",
  token_url: "https://example.com/oauth/token",

  HttpUrl: "https://example.com",
  SemanticVersion: "1.0.0",
  IsoDate: "2026-01-15",
  UtcTime: "2026-01-15T08:00:00Z",
  HeaderName: "X-API-Key",
  FayId: "org_example",
  KeyId: "org_example#key-1",
  DetachedJws: "header..signature",
};

export const placeholder = (text: string | number) => `\${n:${text}}`;

const block = (open: string, content: string, close: string) => `${open}\n${content.replace(/^/gm, "\t")}\n${close}`;

export function exampleOf(owner: Schema, name: string): string | number | undefined {
  const { definition = "", edition } = membersOf(owner).get(name) ?? owner;
  if (definition === "ProtocolVersion") return edition;
  return EXAMPLES[`${owner.definition}.${name}`] ?? EXAMPLES[name] ?? EXAMPLES[definition];
}

/** An object gets its required members, and an array gets one item. */
export function valueTemplate(schema: Schema, example?: string | number): string {
  const items = itemsOf(schema);
  if (items) return block("[", valueTemplate(items), "]");
  if (schema.required) return block("{", membersTemplate(schema, schema.required), "}");
  if (schema.type === "object") return `{${placeholder("")}}`;
  if (schema.type === "boolean") return placeholder("true");
  if (schema.type === "number") return placeholder(example ?? 1);
  if (schema.type !== "string" && !schema.enum) return placeholder("null");
  // A placeholder cannot hold braces, so `{execution_id}` comes after it.
  return `"${String(example ?? schema.enum?.[0] ?? "").replace(/^[^{]*/, placeholder)}"`;
}

export function membersTemplate(owner: Schema, names: string[]): string {
  return [...membersOf(owner)]
    .filter(([name]) => names.includes(name))
    .map(([name, schema]) => `"${name}": ${valueTemplate(schema, exampleOf(owner, name))}`)
    .join(",\n");
}
