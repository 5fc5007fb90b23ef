// Whom a token acts for, and which server and audience it is from and for.
import { expect } from "chai";
import { beginAuthorization, createClient, finishAuthorization, invoke } from "skill-sharing";
import { INPUTS, behindOAuth, completed, fails, fakeFetch, issued, rejection } from "./fixtures.js";

const ORIGIN = "https://a.example";
const SKILL = behindOAuth(ORIGIN);
const APP = { clientId: "app-1", clientSecret: "secret-1" };
const redirectUri = "https://app.example/back";

/** A token endpoint, and a skill that gives back its Authorization header unless that holds `revoked`. */
function servers({ revoked, ...reply } = {}) {
  const forms = [];
  const fetch = fakeFetch(async (request) => {
    if (request.url.endsWith("/token")) {
      return Response.json(issued(forms.push(new URLSearchParams(await request.text())), reply).json);
    }
    const authorization = request.headers.get("authorization");
    return authorization.endsWith(revoked)
      ? new Response(null, { status: 401 })
      : Response.json(completed(authorization).json);
  });
  return { fetch, forms };
}

async function signIn(fetch, { atBegin, atFinish, query = "" } = {}) {
  const { url, pending } = await beginAuthorization(SKILL, { ...APP, redirectUri, ...atBegin });
  const callback = `${redirectUri}?code=code-123&state=${pending.state}${query}`;
  const tokens = await finishAuthorization(JSON.parse(JSON.stringify(pending)), callback, {
    ...APP,
    fetch,
    ...atFinish,
  });
  return { url: new URL(url), tokens };
}

export default {
  async "a user's token that expires or is refused is never replaced by the app's"() {
    for (const [changes, revoked] of [[{ expiresAt: 1 }], [{}, "access-1"]]) {
      const { fetch, forms } = servers({ refresh_token: undefined, revoked });
      const tokens = { ...(await signIn(fetch)).tokens, ...changes };
      const saved = [];
      const credentials = { oauth2: { ...APP, tokens, onTokens: (latest) => saved.push(latest) } };
      await fails(invoke(SKILL, INPUTS, { fetch, credentials }), "AUTH_REQUIRED", "token-refused");
      expect([tokens.grant, forms.length, saved]).to.eql(["authorization_code", 1, []]);
    }
  },

  async "a user's call does not get the app's token out of a client's cache"() {
    const { fetch } = servers();
    const client = createClient({ fetch });
    await client.invoke(SKILL, INPUTS, { credentials: { oauth2: APP } });
    const credentials = { oauth2: { ...APP, tokens: { grant: "authorization_code" } } };
    await fails(client.invoke(SKILL, INPUTS, { credentials }), "AUTH_REQUIRED", "token-refused");
  },

  async "a renewal keeps the mark, and tokens without one renew by client credentials"() {
    const { fetch, forms } = servers();
    const saved = [];
    const call = (tokens) =>
      invoke(SKILL, INPUTS, { fetch, credentials: { oauth2: { ...APP, tokens, onTokens: (it) => saved.push(it) } } });
    await call({ ...(await signIn(fetch)).tokens, expiresAt: 1 });
    await call({ accessToken: "old-token", expiresAt: 1 });
    expect(forms.map((form) => form.get("grant_type")).slice(1)).to.eql(["refresh_token", "client_credentials"]);
    expect(saved.map(({ grant }) => grant)).to.eql(["authorization_code", undefined]);
  },

  async "parameters go to the login page and the token endpoint, and stay text"() {
    const parameters = { resource: ["https://a.example/", "urn:b"], "a&scope": "x&y=z" };
    const { fetch, forms } = servers();
    const { url } = await signIn(fetch, { atBegin: { parameters }, atFinish: { parameters } });
    await invoke(SKILL, INPUTS, { fetch, credentials: { oauth2: { ...APP, parameters } } });
    for (const sent of [url.searchParams, ...forms]) {
      expect([sent.getAll("resource"), sent.get("a&scope")]).to.eql([parameters.resource, "x&y=z"]);
    }
    const reserved = invoke(SKILL, INPUTS, { credentials: { oauth2: { ...APP, parameters: { grant_type: "x" } } } });
    expect((await rejection(reserved)).message).to.contain("cannot set grant_type");
  },

  async "a token for one audience is not sent to another, and a refresh token is still spent only once"() {
    for (const tokens of [undefined, { refreshToken: "refresh-0" }]) {
      const { fetch, forms } = servers();
      const client = createClient({ fetch });
      const outputs = [];
      for (const audience of ["one", "one", "two"]) {
        const credentials = { oauth2: { ...APP, tokens, parameters: { audience } } };
        outputs.push((await client.invoke(SKILL, INPUTS, { credentials })).output);
      }
      expect(outputs).to.eql(["Bearer access-1", "Bearer access-1", "Bearer access-2"]);
      expect(forms.map((form) => form.get("refresh_token"))).to.eql(tokens ? ["refresh-0", "refresh-1"] : [null, null]);
    }
  },

  async "a callback from another issuer is refused before its code is sent, wherever issuer was given"() {
    const issuer = "https://id.example";
    const credentials = { oauth2: { ...APP, issuer } };
    for (const given of [{ atBegin: { issuer } }, { atFinish: { issuer } }, { atFinish: { credentials } }]) {
      const { fetch, forms } = servers();
      for (const query of ["&iss=https://other.example", "&iss=https://id.example/", ""]) {
        await fails(signIn(fetch, { ...given, query }), "AUTH_REQUIRED", "token-refused");
      }
      expect(forms).to.eql([]);
      await signIn(fetch, { ...given, query: `&iss=${encodeURIComponent(issuer)}` });
    }
    await signIn(servers().fetch, { query: "&iss=https://other.example" });
  },
};
