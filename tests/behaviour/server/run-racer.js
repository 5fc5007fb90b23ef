// One of several processes that make the same calls at once, each on a provider of its own over one Postgres.
import { once } from "node:events";
import pg from "pg";
import { postgresStore } from "skill-sharing/provider";
import { providing } from "./fixtures.js";

const [connectionString, count] = process.argv.slice(2);
const CONNECTIONS = 5;

const pool = new pg.Pool({ connectionString, max: CONNECTIONS });
const runs = [];
const run = ({ text }) => (runs.push(text), `${text} by ${process.pid}`);
const { call, idle, errors } = providing({ run }, { store: postgresStore(pool) });

// The connections are opened first, so that all the processes find the table missing at the same moment.
await Promise.all(Array.from({ length: CONNECTIONS }, () => pool.query("SELECT 1")));
process.send("ready");
await once(process, "message");

const replies = [];
let next = 0;
async function keepCalling() {
  while (next < Number(count)) {
    const key = String(next++);
    const { status, body } = await call({ inputs: { text: key } }, { "idempotency-key": key });
    replies[key] = `${status} ${body.execution_id}`;
  }
}
await Promise.all(Array.from({ length: CONNECTIONS }, keepCalling));
await idle();
await pool.end();
process.send({ runs, replies, errors: errors.map((error) => `${error} ${error.cause}`) }, () => process.disconnect());
