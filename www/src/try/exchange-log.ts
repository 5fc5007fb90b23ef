// The requests of one call and their replies, with its secrets hidden.
import { readable } from "../format.js";
import { peek, send } from "../network.js";
import { redact } from "../redaction.js";
import { redraw } from "../redraw.js";

export interface Exchange {
  line: string;
  request: string;
  /** This is `undefined` until the reply arrives. */
  status?: string;
  reply?: string;
  /** Polls that got the same answer are listed once. */
  times: number;
}

const LOGGED_BYTES = 20_000;
const LOGGED_EXCHANGES = 100;

export class ExchangeLog {
  readonly exchanges: Exchange[] = [];
  /** The names of the headers that were sent. */
  readonly headers = new Set<string>();
  /** The start of the latest reply's body. */
  body: string | undefined;

  #secretHeaders = new Set<string>();
  #lastAnswer = "";

  constructor(private readonly secrets: readonly string[]) {}

  /** Takes the headers of a request's event. The library has hidden those that hold a secret, however short. */
  hideHeaders(headers: Record<string, string>): void {
    for (const [name, value] of Object.entries(headers)) if (value === "[redacted]") this.#secretHeaders.add(name);
  }

  fetch = async (request: Request): Promise<Response> => {
    for (const name of request.headers.keys()) if (name !== "accept") this.headers.add(name);
    const line = `${request.method} ${request.url}`;
    const sent = `${line}\n${this.#withBody(request.headers, await request.clone().text())}`;
    const exchange: Exchange = { line: this.#redact(line), request: this.#redact(sent), times: 1 };
    const isRepeat = this.exchanges.at(-1)?.line === exchange.line;
    if (!isRepeat) this.#add(exchange);

    const settle = (status: string, headers: Headers, body: string) => {
      Object.assign(exchange, { status, reply: this.#redact(this.#withBody(headers, body)) });
      this.body = this.#redact(body);
      const answer = `${status} ${body}`;
      const last = this.exchanges.at(-1);
      if (isRepeat && last && answer === this.#lastAnswer) last.times++;
      else if (isRepeat) this.#add(exchange);
      this.#lastAnswer = answer;
      redraw();
    };
    this.body = undefined;
    const response = await send(request).catch((error) => {
      settle("no reply", new Headers(), "");
      throw error;
    });
    const status = response.type === "opaqueredirect" ? "redirect" : String(response.status);
    void peek(response, LOGGED_BYTES * 4).then((body) => settle(status, response.headers, body));
    return response;
  };

  #withBody(headers: Headers, body: string): string {
    const lines = [...headers].map(
      ([name, value]) => `${name}: ${this.#secretHeaders.has(name) ? "[redacted]" : value}`,
    );
    return `${lines.join("\n")}\n\n${readable(body)}`.trim();
  }

  /** More is read than is kept, so that the cut cannot leave half of a secret. */
  #redact(text: string): string {
    const hidden = redact(text, this.secrets);
    return text.length > LOGGED_BYTES
      ? `${hidden.slice(0, LOGGED_BYTES / 2)}\n… The log keeps only the start.`
      : hidden;
  }

  /** The first two, one of which is the call itself, are always kept. */
  #add(exchange: Exchange): void {
    if (this.exchanges.push(exchange) > LOGGED_EXCHANGES) this.exchanges.splice(2, 1);
    redraw();
  }
}
