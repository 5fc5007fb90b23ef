// Keeps the README's translations in step with the English text.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { READMES, TRANSLATIONS, textOf } from "./blocks.js";

/** How each translation says that a model made it, and that the English text governs. */
const NOTICES = {
  "README.fr.md": /^> .*traduit par un modèle.*anglaise.* fait foi/m,
  "docs/README.de.md": /^> .*KI-Modell übersetzt.*Maßgeblich.*englische/m,
  "docs/README.es.md": /^> .*traducido un modelo.*prevalece.*inglés/m,
  "docs/README.ja.md": /^> .*モデルによる翻訳.*英語版.*優先/m,
  "docs/README.ko.md": /^> .*모델이 번역.*영어 원문.*우선/m,
  "docs/README.ru.md": /^> .*переведён моделью.*приоритет.*английская/m,
  "docs/README.zh-CN.md": /^> .*模型翻译.*英文原文.*为准/m,
  "docs/README.zh-TW.md": /^> .*模型翻譯.*英文原文.*為準/m,
};

const FENCED = /^```[^]*?^```$/gm;
const codeBlocksOf = (page) => textOf(page).match(FENCED);
const inlineCodeOf = (page) =>
  new Set(
    textOf(page)
      .replaceAll(FENCED, "")
      .match(/`[^`]+`/g),
  );

/** Where a page's links lead, as paths from the repository's root. The page itself counts as one. */
function targetsOf(page) {
  const links = [...textOf(page).matchAll(/\]\(([^):]+)\)/g)];
  return new Set([page, ...links.map(([, target]) => path.posix.join(path.posix.dirname(page), target))]);
}

test("the README is in the protocol's nine languages, and links to each", () => {
  assert.deepEqual(TRANSLATIONS, Object.keys(NOTICES));
  for (const page of READMES) assert.ok(targetsOf("README.md").has(page), page);
});

for (const page of TRANSLATIONS) {
  test(`${page} has the same code as the English README`, () => {
    assert.deepEqual(codeBlocksOf(page), codeBlocksOf("README.md"));
    assert.deepEqual(inlineCodeOf(page), inlineCodeOf("README.md"));
  });

  test(`${page} links to the same pages and languages`, () => {
    assert.deepEqual(targetsOf(page), targetsOf("README.md"));
  });

  test(`${page} says that it is a model's translation, and that the English text governs`, () => {
    assert.match(textOf(page), NOTICES[page]);
  });
}
