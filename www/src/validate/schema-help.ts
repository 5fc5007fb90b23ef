// Completion and hover text, from the package's published schema.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  autocompletion,
} from "@codemirror/autocomplete";
import { type EditorView, type Tooltip, hoverTooltip } from "@codemirror/view";
import { type JSONPath, type Node, findNodeAtLocation, getLocation, parseTree } from "jsonc-parser";
import unsigned from "skill-sharing/schema/1.0.0/schema.json";
import signed from "skill-sharing/schema/1.0/schema.json";

interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  $defs?: Record<string, Schema>;
}

/** Longer texts get no help, because each completion or hover parses the whole text. */
const LONGEST_TEXT = 1_000_000;

/** A member's own description is followed by that of its values. */
function resolved(schema: Schema, root: Schema): Schema {
  const target = root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""];
  if (!target) return schema;
  const description = [schema.description, !target.properties && target.description].filter(Boolean).join(" ");
  return { ...target, description };
}

/** The signed edition's version has two parts. */
function rootFor(tree: Node | undefined): Schema {
  return /^\d+\.\d+$/.test(tree && findNodeAtLocation(tree, ["protocol", "version"])?.value) ? signed : unsigned;
}

function schemaAt(path: JSONPath, tree: Node | undefined): Schema | undefined {
  const has = (name: string) => tree && findNodeAtLocation(tree, [name]);
  const root = rootFor(tree);
  let schema = has("skills") && !has("endpoint") ? root.$defs?.["SkillIndex"] : root;
  for (const step of path) {
    const members = new Map(Object.entries(schema?.properties ?? {}));
    const next = typeof step === "number" ? schema?.items : members.get(step);
    schema = next && resolved(next, root);
  }
  return schema;
}

function locate(text: string, offset: number) {
  try {
    return text.length > LONGEST_TEXT ? undefined : { ...getLocation(text, offset), tree: parseTree(text) };
  } catch {
    // The parser recurses, and the text may be nested without end.
    return undefined;
  }
}

export const schemaHelp = [autocompletion({ override: [complete], icons: false }), hoverTooltip(describe)];

function complete(context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/"?\w*/);
  const place = typed && (typed.text || context.explicit) && locate(context.state.doc.toString(), context.pos);
  if (!place) return null;
  const { path, isAtPropertyKey, previousNode: node, tree } = place;
  const isWithin = node && node.offset < context.pos && context.pos <= node.offset + node.length;
  // The quote or word before the cursor may be the end of a longer string.
  if (isWithin && node.offset !== typed.from) return null;
  const rest = context.state.sliceDoc(context.pos, context.pos + 100);
  const tail = (typed.text.startsWith('"') ? /^\w*"/ : /^\w*/).exec(rest)?.[0] ?? "";
  const offer = (label: string, text: string): Completion => ({
    label,
    apply: (view) =>
      view.dispatch({
        changes: { from: typed.from, to: context.pos + tail.length, insert: text },
        selection: { anchor: typed.from + text.length },
        userEvent: "input.complete",
      }),
  });
  const from = typed.from + Number(typed.text.startsWith('"'));

  if (!isAtPropertyKey) {
    const { enum: values = [], type } = schemaAt(path, tree) ?? {};
    const options = values.map((value) => offer(value, `"${value}"`));
    return { from, options: type === "boolean" ? ["true", "false"].map((word) => offer(word, word)) : options };
  }
  const owner = path.slice(0, -1);
  const { properties = {}, required = [] } = schemaAt(owner, tree) ?? {};
  const siblings = (tree && findNodeAtLocation(tree, owner)?.children) ?? [];
  const isPresent = (name: string) =>
    siblings.some(({ offset, children }) => offset !== typed.from && children?.[0]?.value === name);
  const colon = /^\s*:/.test(rest.slice(tail.length)) ? "" : ": ";
  const options = Object.entries(properties)
    .filter(([name]) => !isPresent(name))
    .map(([name, schema]) => ({
      ...offer(name, `"${name}"${colon}`),
      info: resolved(schema, rootFor(tree)).description ?? "",
      ...(required.includes(name) && { detail: "required", boost: 1 }),
    }));
  return { from, options };
}

function describe(view: EditorView, position: number): Tooltip | null {
  const { path = [], previousNode: node, tree } = locate(view.state.doc.toString(), position) ?? {};
  const description = node && path.length > 0 && schemaAt(path, tree)?.description;
  if (!description) return null;
  const dom = Object.assign(document.createElement("div"), { className: "cm-description", textContent: description });
  return { pos: node.offset, end: node.offset + node.length, create: () => ({ dom }) };
}
