// The pages of the manual, and their fenced code.
import { readFileSync, readdirSync } from "node:fs";
import { root } from "../../scripts/commands.js";

const DOCS = readdirSync(`${root}docs`, { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`)
  .sort();
const isReadme = (page) => page.startsWith("docs/README.");

export const TRANSLATIONS = ["README.fr.md", ...DOCS.filter(isReadme)];
export const READMES = ["README.md", ...TRANSLATIONS];
export const GUIDES_AND_REFERENCE = DOCS.filter((page) => !isReadme(page));

export const textOf = (page) => readFileSync(root + page, "utf8");

export function blocksOf(page, language) {
  return [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, "gm"))].map((match) => match[1]);
}
