// Writes the files that derive from the schemas. With --check, fails if any is stale instead.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fail } from "./commands.js";
import { installPackages } from "./setup.js";

await installPackages();
// These are imported late, because the packages that they use may only just have been installed.
const { typesOf } = await import("./schema-types.js");
const { referenceOf } = await import("./schema-reference.js");

/** @type {Record<string, string>} */
const files = {};
for (const [edition, reference] of Object.entries({ "1.0.0": "docs/fields.md", "1.0": "docs/fields-signed.md" })) {
  const schema = JSON.parse(readFileSync(`schema/${edition}/schema.json`, "utf8"));
  files[`schema/${edition}/types.d.ts`] = await typesOf(schema);
  files[reference] = referenceOf(schema, edition);
}

for (const [file, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (!existsSync(file) || readFileSync(file, "utf8") !== text) fail(`${file} is stale. Run: npm run generate`);
}
