// What the server and the workers share: one Postgres, which holds both the executions and the queue, and the provider.
import pg from "pg";
import PgBoss from "pg-boss";
import { createProvider, defineSkill, postgresStore } from "skill-sharing/provider";
import { z } from "zod";

const { DATABASE_URL, API_KEY, JOB_SECONDS = "60" } = process.env;
if (!DATABASE_URL) throw new Error("Set DATABASE_URL, such as postgres://localhost/skills.");

export const QUEUE = "count-words";
export const GIVEN_UP = "count-words-given-up";
/** A job that is not done in time counts as lost with its worker, and goes to another. */
const RETRIES = { expireInSeconds: Number(JOB_SECONDS), retryLimit: 2 };

// Without these listeners, a connection that drops while it is idle would end the process.
const pool = new pg.Pool({ connectionString: DATABASE_URL }).on("error", console.error);
export const boss = new PgBoss({ connectionString: DATABASE_URL, maintenanceIntervalSeconds: 2 });
boss.on("error", console.error);

await boss.start();
await boss.createQueue(GIVEN_UP);
await boss.createQueue(QUEUE, { name: QUEUE, deadLetter: GIVEN_UP });

/** @typedef {{ executionId: string, pages: string[] }} Job */

const countWords = defineSkill({
  id: "com.example.count-words-v1",
  description: "Counts the words of a document, page by page",
  input: z.object({ pages: z.array(z.string()).min(1).max(100).describe("The text of each page") }),
  output: z.object({ words: z.int() }),
  auth: { type: "api_key" },
  deferred: true,
  timeout_ms: 60 * 60_000,
  async run({ pages }, { executionId }) {
    await boss.send(QUEUE, { executionId, pages }, RETRIES);
  },
});

export const provider = createProvider({
  provider: { name: "Example" },
  store: postgresStore(pool),
  authenticate: (request) => (API_KEY && request.headers.get("X-API-Key") === API_KEY ? { id: "customer" } : null),
  skills: [countWords],
});
