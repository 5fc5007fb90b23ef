// Chooses what to offer at the cursor.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { insert } from "./insert.js";
import { type Container, type Place, placeAt } from "./place.js";
import { type Schema, descriptorSchema, indexSchema, itemsOf, membersOf, requiredIn, schemaOf } from "./schemas.js";
import { exampleOf, membersTemplate, placeholder, valueTemplate } from "./templates.js";
import { unquoted } from "./tokens.js";

interface Offer extends Completion {
  template: string;
}

const SKELETONS: Offer[] = (["1.0.0", "1.0"] as const).flatMap((edition) =>
  Object.entries({ descriptor: descriptorSchema(edition), index: indexSchema(edition) }).map(([label, schema]) => ({
    label,
    detail: edition === "1.0" ? "edition 1.0, to be signed" : "edition 1.0.0",
    info: schema.description ?? "",
    template: valueTemplate(schema),
  })),
);

function memberOffers(owner: Schema, container: Container, isNameOnly: boolean): Offer[] {
  const required = requiredIn(owner, container);
  return [...membersOf(owner)]
    .filter(([name]) => !container.members.has(name))
    .map(([name, schema]) => ({
      label: name,
      info: schema.description ?? "",
      template: isNameOnly ? `"${name}"` : membersTemplate(owner, [name]),
      ...(required.includes(name) && { detail: "required", boost: 1 }),
      ...(schema.enum && !isNameOnly && { type: "enum" }),
    }));
}

/** One offer that writes all the required members that are missing, if there are several. */
function missingMembersOffers(owner: Schema, container: Container): Offer[] {
  const missing = requiredIn(owner, container).filter((name) => !container.members.has(name));
  if (missing.length < 2) return [];
  const info = `Adds ${missing.join(", ")}.`;
  return [{ label: "all required members", info, boost: 2, template: membersTemplate(owner, missing) }];
}

function valueOffers(schema: Schema, { word }: Place, example?: string | number): Offer[] {
  const offer = (label: string, template: string) => ({ label, template, info: schema.description ?? "" });
  const choices = schema.definition === "ProtocolVersion" ? ["1.0.0", "1.0"] : schema.enum;
  if (choices) return choices.map((choice) => offer(choice, `"${choice}"`));
  if (schema.type === "boolean") return [offer("true", "true"), offer("false", "false")];

  const template = valueTemplate(schema, example);
  if (schema.type === "array") return [offer("[…]", template), offer("[]", `[${placeholder("")}]`)];
  if (schema.type === "object") return [offer(`{ ${schema.required?.join(", ") ?? "…"} }`, template)];
  // An example is no better than what the user has written.
  return unquoted(word) ? [] : [offer(String(example ?? (schema.type ? '""' : "null")), template)];
}

function offersAt(place: Place, isExplicit: boolean): Offer[] {
  const { role, word, container, name = "" } = place;
  const owner = container && schemaOf(container);
  if (!owner || container.isArray !== (owner.type === "array")) return [];
  if (role === "name" || role === "member") {
    const atOnce = role === "member" && isExplicit && !word.text ? missingMembersOffers(owner, container) : [];
    return [...atOnce, ...memberOffers(owner, container, role === "name")];
  }
  const schema = role === "item" ? itemsOf(owner) : membersOf(owner).get(name);
  // A list would be in the way of someone who is writing free text.
  if (!schema || (schema.type === "string" && schema.definition !== "ProtocolVersion" && !isExplicit)) return [];
  return valueOffers(schema, place, exampleOf(owner, name));
}

/** Puts first the offers that begin most like the word, and then the required ones. */
function closestFirst(offers: Offer[], word: string): Offer[] {
  const sharedLength = ({ label }: Offer) =>
    [...label.toLowerCase(), undefined].findIndex((letter, index) => !letter || letter !== word[index]?.toLowerCase());
  return offers.toSorted((a, b) => sharedLength(b) - sharedLength(a) || (b.boost ?? 0) - (a.boost ?? 0));
}

function optionsOf(offers: Offer[], place: Place): Completion[] {
  return offers.map(({ template, ...completion }) => ({
    ...completion,
    apply: (view, picked) => insert(view, picked, place, template),
  }));
}

export function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const text = state.doc.toString();
  const place = placeAt(text, pos);
  if (!place) return null;
  const { role, word } = place;
  const selection = state.selection.main;
  const result = {
    from: word.from + Number(word.from < pos && word.text.startsWith('"')),
    to: selection.to,
    // Answering at once keeps the list in step with the typing, so that a quick Tab finds it open.
    update: (_result: CompletionResult, _from: number, _to: number, context: CompletionContext) => complete(context),
  };
  const isTyping = word.from < pos || (role === "value" && !word.text);

  const isEmptyObject = role === "member" && /^\s*\{\s*(\}\s*)?$/.test(text);
  if (role === "document" || isEmptyObject) {
    if (!explicit && !isTyping && text[pos - 1] !== "{") return null;
    const everything = { text, from: 0, to: text.length };
    const whole: Place = { role: "document", word: everything };
    const skeletons = optionsOf(closestFirst(SKELETONS, word.text), whole);
    const members = explicit ? closestFirst(offersAt(place, false), "") : [];
    return { ...result, filter: false, options: [...skeletons, ...optionsOf(members, place)] };
  }
  if (!explicit && !isTyping) return null;
  const offers = offersAt(place, explicit);
  if (offers.length === 0) return null;
  // Ctrl-Space lists everything, as the word may be a mistake that matches nothing. So does a selected placeholder.
  const filter = !explicit && selection.empty;
  return { ...result, filter, options: optionsOf(closestFirst(offers, unquoted(word)), place) };
}
