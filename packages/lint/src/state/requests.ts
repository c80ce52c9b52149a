import type { Field } from "../field.js";
import type { Line } from "../line.js";
import { asId, type Id, MetaKey, severityOf, taskCapabilityPaths } from "../protocol.js";
import { IssuedIds } from "./issued-ids.js";
import type { Listing } from "./listing.js";
import { Recent } from "./recent.js";
import type { Retry } from "./retries.js";
import type { Task } from "./tasks.js";

/** A request, with what was true when it was sent. */
export interface Call {
  readonly index: number;
  readonly method: string;
  readonly params: Field;
  readonly meta: Field;
  readonly headers: ReadonlyMap<string, string> | undefined;
  readonly broke: ReadonlySet<string>;
  readonly earned: ReadonlySet<number>;
  readonly retry: Retry | undefined;
  /** The tools or prompts that its sender had been shown. */
  readonly listing: Listing | undefined;
}

export interface Exchange {
  readonly method: string;
  /** Dropped when the exchange ends, so that only open requests hold on to their content. */
  call: Call | undefined;
  /** "cancelled" is by its sender; "ended" is a subscription that the server tore down. */
  state: "open" | "answered" | "cancelled" | "ended";
  /** Whether another request had the same id while this one was open. */
  ambiguous: boolean;
  /** The earlier open request with the same id. */
  shadowed: Exchange | undefined;
  /** Whether it asked for a task and, as far as is known, gets one. */
  asTask: boolean;
  task?: Task | undefined;
  progress?: number;
  /** Whether an earlier request was still active under the same progress token. */
  readonly sharesToken: boolean;
  acknowledged?: boolean;
  readonly logSeverity: number | undefined;
}

/** The requests that one side has sent. */
export class Requests {
  readonly issued = new IssuedIds();
  readonly #open = new Recent<Id, Exchange>(100_000);
  readonly #closed = new Recent<Id, Exchange>();
  readonly #byToken = new Recent<Id, Exchange>();
  /** How many unanswered requests ask for logs, by severity. A cancelled one stays, since its logs can cross. */
  readonly #logRequests: number[] = [];
  /** Open requests other than subscriptions, which are normally never answered. */
  awaitingAnswer = 0;
  hasListened = false;

  get forgotTokens(): boolean {
    return this.#byToken.forgot;
  }

  /** The least severe level that any unanswered request asks for. */
  get logSeverity(): number | undefined {
    const severity = this.#logRequests.findIndex((count) => count > 0);
    return severity < 0 ? undefined : severity;
  }

  find(id: Id | undefined): Exchange | undefined {
    return this.#open.get(id) ?? this.#closed.get(id);
  }

  withToken(token: Field): Exchange | undefined {
    return this.#byToken.get(asId(token.value));
  }

  /** Whether a request has the same token in the other JSON type. */
  hasTokenLike({ value }: Field): boolean {
    const other = typeof value === "number" ? String(value) : Number(value);
    return String(other) === String(value) && this.#byToken.get(other) !== undefined;
  }

  open(id: Id, method: string, line: Line, listing: Listing | undefined): void {
    const { index, body: params, meta, headers, broke, earned, retry } = line;
    const listens = method === "subscriptions/listen";
    const shadowed = this.#open.get(id);
    if (shadowed) {
      // Only one is kept, or a peer that always uses the same id would build an endless chain.
      shadowed.shadowed = undefined;
      shadowed.ambiguous = true;
    }
    const level = meta.get(MetaKey.logLevel);
    const exchange: Exchange = {
      method,
      call: { index, method, params, meta, headers, broke, earned, retry, listing },
      state: "open",
      ambiguous: !!shadowed,
      shadowed,
      asTask: asksForTask(line),
      sharesToken: broke.has("progress-token-unique"),
      logSeverity: level.exists && !listens ? (severityOf(level.value) ?? 0) : undefined,
    };
    this.issued.add(id);
    this.#open.set(id, exchange);
    const token = asId(meta.get("progressToken").value);
    if (token !== undefined) this.#byToken.set(token, exchange);
    this.#countLogRequest(exchange, 1);
    if (listens) this.hasListened = true;
    else this.awaitingAnswer++;
  }

  close(id: Id, state: "answered" | "cancelled" | "ended"): void {
    const exchange = this.find(id);
    if (!exchange || exchange.state === "answered") return;
    if (exchange.state === "open") {
      if (exchange.shadowed) this.#open.set(id, exchange.shadowed);
      else this.#open.delete(id);
      this.#closed.set(id, exchange);
      if (exchange.method !== "subscriptions/listen") this.awaitingAnswer--;
    }
    if (state === "answered") this.#countLogRequest(exchange, -1);
    exchange.state = state;
    exchange.call = undefined;
  }

  #countLogRequest({ logSeverity }: Exchange, change: number): void {
    if (logSeverity !== undefined) this.#logRequests[logSeverity] = (this.#logRequests[logSeverity] ?? 0) + change;
  }
}

function asksForTask({ body, method = "", broke, vocabulary }: Line): boolean {
  const ignored = broke.has("tool-task-needs-capability") || broke.has("client-task-needs-capability");
  return vocabulary.revision === "2025-11-25" && taskCapabilityPaths.has(method) && body.has("task") && !ignored;
}
