// Runs the checks of a store on Deno KV. The argument is a file that holds a sample of released rows.
import { denoKvStore } from "skill-sharing/provider";
import { checkMethods, checkReleasedRows, checkServers } from "./store-checks.js";

await checkMethods(denoKvStore(await Deno.openKv(":memory:")));
await checkServers(denoKvStore(await Deno.openKv(":memory:")));

const { rows, responses } = JSON.parse(await Deno.readTextFile(Deno.args[0]));
const kv = await Deno.openKv(":memory:");
// JSON has lost the `expiresAt: undefined` of the rows that never expire.
for (const { key, value } of rows) await kv.set(key, { expiresAt: undefined, ...value });
await checkReleasedRows(denoKvStore(kv), responses);

console.log(JSON.stringify({ passed: true }));
// Deno would otherwise wait for any timer that a provider has left running.
Deno.exit(0);
