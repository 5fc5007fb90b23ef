// Finds the schema that a reference leads to. Nothing is fetched.
import { type Draft, type Schema, draftOf } from "./keywords.js";

/** What a schema inherits from those around it. */
export interface Scope {
  /** The URI that references are resolved against, without a fragment. */
  base: string;
  draft: Draft;
}

interface Target {
  schema: unknown;
  scope: Scope;
}

/** Every reference repeats its base and its target's pointer, so a long one would multiply a small schema's cost. */
export const LONGEST_URI = 1000;

export const ROOT_SCOPE: Scope = { base: "https://skill-sharing.invalid/inputs", draft: 2020 };

/** Throws a `URIError` if a name has a lone surrogate. */
export const pointerTo = (parent: string, name: string | number): string =>
  `${parent}/${encodeURIComponent(String(name).replaceAll("~", "~0").replaceAll("/", "~1")).replaceAll("%24", "$")}`;

/** Returns an absolute URI and its decoded fragment. */
function locate(reference: unknown, { base }: Scope): [string, string] {
  if (typeof reference !== "string" || base.length > LONGEST_URI || !URL.canParse(reference, base)) {
    throw new URIError("The reference is not a usable URI.");
  }
  const url = new URL(reference, base);
  return [url.href.replace(/#.*/, ""), decodeURIComponent(url.hash.slice(1))];
}

/** The schemas that have an id or an anchor. Its methods throw a `URIError` for a malformed URI. */
export class References {
  readonly #named: Map<string, Target>;

  constructor(root: Schema) {
    this.#named = new Map([[`${ROOT_SCOPE.base}#`, { schema: root, scope: ROOT_SCOPE }]]);
  }

  /** Notes the names that a schema gives itself, and returns the scope of its own keywords. */
  enter(schema: Schema, outer: Scope): Scope {
    const draft = draftOf(schema, outer.draft);
    // Up to draft 7, a `$ref` hides an id beside it.
    const id = draft < 2019 && "$ref" in schema ? undefined : schema[draft === 4 ? "id" : "$id"];
    const [base, fragment] = id === undefined ? [outer.base, ""] : locate(id, outer);
    const target = { schema, scope: { base, draft } };
    if (id !== undefined && (base !== outer.base || !fragment || "$schema" in schema)) {
      this.#named.set(`${base}#`, target);
    }
    // Up to draft 7, an anchor is written as the fragment of an id.
    for (const anchor of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (anchor && typeof anchor === "string") this.#named.set(`${base}#${anchor}`, target);
    }
    return target.scope;
  }

  /** The target's `schema` is `undefined` if the reference leads nowhere. */
  resolve(reference: unknown, from: Scope): Target {
    const [uri, fragment] = locate(reference, from);
    const isPointer = fragment.startsWith("/");
    const named = this.#named.get(`${uri}#${isPointer ? "" : fragment}`);
    let schema = named?.schema;
    for (const segment of isPointer ? fragment.split("/").slice(1) : []) {
      const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
      schema = Object.hasOwn(Object(schema), key) ? (schema as Schema)[key] : undefined;
    }
    return { schema, scope: named?.scope ?? from };
  }
}
