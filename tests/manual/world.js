// The hosts that the manual's code names, which exist only inside this `fetch`.

export const API_KEY = "key-0123456789";
export const TEXT = { name: "text", type: "string", description: "The text", required: true };
export const ABOUT = { name: "Translate", version: "1.0.0", capability_type: "api", description: "Translates text" };

export const SKILLS = "https://api.example.com/skills";
export const PLAIN = { ...ABOUT, id: "com.example.shout-v1", inputs: [TEXT] };
export const CALL = { skill: `${SKILLS}/translate`, inputs: { text: "Hello" }, apiKey: API_KEY };

/** The client's options for reaching a handler without a network. */
export const through = (handler, env) => ({ fetch: (request) => handler.fetch(request, env) });

const INPUTS = [
  TEXT,
  { name: "target_language", type: "string", description: "The language", required: false },
  { name: "count", type: "integer", description: "How many", required: false, schema: { minimum: 1 } },
];
const ISSUER = "https://auth.example.com";
const OAUTH = { authorization_url: `${ISSUER}/authorize`, token_url: `${ISSUER}/token`, scopes: {} };

export async function createWorld({ createProvider, generateSigningKey, memoryStore }) {
  const signing = await generateSigningKey("org_example#key-1");
  const skill = { ...ABOUT, inputs: INPUTS, access: "restricted", run: () => "Bonjour" };
  const skills = [
    { ...skill, id: "translate", auth: { type: "api_key" } },
    { ...skill, id: "oauth", auth: { type: "oauth2", oauth2: OAUTH } },
  ];
  const authenticate = ({ headers }) =>
    headers.get("X-API-Key") === API_KEY || headers.get("Authorization") === "Bearer token-1" ? { id: "ann" } : null;
  const providerAt = (url, offered) =>
    createProvider({
      provider: { name: "Example", url },
      signing,
      store: memoryStore(),
      authenticate,
      skills: offered,
    });
  const hosts = {
    "https://example.com": providerAt("https://example.com", [{ ...skills[0], access: "public" }]),
    "https://a.example": providerAt("https://a.example", skills),
    "https://api.example.com": providerAt("https://api.example.com", skills),
    [ISSUER]: { fetch: () => Response.json({ access_token: "token-1", token_type: "Bearer" }) },
  };
  return (request) => hosts[new URL(request.url).origin].fetch(request);
}
