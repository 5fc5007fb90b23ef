// What the page knows of the demo before its code has loaded.

/** No name under `.invalid` can ever be a real server's. */
export const DEMO_HOST = "demo.invalid";
export const SIGNED_HOST = "signed.demo.invalid";
export const TAMPERED_HOST = "tampered.demo.invalid";
export const DEMO_KEY = "demo-key-1234";

const INTRODUCTIONS = new Map([
  [DEMO_HOST, "It runs inside this page. Its key reveals a private skill."],
  [SIGNED_HOST, "It runs inside this page, and signs its documents."],
  [TAMPERED_HOST, "It runs inside this page. Its documents are changed after signing, as an attacker might."],
]);

/** Returns `undefined` if the URL is not a demo's. */
export const demoIntroduction = (url: string) =>
  URL.canParse(url) ? INTRODUCTIONS.get(new URL(url).hostname) : undefined;

export const isDemo = (url: string): boolean => demoIntroduction(url) !== undefined;
