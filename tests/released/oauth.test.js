// `credentials.oauth2`, and the code flow.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { assertFails, assertHas } from "./support/assertions.js";
import { INPUTS, ORIGIN, completed, descriptor, needsOAuth } from "./support/documents.js";
import { load } from "./support/installed.js";
import { inTurn, network, withStatus } from "./support/network.js";

const { beginAuthorization, finishAuthorization, invoke } = await load("skill-sharing");

const SKILL = descriptor(needsOAuth());
const TOKEN_URL = "https://id.example/token";
const OTHER_TOKEN_URL = "https://other.example/token";
const ISSUED = { access_token: "access-2", token_type: "Bearer", expires_in: 3600, refresh_token: "refresh-2" };
const CLIENT = { clientId: "app-1", clientSecret: "client-secret" };
const BASIC = `Basic ${btoa("app-1:client-secret")}`;
const REFUSED = { code: "AUTH_REQUIRED", reason: "token-refused" };
const redirectUri = "https://app.example/back";

function servers(routes) {
  const { fetch, sentTo } = network({
    [TOKEN_URL]: ISSUED,
    [OTHER_TOKEN_URL]: ISSUED,
    "/call": completed(),
    ...routes,
  });
  return {
    fetch,
    call: (oauth2, more) => invoke(SKILL, INPUTS, { fetch, credentials: { oauth2, ...more } }),
    bearers: () => sentTo("/call").map(({ headers }) => headers.authorization),
    grants: (url = TOKEN_URL) =>
      sentTo(url).map(({ headers, body }) => ({
        authorization: headers.authorization,
        ...Object.fromEntries(new URLSearchParams(body)),
      })),
  };
}

const callbackFor = ({ state }) => `${redirectUri}?code=code-1&state=${state}`;

test("client credentials get a token for the descriptor's scopes", async () => {
  const { call, grants, bearers } = servers();
  await call(CLIENT);
  assertHas(grants(), [{ grant_type: "client_credentials", scope: "read write", authorization: BASIC }]);
  assert.deepEqual(bearers(), ["Bearer access-2"]);
});

test("scopes and tokenUrl replace the descriptor's", async () => {
  const { call, grants } = servers();
  await call({ ...CLIENT, scopes: ["read"], tokenUrl: new URL(OTHER_TOKEN_URL) });
  assertHas(grants(OTHER_TOKEN_URL), [{ scope: "read" }]);
  assert.deepEqual(grants(), []);
});

test("authMethod says how the secret is sent, in a renewal and at the end of the code flow", async () => {
  for (const [authMethod, expected] of Object.entries({
    client_secret_basic: { authorization: BASIC, client_secret: undefined },
    client_secret_post: { authorization: undefined, client_id: "app-1", client_secret: "client-secret" },
    none: { authorization: undefined, client_id: "app-1", client_secret: undefined },
  })) {
    const { call, fetch, grants } = servers();
    await call({ ...CLIENT, authMethod, tokens: { refreshToken: "refresh-1" } });
    const options = { ...CLIENT, authMethod, redirectUri, fetch };
    const { pending } = await beginAuthorization(SKILL, options);
    await finishAuthorization(pending, callbackFor(pending), options);
    assertHas(grants(), [expected, expected]);
  }
});

test("an access token is used until it expires, and token wins over oauth2", async () => {
  const { call, grants, bearers } = servers();
  await call({ ...CLIENT, tokens: { accessToken: "access-1", expiresAt: Date.now() + 3_600_000 } });
  await call(CLIENT, { token: "token-1" });
  assert.deepEqual(bearers(), ["Bearer access-1", "Bearer token-1"]);
  assert.deepEqual(grants(), []);
});

test("an expired token is refreshed, and onTokens is awaited before the new one is used", async () => {
  const { call, grants, bearers } = servers();
  const saved = [];
  async function onTokens(tokens) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    saved.push({ ...tokens, callsSoFar: bearers().length });
  }
  const tokens = { accessToken: "access-1", refreshToken: "refresh-1", expiresAt: 1 };
  await call({ clientId: "app-1", tokens, onTokens });
  assertHas(grants(), [{ grant_type: "refresh_token", refresh_token: "refresh-1" }]);
  assertHas(saved, [{ accessToken: "access-2", refreshToken: "refresh-2", callsSoFar: 0 }]);
  assert.ok(saved[0].expiresAt > Date.now());
  assert.deepEqual(bearers(), ["Bearer access-2"]);
});

