// One process of benches/postgres.js. It calls a handler directly, so that HTTP takes no core from the database.
import pg from "pg";
import { createProvider, postgresStore } from "skill-sharing/provider";

const CALLS_AT_ONCE = 32;
const ORIGIN = "https://a.example";
const skill_id = "com.example.shout-v1";
const body = JSON.stringify({ caller: { id: "ifay_anonymous", type: "ifay" }, skill_id, inputs: { text: "hello" } });

const pool = new pg.Pool({ connectionString: process.argv[2] });

const provider = createProvider({
  provider: { name: "Benchmark" },
  store: postgresStore(pool),
  skills: [
    {
      id: skill_id,
      name: "Shout",
      version: "1.0.0",
      capability_type: "api",
      description: "Upper-cases text",
      inputs: [{ name: "text", type: "string", description: "What to shout", required: true }],
      run: ({ text }) => text.toUpperCase(),
    },
  ],
});

/**
 * It makes the three queries that the job needs at the least. It checks nothing, and nothing of it expires.
 * @type {typeof provider.fetch}
 */
async function bare(request, _env, context) {
  if (request.method === "GET") {
    const { rows } = await pool.query("SELECT status, output FROM jobs WHERE id = $1", [request.url.split("/").at(-1)]);
    return Response.json(rows[0]);
  }
  const { inputs } = await request.json();
  const id = crypto.randomUUID();
  const key = request.headers.get("idempotency-key");
  await pool.query("INSERT INTO jobs VALUES ($1, $2, 'running') ON CONFLICT (key) DO NOTHING", [key, id]);
  const output = inputs.text.toUpperCase();
  context?.waitUntil?.(pool.query("UPDATE jobs SET status = 'completed', output = $2 WHERE id = $1", [id, output]));
  return Response.json({ execution_id: id, status: "accepted" }, { status: 202 });
}

/** @param {typeof provider.fetch} fetch */
async function call(fetch) {
  /** @type {Promise<unknown>[]} */
  const background = [];
  const headers = { "idempotency-key": crypto.randomUUID() };
  const request = new Request(`${ORIGIN}/skills/${skill_id}/invoke`, { method: "POST", headers, body });
  const accepted = await (await fetch(request, undefined, { waitUntil: (work) => background.push(work) })).json();
  await Promise.all(background);
  const status = await (await fetch(new Request(`${ORIGIN}/invocations/${accepted.execution_id}`))).json();
  if (status.output !== "HELLO") throw new Error(JSON.stringify([accepted, status]));
}

/** @param {{ handler: "ours" | "bare", ms: number }} order */
async function measure({ handler, ms }) {
  const fetch = handler === "ours" ? provider.fetch : bare;
  const start = performance.now();
  let count = 0;
  async function keepCalling() {
    for (; performance.now() - start < ms; count++) await call(fetch);
  }
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, keepCalling));
  return { perSecond: (count * 1000) / (performance.now() - start) };
}

process.on("message", async (/** @type {Parameters<typeof measure>[0]} */ order) => {
  process.send?.(await measure(order).catch((error) => ({ error: String(error) })));
});
