// Reaches the provider by its own routes, with the headers of the MCP request. So the provider applies all its rules, and
// none is repeated here. No request leaves the process.
import { type Client, createClient } from "../../client.js";
import type { SkillDescriptor, SkillIndex, SkillIndexEntry } from "../../documents.js";
import { newRequest } from "../../server/new-request.js";
import type { Setting } from "../handler.js";
import { refusal } from "../refusal.js";

const INDEX_PATH = "/.well-known/skill-sharing";

/** These describe the MCP request's own body, or the reply that it wants. */
const OWN_HEADER = /^(accept|accept-encoding|content-.*|expect|if-.*|range|ssp-supported-versions|transfer-encoding)$/;

/** Ends the MCP request with this response. */
export class Refused extends Error {
  constructor(
    readonly response: Response,
    message?: string,
  ) {
    super(message);
  }
}

export class Caller {
  /** It is set if the provider has refused a call for want of credentials. */
  challenge: Response | undefined;

  constructor(
    private readonly request: Request,
    private readonly setting: Setting,
  ) {}

  /** It lists only the skills that this caller may see. */
  readIndex(): Promise<SkillIndex> {
    return read(this.#send(new Request(new URL(INDEX_PATH, this.request.url))));
  }

  /** Only a private skill needs the credentials. Checking them may cost a query, and a list may have thousands of skills. */
  readDescriptor({ descriptor_url, access }: SkillIndexEntry): Promise<SkillDescriptor> {
    const request = new Request(descriptor_url);
    return read(access === "private" ? this.#send(request) : this.setting.fetchProvider(request));
  }

  /** The provider takes an abort of `hangUp` for a caller who has disconnected. */
  client(hangUp?: AbortSignal): Client {
    const fetch = async (request: Request) => {
      const isCall = request.method === "POST" && request.url.endsWith("/invoke");
      const response = await this.#send(request, isCall ? hangUp : undefined);
      // A host repeats a request after a 401, so one that comes once the skill has started must not reach it.
      if (isCall && response.status === 401) this.challenge = (await refusedBy(response.clone())).response;
      return response;
    };
    // The provider checks the inputs against their schemas, and has its own limits on sizes.
    return createClient({ fetch, allowHttp: true, allowLocal: true, schemas: false, maxBytes: 2 ** 31 - 1 });
  }

  async #send(request: Request, signal = new AbortController().signal): Promise<Response> {
    const { url, method } = request;
    const headers = new Headers([...this.request.headers].filter(([name]) => !OWN_HEADER.test(name)));
    for (const [name, value] of request.headers) headers.set(name, value);
    const body = method === "POST" ? await request.arrayBuffer() : null;
    // On Workers, `cf` says where the request came from.
    const { cf } = this.request as { cf?: unknown };
    return this.setting.fetchProvider(newRequest(url, { method, headers, body, cf } as RequestInit, signal));
  }
}

async function read<T>(reply: Promise<Response>): Promise<T> {
  const response = await reply;
  if (!response.ok) throw await refusedBy(response);
  return response.json();
}

async function refusedBy(response: Response): Promise<Refused> {
  const { message } = (await response.json()).error;
  const headers = [...response.headers].filter(([name]) => name === "www-authenticate" || name === "retry-after");
  return new Refused(refusal(response.status, message, headers), message);
}
