// The demo's skills that run by themselves. Each does what it says.
import type { CapabilityType, Parameter } from "skill-sharing";
import { type Skill, SkillError } from "skill-sharing/provider";
import published from "skill-sharing/schema/1.0.0/schema.json";

export function demo(slug: string, name: string, capability_type: CapabilityType, description: string) {
  return { id: `demo.${slug}-v1`, name, version: "1.0.0", capability_type, description };
}

/** It is required unless it has a default. */
export function input(name: string, type: Parameter["type"], description: string, more: Partial<Parameter> = {}) {
  return { name, type, description, required: more.default === undefined, ...more };
}

const METRES: Record<string, number> = { metres: 1, kilometres: 1000, inches: 0.0254, feet: 0.3048, miles: 1609.344 };
const TERMS: Record<string, { description: string }> = published.$defs;
const unit = { schema: { enum: Object.keys(METRES) } };

export const SKILLS: Skill[] = [
  {
    ...demo("word-count", "Word count", "api", "Counts the words of a text, and finds the most frequent."),
    inputs: [
      input("text", "string", "The text to measure", { schema: { maxLength: 100_000 } }),
      input("top", "integer", "How many frequent words to list", { default: 3, schema: { minimum: 0, maximum: 20 } }),
    ],
    run({ text, top }) {
      const words =
        String(text)
          .toLowerCase()
          .match(/[\p{L}\p{M}\p{N}']+/gu) ?? [];
      const counts = new Map<string, number>();
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
      const frequent = [...counts].toSorted(([, one], [, other]) => other - one).slice(0, top);
      return { words: words.length, frequent: frequent.map(([word, count]) => ({ word, count })) };
    },
  },
  {
    ...demo("convert-length", "Convert a length", "plugin", "Converts between metric and imperial lengths."),
    inputs: [
      input("length", "number", "How long it is"),
      input("from", "string", "Its unit", unit),
      input("to", "string", "The unit that you want", { ...unit, default: "metres" }),
      input("round", "boolean", "Round to two decimals", { default: true }),
    ],
    run({ length, from, to, round }) {
      const converted = (length * Number(METRES[from])) / Number(METRES[to]);
      return { length: round ? Number(converted.toFixed(2)) : converted, unit: to };
    },
  },
  {
    ...demo("glossary", "Glossary", "knowledge", "Explains a term of the protocol. It needs the demo's key."),
    inputs: [input("term", "string", "What to look up", { schema: { enum: Object.keys(TERMS).toSorted() } })],
    access: "restricted",
    auth: { type: "api_key" },
    run: ({ term }) => TERMS[term]?.description,
  },
  {
    ...demo("statistics", "Statistics", "api", "Summarises a list of numbers. Only a key holder sees that it exists."),
    inputs: [input("numbers", "array", "Such as [3, 1, 4]", { schema: { items: { type: "number" }, minItems: 1 } })],
    access: "private",
    auth: { type: "api_key" },
    run({ numbers }) {
      const sorted = (numbers as number[]).toSorted((one, other) => one - other);
      const mean = sorted.reduce((sum, number) => sum + number) / sorted.length;
      return { count: sorted.length, least: sorted[0], most: sorted.at(-1), mean };
    },
  },
  {
    ...demo("slow-timer", "Slow timer", "task", "Takes as long as you ask. Watch its progress, or cancel it."),
    inputs: [input("seconds", "integer", "How long to take", { default: 5, schema: { minimum: 1, maximum: 25 } })],
    async run({ seconds }, { progress, signal }) {
      const start = Date.now();
      for (let done = 0; done < seconds && !signal.aborted; done++) {
        progress({ done, total: seconds, message: "Counting seconds" });
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
      return { waited_ms: Date.now() - start };
    },
  },
  {
    ...demo("always-fails", "Always fails", "api", "Accepts the call and then fails, to show what that looks like."),
    inputs: [],
    run() {
      throw new SkillError("EXECUTION_FAILED", "This skill fails on purpose.", { details: { attempts_left: 0 } });
    },
  },
];