test("saved tokens with no refresh token are renewed by client credentials", async () => {
  const { call, grants } = servers();
  await call({ ...CLIENT, tokens: { accessToken: "access-1", expiresAt: 1 } });
  assertHas(grants(), [{ grant_type: "client_credentials" }]);
});

test("a 401 renews the token, and the request is sent again", async () => {
  const { call, bearers } = servers({ "/call": inTurn(withStatus(401), completed()) });
  await call({ clientId: "app-1", tokens: { accessToken: "access-1", refreshToken: "refresh-1" } });
  assert.deepEqual(bearers(), ["Bearer access-1", "Bearer access-2"]);
});

test("a refused refresh token ends the call, and never falls back to client credentials", async () => {
  const { call, grants } = servers({ [TOKEN_URL]: withStatus(400, { error: "invalid_grant" }) });
  const calling = call({ ...CLIENT, tokens: { refreshToken: "refresh-1" } });
  await assertFails(calling, { ...REFUSED, details: { error: "invalid_grant" } });
  assertHas(grants(), [{ grant_type: "refresh_token" }]);
});

test("origins must include the token URL's", async () => {
  const { call, grants } = servers();
  await assertFails(call(CLIENT, { origins: [ORIGIN] }), { reason: "blocked-url" });
  assert.deepEqual(grants(), []);
  assertHas(await call(CLIENT, { origins: [ORIGIN, "https://id.example"] }), { output: "HI" });
});

test("the code flow uses PKCE and state, and its tokens can be stored and used", async () => {
  const { fetch, call, grants, bearers } = servers();
  const { url, pending } = await beginAuthorization(SKILL, { clientId: "app-1", redirectUri, fetch });
  const query = Object.fromEntries(new URL(url).searchParams);
  assert.ok(url.startsWith("https://id.example/authorize?"));
  assert.equal(typeof pending.format, "number");
  assertHas(query, {
    response_type: "code",
    client_id: "app-1",
    redirect_uri: redirectUri,
    scope: "read write",
    state: pending.state,
    code_challenge_method: "S256",
  });

  const stored = JSON.parse(JSON.stringify(pending));
  const tokens = await finishAuthorization(stored, new URL(callbackFor(pending)), { fetch });
  assertHas(tokens, { accessToken: "access-2", refreshToken: "refresh-2" });
  assertHas(grants(), [
    { grant_type: "authorization_code", code: "code-1", client_id: "app-1", redirect_uri: redirectUri },
  ]);
  assert.equal(createHash("sha256").update(grants()[0].code_verifier).digest("base64url"), query.code_challenge);

  await call({ clientId: "app-1", tokens: JSON.parse(JSON.stringify(tokens)) });
  assert.deepEqual(bearers(), ["Bearer access-2"]);
});

test("the code flow takes its settings from its options, or from credentials.oauth2", async () => {
  const authorizationUrl = "https://other.example/login";
  const settings = { ...CLIENT, scopes: ["read"], tokenUrl: OTHER_TOKEN_URL, authorizationUrl };
  for (const given of [settings, { credentials: { oauth2: settings } }]) {
    const { fetch, grants } = servers();
    const { url, pending } = await beginAuthorization(SKILL, { ...given, redirectUri: new URL(redirectUri), fetch });
    assert.ok(url.startsWith(`${authorizationUrl}?`));
    assertHas(Object.fromEntries(new URL(url).searchParams), { client_id: "app-1", scope: "read" });
    assert.ok(!JSON.stringify(pending).includes(CLIENT.clientSecret));
    await finishAuthorization(pending, callbackFor(pending), { ...given, fetch });
    assertHas(grants(OTHER_TOKEN_URL), [{ authorization: BASIC }]);
  }
});

test("a callback with another state, or with an error, gets no tokens", async () => {
  const { fetch, grants } = servers();
  const { pending } = await beginAuthorization(SKILL, { clientId: "app-1", redirectUri, fetch });
  await assertFails(finishAuthorization(pending, callbackFor({ state: "another" }), { fetch }), REFUSED);
  const denied = `${redirectUri}?error=access_denied&state=${pending.state}`;
  await assertFails(finishAuthorization(pending, denied, { fetch }), {
    ...REFUSED,
    details: { error: "access_denied" },
  });
  assert.deepEqual(grants(), []);
});
