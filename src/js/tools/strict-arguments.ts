// Turns what a model wrote for a strict schema into the skill's inputs: it drops the nulls that stand for absent
// properties, and parses JSON text. Whatever fits no shape is left as it is, for the call's own check to explain.
import type { Diagnostic } from "../types.js";
import { isOutOfStack } from "../values.js";
import { invalidArgument } from "./advice.js";
import { typeOf } from "./combinations.js";
import { hasRoundedInteger } from "./digits.js";
import { isObject } from "./keywords.js";
import type { Place, Shape, Variant } from "./shapes.js";

/** One way to read a value. Of a union's variants, the one with the fewest misfits is what the model meant. */
interface Reading {
  value: unknown;
  misfits: number;
  problem?: Diagnostic | undefined;
}

const LOOKS_LIKE_JSON = /^\s*[[{]/;

/** It throws a `SkillError` for JSON text that cannot be read. It never changes the given value. */
export function readStrictArguments(root: Shape, inputs: object | undefined): object | undefined {
  try {
    const { value, problem } = new Reader().read(root, inputs, "");
    if (problem) throw invalidArgument(problem);
    return value as object | undefined;
  } catch (error) {
    // The call refuses a cycle, or a value this deep, and says which it is.
    if (isOutOfStack(error)) return inputs;
    throw error;
  }
}

class Reader {
  /** Without this, unions inside unions would read a deep value an exponential number of times. */
  readonly #known = new Map<Shape, Map<unknown, Reading>>();

  read(shape: Shape, value: unknown, path: string): Reading {
    if (shape.textOf) return typeof value === "string" ? readText(value, shape.textOf, path) : { value, misfits: 1 };
    if (typeof value !== "object") return this.#best(shape, value, path);
    const known = this.#known.get(shape) ?? new Map<unknown, Reading>();
    this.#known.set(shape, known);
    if (!known.has(value)) known.set(value, this.#best(shape, value, path));
    return known.get(value) as Reading;
  }

  #best({ variants }: Shape, value: unknown, path: string): Reading {
    let best: Reading | undefined;
    for (const variant of variants) {
      if (variant.type !== typeOf(value) && !(variant.type === "integer" && Number.isInteger(value))) continue;
      const reading = this.#variant(variant, value, path);
      if (!best || reading.misfits < best.misfits) best = reading;
      if (best.misfits === 0) break;
    }
    return best ?? { value, misfits: 1 };
  }

  #variant({ values, items, properties }: Variant, value: unknown, path: string): Reading {
    if (properties && isObject(value) && typeof value.toJSON !== "function")
      return this.#object(properties, value, path);
    if (items) {
      const readings = (value as unknown[]).map((item, index) => this.read(items.shape, item, `${path}/${index}`));
      const list = readings.map((reading) => reading.value);
      return combined(list, readings, 0);
    }
    if (values) return { value, misfits: values.includes(value) ? 0 : 1 };
    // If another variant takes JSON text here, that is more likely what this string is.
    return { value, misfits: typeof value === "string" && LOOKS_LIKE_JSON.test(value) ? 0.001 : 0 };
  }

  #object(properties: Map<string, Place>, object: object, path: string): Reading {
    const members = new Map<string, Reading>();
    let missing = properties.size;
    for (const [name, value] of Object.entries(object)) {
      const place = properties.get(name);
      if (place) missing--;
      if (value === null && place?.isOptional) continue;
      members.set(name, place ? this.read(place.shape, value, `${path}/${name}`) : { value, misfits: 1 });
    }
    const entries = Array.from(members, ([name, { value }]) => [name, value]);
    return combined(Object.fromEntries(entries), [...members.values()], missing);
  }
}

function combined(value: unknown, parts: Reading[], ownMisfits: number): Reading {
  const misfits = parts.reduce((sum, part) => sum + part.misfits, ownMisfits);
  return { value, misfits, problem: parts.find(({ problem }) => problem)?.problem };
}

/** Reads JSON text for a value of one of these types. Where a string is allowed, its quotes may be left out. */
export function readText(text: string, types: ReadonlySet<string>, path: string): Reading {
  const refuse = (code: string, fault: string, hint: string) => {
    return { value: text, misfits: 1, problem: { code, path, message: `The value at ${path} ${fault}.`, hint } };
  };
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (types.has("string") && !LOOKS_LIKE_JSON.test(text)) return { value: text, misfits: 0 };
    return refuse(
      "not-json",
      "is not valid JSON text",
      'Write it as JSON inside the string, such as {"name":"value"}.',
    );
  }
  const fits = types.has(typeOf(value)) || (types.has("integer") && Number.isInteger(value));
  if (!fits && types.has("string")) return { value: text, misfits: 0 };
  if (hasRoundedInteger(text)) {
    return refuse("unsafe-integer", "holds an integer too large to be carried exactly", "Send its digits as a string.");
  }
  return { value, misfits: fits ? 0 : 1 };
}
