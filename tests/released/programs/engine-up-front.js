// Checks a value where `import()` is forbidden, as it is in a service worker, and prints the verdict.
import { register } from "node:module";
import { validateInputs } from "skill-sharing";
import "skill-sharing/engine";

register('data:text/javascript,export function resolve() { throw new Error("import() is forbidden here."); }');

const [descriptor, inputs] = process.argv.slice(2).map((text) => JSON.parse(text));
console.log(JSON.stringify(await validateInputs(descriptor, inputs)));
