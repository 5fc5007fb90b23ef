// One call, as it is watched: its steps, its requests and its end.
import { type Result, type SkillDescriptor, type SkillEvent, invoke } from "skill-sharing";
import { isDemo } from "../demo/address.js";
import { readable } from "../format.js";
import { isKeyDocumentUrl, peek, send } from "../network.js";
import { type Secrets, redact } from "../secrets.js";
import { credentialsFor } from "./auth.js";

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
const DEMO_POLL_MS = 400;

const withBody = (headers: Headers, body: string) =>
  `${[...headers].map(([name, value]) => `${name}: ${value}`).join("\n")}\n\n${readable(body)}`.trim();

export class Call {
  readonly steps: { name: string; ms: number }[] = [];
  readonly log: Exchange[] = [];
  /** The names of the headers that the call sent. */
  readonly headers = new Set<string>();
  executionId: string | undefined;
  end: { result: Result } | { error: unknown } | "cancelled" | undefined;

  #controller = new AbortController();
  #startedAt = performance.now();
  #lastAnswer = "";

  constructor(
    readonly secrets: Secrets,
    private readonly onChange: () => void,
  ) {}

  async start(skill: SkillDescriptor, inputs: object): Promise<void> {
    const { signal } = this.#controller;
    try {
      const result = await invoke(skill, inputs, {
        credentials: credentialsFor(skill, this.secrets),
        signal,
        fetch: (request) => this.#fetch(request),
        onEvent: (event) => this.#onEvent(event),
        pollIntervalMs: isDemo(skill.endpoint.url) ? DEMO_POLL_MS : undefined,
      });
      this.end = { result };
    } catch (error) {
      this.end = signal.aborted ? "cancelled" : { error };
      if (signal.aborted) this.#addStep("cancelled");
    }
    this.onChange();
  }

  cancel(): void {
    this.#controller.abort();
  }

  #addStep(name: string): void {
    if (this.steps.at(-1)?.name !== name) this.steps.push({ name, ms: performance.now() - this.#startedAt });
    this.onChange();
  }

  #onEvent(event: SkillEvent): void {
    const isSent = this.steps.some(({ name }) => name === "sent");
    if (event.type === "request" && !isSent) this.#addStep(isKeyDocumentUrl(event.url) ? "verifying" : "sent");
    if (event.type === "retry") this.#addStep("retrying");
    if (event.type !== "status") return;
    this.executionId = event.execution.execution_id;
    this.#addStep(event.status);
  }

  /** More is read than is kept, so that the cut cannot leave half of a secret. */
  #redact(text: string): string {
    const hidden = redact(text, this.secrets);
    return text.length > LOGGED_BYTES ? `${hidden.slice(0, LOGGED_BYTES / 2)}…` : hidden;
  }

  async #fetch(request: Request): Promise<Response> {
    for (const name of request.headers.keys()) if (name !== "accept") this.headers.add(name);
    const line = `${request.method} ${request.url}`;
    const sent = `${line}\n${withBody(request.headers, await request.clone().text())}`;
    const exchange: Exchange = {
      line: this.#redact(line),
      request: this.#redact(sent),
      times: 1,
    };
    const isRepeat = this.log.at(-1)?.line === exchange.line;
    if (!isRepeat) this.#addToLog(exchange);

    const settle = (status: string, headers: Headers, body: string) => {
      Object.assign(exchange, { status, reply: this.#redact(withBody(headers, body)) });
      const answer = `${status} ${body}`;
      const last = this.log.at(-1);
      if (isRepeat && last && answer === this.#lastAnswer) last.times++;
      else if (isRepeat) this.#addToLog(exchange);
      this.#lastAnswer = answer;
      this.onChange();
    };
    const response = await send(request).catch((error) => {
      settle("no reply", new Headers(), "");
      throw error;
    });
    const status = response.type === "opaqueredirect" ? "redirect" : String(response.status);
    void peek(response, LOGGED_BYTES * 4).then((body) => settle(status, response.headers, body));
    return response;
  }

  /** The first two, one of which is the call itself, are always kept. */
  #addToLog(exchange: Exchange): void {
    if (this.log.push(exchange) > LOGGED_EXCHANGES) this.log.splice(2, 1);
    this.onChange();
  }
}
