// `check`, on a sound provider and with each fault planted in turn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateSigningKey } from "skill-sharing";
import { ID, INDEX, RESTRICTED, authenticate, entry, providing, shout } from "../behaviour/server/fixtures.js";
import { run } from "../harness/command.js";
import { serve } from "../harness/serve.js";

const signing = await generateSigningKey("org_a#key-1");
const [DESCRIPTOR, KEYS, VAULT] = [`/skills/${ID}`, "/.well-known/fayid", "/skills/a.vault"];
const WITH_KEY = { env: { SKILL_SHARING_API_KEY: "ann-secret" } };
const skills = [
  shout(),
  shout({ id: "a.task", capability_type: "task" }),
  shout({ ...RESTRICTED, id: "a.vault", access: "private" }),
];

/** `plant` may change the reply at `path`, which with `query` must match too. */
async function faulty({ path, query, plant, isSigned, asAnn }) {
  const server = await serve(async (request) => {
    const { pathname, search } = new URL(request.url);
    const isHit = (path ?? pathname) === pathname && (query ?? search) === search;
    const reply = await provider.ask(request.url, {
      headers: isHit && asAnn ? { "x-api-key": "ann" } : request.headers,
    });
    if (isHit) await plant?.(reply, origin, provider);
    return new Response(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body), reply);
  });
  const { origin } = server;
  const provider = providing(
    {},
    { skills, authenticate, provider: { name: "A", url: origin }, signing: isSigned && signing },
  );
  return server;
}

const set =
  (changes) =>
  ({ body }) =>
    Object.assign(body, changes);
const answer = (changes) => (reply) => Object.assign(reply, changes);
const header =
  (name, value) =>
  ({ headers }) =>
    value ? (headers[name] = value) : delete headers[name];
const unfiltered = async (reply, origin, { ask }) => (reply.body = (await ask(origin + INDEX)).body);
const CORS = "access-control-allow-origin";

const FAULTS = {
  "no index": ["error unreachable", { path: INDEX, plant: answer({ status: 404 }) }],
  "a page for an index": ["error html-page", { path: INDEX, plant: answer({ body: "<html>" }) }],
  "an invalid index": ["error missing-member", { path: INDEX, plant: set({ provider: {} }) }],
  "a repeated id": [
    "error repeated-id",
    { path: INDEX, plant: ({ body }) => body.skills.push(...body.skills.slice(0, 1)) },
  ],
  "no descriptor": ["error unreachable", { path: DESCRIPTOR, plant: answer({ status: 404 }) }],
  "a locked descriptor": ["warning descriptor-unavailable", { path: DESCRIPTOR, plant: answer({ status: 401 }) }],
  "an invalid descriptor": ["error unknown-member", { path: DESCRIPTOR, plant: set({ price: 1 }) }],
  "a schema that refuses its default": [
    "error too-short",
    { path: DESCRIPTOR, plant: ({ body }) => Object.assign(body.inputs[0], { default: "", schema: { minLength: 1 } }) },
  ],
  "another id": ["error entry-mismatch", { path: DESCRIPTOR, plant: set({ id: "a.other" }) }],
  "another version": ["error entry-mismatch", { path: DESCRIPTOR, plant: set({ version: "2.0.0" }) }],
  "another type": ["error entry-mismatch", { path: DESCRIPTOR, plant: set({ capability_type: "plugin" }) }],
  "another access": ["error entry-mismatch", { path: DESCRIPTOR, plant: set(RESTRICTED) }],
  "another name": ["warning entry-mismatch", { path: DESCRIPTOR, plant: set({ name: "Other" }) }],
  "a filter that is ignored": ["warning type-filter-ignored", { path: INDEX, plant: unfiltered }],
  "a filter that loses a skill": ["error type-filter", { query: "?type=task", plant: set({ skills: [] }) }],
  "a filter that fails": ["error unreachable", { query: "?type=plugin", plant: answer({ status: 400 }) }],
  "a filter that shows a private skill": ["error type-filter", { query: "?type=api", asAnn: true }],
  "a private entry": ["error private-entry", { path: INDEX, asAnn: true }, WITH_KEY],
  "a private descriptor": ["error private-entry", { path: VAULT, asAnn: true }, WITH_KEY],
  "no CORS": ["error cors", { plant: header(CORS) }],
  "CORS for another site": ["error cors", { path: DESCRIPTOR, plant: header(CORS, "https://b.example") }],
  "no CORS on the keys": ["error cors", { path: KEYS, plant: header(CORS), isSigned: true }],
  "a wrong content type": ["warning content-type", { plant: header("content-type", "text/plain") }],
  "an altered index": [
    "error unverified",
    { path: INDEX, plant: ({ body }) => (body.provider.name = "B"), isSigned: true },
  ],
  "an altered list": [
    "error unverified",
    { query: "?type=api", plant: ({ body }) => (body.provider.name = "B"), isSigned: true },
  ],
  "an altered descriptor": ["error unverified", { path: DESCRIPTOR, plant: set({ tags: [] }), isSigned: true }],
  "a revoked key": [
    "error unverified",
    { path: KEYS, plant: ({ body }) => (body.keys[0].revoked = true), isSigned: true },
  ],
  "no keys": ["error unverified", { path: KEYS, plant: answer({ status: 404 }), isSigned: true }],
};

