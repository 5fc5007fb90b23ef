// Writes dist/cjs, which gives `require` the very modules that `import` gets, and types that say it is CommonJS.
import { cpSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { buildForJest } from "./jest.js";

const FOLDER = "dist/cjs";

export async function buildCommonJs() {
  mkdirSync(FOLDER);
  writeFileSync(`${FOLDER}/package.json`, '{ "type": "commonjs" }\n');
  const loaders = readdirSync("dist/js").filter((file) => /^load-.*(?<!workerd)\.js$/.test(file));
  for (const name of loaders) writeFileSync(`${FOLDER}/${name}`, entryFor(name));
  await buildForJest(loaders, `${FOLDER}/jest.js`);
  for (const [from, to] of Object.entries({ "dist/js": `${FOLDER}/types/js`, schema: `${FOLDER}/schema` })) {
    cpSync(from, to, { recursive: true, filter: (file) => file.endsWith(".d.ts") || statSync(file).isDirectory() });
  }
}

/**
 * No export condition tells Jest from a bundler, which must not get a second copy of the package. But Jest gives each
 * module a `jest` object, and no bundler follows its `requireActual`.
 * @param {string} loader
 */
function entryFor(loader) {
  return `if (typeof jest === "object" && jest.requireActual) {
  module.exports = jest.requireActual(\`\${__dirname}/jest.js\`).load("${loader}");
} else {
  module.exports = require("../js/${loader}");
}
`;
}
