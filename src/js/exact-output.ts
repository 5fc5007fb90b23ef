// Keeps the text of an output whose integers JavaScript has rounded, for those of our programs that show outputs.

/** It is a registered symbol, because the playground bundles its own copy of this file. */
const EXACT_OUTPUT = Symbol.for("skill-sharing.exact-output");

export function withExactOutput<T extends object>(result: T, text: string): T {
  return Object.defineProperty(result, EXACT_OUTPUT, { value: text });
}

/** Returns the output as JSON text with no white space, or `undefined` if `result.output` is exact already. */
export function exactOutputText(result: object): string | undefined {
  return (result as { [EXACT_OUTPUT]?: string })[EXACT_OUTPUT];
}