test("a sound provider of either edition passes, and is only ever read", async () => {
  for (const isSigned of [undefined, true]) {
    const { origin, requests } = await faulty({ isSigned });
    const [stranger, ann] = [
      await run(["check", origin, "--strict"]),
      await run(["check", origin, "--json"], WITH_KEY),
    ];
    assert.deepEqual([stranger.code, ann.json().descriptors, ann.json().warnings], [0, 3, []]);
    assert.match(stranger.stdout, isSigned ? /2 descriptors read, 0 errors[^]*verified/ : /unsigned/);
    assert.deepEqual(
      requests.filter(({ method, url }) => method !== "GET" || url.includes("invo")),
      [],
    );
  }
});

for (const [name, [expected, fault, options]] of Object.entries(FAULTS)) {
  test(`${name}: ${expected}`, async () => {
    const { code, json } = await run(["check", (await faulty(fault)).origin, "--json"], options);
    const found = ["error", "warning"].flatMap((severity) =>
      json()[`${severity}s`].map((one) => ({ ...one, severity })),
    );
    assert.deepEqual(
      [...new Set(found.map((one) => `${one.severity} ${one.code}`))],
      [expected],
      JSON.stringify(found),
    );
    assert.ok(found.every(({ hint, url }) => hint && url));
    assert.equal(code, expected.startsWith("error") ? 1 : 0);
  });
}

test("a fault of the server's set-up is told once, and the flags decide what fails", async () => {
  const { origin } = await faulty({
    plant: ({ headers }) => ["content-type", CORS].map((name) => delete headers[name]),
  });
  const { stdout } = await run(["check", origin]);
  assert.match(stdout, /^http.*: error: .*CORS.*\n  hint: Send Access-Control-Allow-Origin[^]*1 error, 1 warning\n/);
  assert.equal((await run(["check", origin, "--no-cors"])).code, 0);
  assert.equal((await run(["check", origin, "--no-cors", "--strict"])).code, 1);
});

test("a descriptor that hangs fails alone, and one on another origin gets no secret", async () => {
  const other = await serve(() => new Response("", { status: 401 }));
  const silent = await serve(() => new Promise(() => {}));
  const plant = ({ body }) => body.skills.push(entry(other.origin, "b.locked"), entry(silent.origin, "b.silent"));
  const { origin } = await faulty({ path: INDEX, query: "", plant });
  const { errors, descriptors } = (await run(["check", origin, "--json", "--timeout", "1.5"], WITH_KEY)).json();
  assert.match(errors.at(-1).message, /b\.silent did not answer within 1500 ms/);
  assert.deepEqual([descriptors, other.requests.map(({ headers }) => headers["x-api-key"])], [3, [undefined]]);
});
