// The digits of numbers that are too long for a double.

/** An escape, a quote or a number. Strings are not matched whole, as a long one could overflow the matcher's stack. */
const TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/** The digits of a written number, without its exponent and without leading or trailing zeros. */
export function significantDigits(number: string): string {
  return /[1-9](\d*[1-9])?/.exec(number.replace(/e.*/i, "").replace(".", ""))?.[0] ?? "";
}

/** Whether a large number would come out of a double with other digits than were written. */
export function isRoundedInteger(written: string): boolean {
  const value = Number(written);
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && significantDigits(written) !== significantDigits(String(value));
}

function quoteRoundedIntegers(json: string): string {
  let isInString = false;
  return json.replace(TOKEN, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && isRoundedInteger(token) ? `"${token}"` : token;
  });
}

/** Whether `JSON.parse` would round an integer of this JSON text. */
export function hasRoundedInteger(json: string): boolean {
  return quoteRoundedIntegers(json) !== json;
}

/** Like `JSON.parse`, but an integer that it would round becomes a string, exactly as it is written. */
export function parseKeepingDigits(json: string): unknown {
  return JSON.parse(quoteRoundedIntegers(json));
}
