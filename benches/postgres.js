// Calls per second on one Postgres, from one process and from two, beside a bare handler with a table of its own.
import { fork } from "node:child_process";
import { once } from "node:events";
import pg from "pg";
import { startPostgres } from "../scripts/postgres.js";
import { inRounds, show } from "./figures.js";

const [ROUNDS, ROUND_MS] = [5, 2000];

const postgres = await startPostgres();
const setup = new pg.Client(postgres.urlOf());
await setup.connect();
await setup.query("CREATE TABLE jobs (key text PRIMARY KEY, id uuid UNIQUE, status text, output text)");
await setup.end();
const callers = [1, 2].map(() => fork(new URL("postgres/caller.js", import.meta.url), [postgres.urlOf()]));

/**
 * @param {"ours" | "bare"} handler
 * @param {number} processes
 */
async function rate(handler, processes) {
  const rates = callers.slice(0, processes).map(async (caller) => {
    caller.send({ handler, ms: ROUND_MS });
    const [{ perSecond, error }] = await once(caller, "message");
    if (error) throw new Error(error);
    return Number(perSecond);
  });
  return (await Promise.all(rates)).reduce((sum, one) => sum + one);
}

try {
  // This warms up.
  for (const handler of /** @type {const} */ (["ours", "bare"])) await rate(handler, 2);
  /** @type {Parameters<typeof show>[1]} */
  const rows = {};
  for (const [name, processes] of Object.entries({ "one process": 1, "two processes": 2 })) {
    const rounds = await inRounds(ROUNDS, { ours: () => rate("ours", processes), bare: () => rate("bare", processes) });
    rows[name] = { postgresStore: rounds.of("ours"), bare: rounds.of("bare"), ratio: rounds.ratio("ours", "bare") };
  }
  show("Calls per second, each with an idempotency key, a stored result and one poll", rows);
} finally {
  for (const caller of callers) caller.kill();
  await postgres.stop();
}
