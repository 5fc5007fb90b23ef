// The types of `connect`, as a program that has installed the tarball sees them.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createConsumer } from "../harness/consumer.js";

const PROGRAM = `
import { type Connection, type Execution, type Result, type TypedExecution, connect, createClient, waitFor } from "skill-sharing";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

interface Order { sku: string; count?: number }
interface Skills {
  quote: { input: Order; output: { total: number } };
  search: { input: { query?: string }; output: string[] };
  report: { input: Record<string, never>; output: Uint8Array };
}

const shop = await connect<Skills>("example.com", { credentials: { apiKey: "key" }, headers: { traceparent: null } });
const quoted = await shop.invoke("quote", { sku: "A1" }, { idempotencyKey: "once" });
typeOf(quoted.output).is<{ total: number }>(true);
const plain: Result = quoted;
typeOf((await shop.invoke("search")).output).is<string[]>(true);
typeOf((await shop.invoke("report", undefined, { timeoutMs: 5 })).contentType).is<string | undefined>(true);

const execution = await shop.submit("quote", { sku: "A1", count: 2 });
typeOf((await shop.waitFor(execution)).output).is<{ total: number }>(true);
for (const status of [await shop.getStatus(execution), await shop.cancel(execution)]) {
  typeOf(status.output).is<{ total: number } | undefined>(true);
  if (status.status === "completed") typeOf(status.output.total).is<number>(true);
}
const stored: Execution = execution;
await waitFor(execution);
typeOf((await shop.waitFor(stored)).output).is<unknown>(true);
typeOf((await shop.waitFor(JSON.parse("") as TypedExecution<string[]>)).output).is<string[]>(true);
const own: Connection<Skills> = await createClient().connect<Skills>(new URL("https://example.com"));

const loose = await connect("example.com");
for (const { id } of loose.skills) typeOf((await loose.invoke(id)).output).is<unknown>(true);
declare const order: Order;
await loose.waitFor(await loose.submit("anything", order));

// @ts-expect-error
await shop.invoke("qoute", { sku: "A1" });
// @ts-expect-error
await shop.invoke("quote");
// @ts-expect-error
await shop.submit("quote", { sku: 1 });
// @ts-expect-error
await shop.invoke("quote", { sku: "A1", colour: "red" });
// @ts-expect-error
await shop.invoke("report", { page: 1 });
// @ts-expect-error
await loose.invoke("anything", "text");
// @ts-expect-error
await connect<{ quote: string }>("example.com");
// @ts-expect-error
await connect("example.com", { idempotencyKey: "once" });
`;

const consumer = await createConsumer();
after(() => consumer.remove());

test("ids, inputs and outputs are typed, and without a type argument they are loose", async () => {
  consumer.write("program.ts", PROGRAM);
  const flags = ["--noEmit", "--strict", "--exactOptionalPropertyTypes", "--target", "es2022", "--module", "nodenext"];
  assert.equal(await consumer.run("tsc", ...flags, "program.ts").catch((error) => error.stdout), "");
});
