// Prints a registry's answers on one of Deno's stores.
import { DatabaseSync } from "node:sqlite";
import { denoKvStore, sqliteStore } from "skill-sharing/registry";
import { askRegistry, crowd } from "./retrieval.js";

const [name, stride] = Deno.args;
const store =
  name === "Deno KV" ? denoKvStore(await Deno.openKv(":memory:")) : sqliteStore(new DatabaseSync(":memory:"));
console.log(JSON.stringify(await askRegistry(store, crowd, Number(stride))));
