// Other names for the properties whose own names a model API would refuse, and the way back from them.
import type { InputSchema } from "../types.js";
import { isOutOfStack, tagOf } from "../values.js";
import { invalidArgument } from "./advice.js";

type Names = ReadonlyMap<string, string>;

const LONGEST_NAME = 64;
const isSafe = (name: string) => /^[\w.-]{1,64}$/.test(name);

/** The words of a name, such as `filter_id` for `filter[id]` and `prenom` for `prénom`. It may be empty. */
function stemOf(name: string): string {
  const unaccented = name.normalize("NFKD").replace(/\p{M}/gu, "");
  return (unaccented.match(/[\w.-]+/g) ?? []).join("_");
}

/** FNV-1a. It only has to differ from ordinary keys, and unlike WebCrypto it is synchronous. */
function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/**
 * The aliases of one tool. Its inputs are a closed list, so an input's alias can be a plain word. A nested object may
 * also hold free-form keys, so an alias there ends in a digest, and can be recognised wherever it stands.
 */
export class Aliases {
  /** These two map a real name to its alias. */
  readonly #ofInputs = new Map<string, string>();
  readonly #ofNested = new Map<string, string>();
  /** Every key of the schema, and every alias so far. */
  readonly #taken = new Set<string>();

  constructor(schema: InputSchema) {
    this.#reserveKeysOf(schema);
    const names = Object.keys(schema.properties);
    const wishes = new Map(names.map((name) => [name, isSafe(name) ? name : stemOf(name)]));
    const counts = new Map<string, number>();
    for (const wish of wishes.values()) counts.set(wish, (counts.get(wish) ?? 0) + 1);
    for (const wish of wishes.values()) this.#taken.add(wish);
    for (const [name, wish] of wishes) {
      if (!isSafe(name)) this.#ofInputs.set(name, isSafe(wish) && counts.get(wish) === 1 ? wish : this.#invent(name));
    }
  }

  #reserveKeysOf(value: unknown): void {
    if (typeof value !== "object" || !value) return;
    for (const [key, member] of Object.entries(value)) {
      this.#taken.add(key);
      this.#reserveKeysOf(member);
    }
  }

  #invent(name: string): string {
    for (let attempt = 0; ; attempt++) {
      const suffix = `__${digestOf(`${attempt} ${name}`)}`;
      const alias = (stemOf(name) || "key").slice(0, LONGEST_NAME - suffix.length) + suffix;
      if (this.#taken.has(alias)) continue;
      this.#taken.add(alias);
      return alias;
    }
  }

  /** The name that the model sees for an input. */
  ofInput(name: string): string {
    return this.#ofInputs.get(name) ?? name;
  }

  /** The name that the model sees for a property inside an input. */
  ofNested(name: string): string {
    if (!isSafe(name) && !this.#ofNested.has(name)) this.#ofNested.set(name, this.#invent(name));
    return this.#ofNested.get(name) ?? name;
  }

  /** A value inside an input, such as a default, as the model would write it. */
  applyTo(value: unknown): unknown {
    return renameKeys(value, this.#ofNested, this.#ofNested);
  }

  /** Returns the model's arguments under their real names. A real name is left as it is. */
  restore(inputs: object | undefined): object | undefined {
    if (this.#ofInputs.size + this.#ofNested.size === 0) return inputs;
    try {
      return renameKeys(inputs, inverse(this.#ofInputs), inverse(this.#ofNested)) as object | undefined;
    } catch (error) {
      // The call refuses a cycle, or a value this deep, and says which it is.
      if (isOutOfStack(error)) return inputs;
      throw error;
    }
  }

  /** Each real name with its alias. */
  pairs(): [string, string][] {
    return [...this.#ofInputs, ...this.#ofNested];
  }
}

const inverse = (names: Names): Names => new Map(Array.from(names, ([name, alias]) => [alias, name]));

/** Renames an object's own keys by `outer`, and all deeper ones by `inner`. It never changes the given value. */
function renameKeys(value: unknown, outer: Names, inner: Names): unknown {
  if (outer.size + inner.size === 0) return value;
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, inner, inner));
  if (tagOf(value) !== "Object" || typeof (value as { toJSON?: unknown }).toJSON === "function") return value;
  const members = new Map<string, unknown>();
  for (const [key, member] of Object.entries(value as object)) {
    if (member === undefined) continue;
    const name = outer.get(key) ?? key;
    if (members.has(name)) {
      const message = `${JSON.stringify(name)} is given twice, under both of its names.`;
      throw invalidArgument({ code: "repeated-member", path: "", message, hint: "Give it once." });
    }
    members.set(name, renameKeys(member, inner, inner));
  }
  return Object.fromEntries(members);
}
