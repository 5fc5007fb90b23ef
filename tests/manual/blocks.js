// The pages of the manual, and their fenced code.
import { readFileSync, readdirSync } from "node:fs";
import { root } from "../../scripts/commands.js";

const DOCS = readdirSync(`${root}docs`, { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`)
  .toSorted();

export const INDEX = "docs/README.md";
export const TRANSLATIONS = ["README.fr.md", ...DOCS.filter((page) => /^docs\/README\.[\w-]+\.md$/.test(page))];
export const READMES = ["README.md", ...TRANSLATIONS];
export const GUIDES_AND_REFERENCE = DOCS.filter((page) => page !== INDEX && !TRANSLATIONS.includes(page));

export const textOf = (page) => readFileSync(root + page, "utf8");

export function blocksOf(page, language) {
  return [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, "gm"))].map((match) => match[1]);
}
