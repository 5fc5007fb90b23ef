import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { GUIDES_AND_REFERENCE, INDEX, READMES, textOf } from "./blocks.js";

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every link of the manual leads to a file, and to a heading in it", () => {
  for (const page of [...READMES, INDEX, ...GUIDES_AND_REFERENCE]) {
    for (const [link, file, anchor] of textOf(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

test("each README, and the index, links to every guide and to every page of the reference", () => {
  for (const readme of [...READMES, INDEX]) {
    const isLinked = (page) => textOf(readme).includes(`](${path.relative(path.dirname(readme), page)})`);
    const missing = GUIDES_AND_REFERENCE.filter((page) => !isLinked(page));
    assert.deepEqual(missing, [], readme);
  }
});
