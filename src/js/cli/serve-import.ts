// The provider that `serve` makes of an OpenAPI document or an MCP server.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { createProvider, memoryStore } from "../load-provider-inline.js";
import { printAnyError } from "./failure.js";
import { type ImportFlags, type Session, requireSkills } from "./import-flags.js";
import { secretIn } from "./secrets.js";

/** Any web page can reach loopback, so every skill needs the key. */
const GUARDED = { access: "restricted", auth: { type: "api_key" } } as const;

/** Digests have one length, so the time that a comparison takes tells nothing of the key. */
const digestOf = (text: string) => createHash("sha256").update(text).digest();

function authenticatorFor(key: string) {
  const expected = digestOf(key);
  return ({ headers }: Request) => {
    const given = headers.get("X-API-Key") ?? /^Bearer +(.*)/i.exec(headers.get("Authorization") ?? "")?.[1] ?? "";
    return timingSafeEqual(digestOf(given), expected) ? { id: "operator" } : null;
  };
}

export async function importProvider(flags: ImportFlags, session: Session) {
  const ownKey = secretIn("SKILL_SHARING_SERVE_KEY");
  const key = ownKey ?? randomBytes(24).toString("hex");
  const { provider, skills, skipped } =
    flags.openapi === undefined
      ? await (await import("./import-mcp.js")).importMcp(String(flags.mcp), flags, GUARDED, session)
      : await (await import("./import-openapi.js")).importDocument(flags.openapi, flags, GUARDED);
  requireSkills(skills);
  const authenticate = authenticatorFor(key);
  return {
    authenticate,
    provider: createProvider({
      provider,
      skills,
      authenticate,
      onError: printAnyError,
      // Progress and cancelling need a store. An HTTP operation has neither, and is answered at once.
      store: flags.openapi === undefined ? memoryStore() : undefined,
    }),
    /** A key that the user has set is never printed. */
    summary: { skills: skills.length, skipped, ...(ownKey === undefined && { key }) },
  };
}
