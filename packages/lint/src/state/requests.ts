import type { Field } from "../field.js";
import { asId, type Id } from "../id.js";
import type { Line } from "../line.js";
import type { Call, Exchange } from "./exchange.js";
import { IssuedIds } from "./issued-ids.js";
import type { Listing } from "./listing.js";
import type { Memory, Recent } from "./memory.js";
import { Progress } from "./progress.js";

const listen = "subscriptions/listen";
const maxOpen = 100_000;

/** The requests that one side has sent. */
export class Requests {
  readonly issued: IssuedIds;
  readonly #open: Recent<Id, Exchange>;
  readonly #closed: Recent<Id, Exchange>;
  readonly #byToken: Recent<Id, Exchange>;
  /** The ids last used by a version probe. They are kept even after `doubt`. */
  readonly #probeIds: Recent<Id, true>;
  /** The content of open requests. It is kept apart from the exchanges, to be freed and bounded in bytes. */
  readonly #calls: Recent<Exchange, Call>;
  /** How many unanswered requests ask for logs, by severity. A cancelled one counts: its logs may be on their way. */
  readonly #logRequests: number[] = [];
  #doubtedUpTo = 0;
  count = 0;
  /** The number of open requests. Subscriptions are left out, since they are normally never answered. */
  awaitingAnswer = 0;
  hasListened = false;

  constructor(memory: Memory) {
    this.issued = new IssuedIds(memory);
    this.#open = memory.recent({ entries: maxOpen });
    this.#closed = memory.recent();
    this.#byToken = memory.recent();
    this.#probeIds = memory.recent();
    this.#calls = memory.recent({ entries: maxOpen, bytes: 32 * 2 ** 20 });
  }

  get forgotTokens(): boolean {
    return this.#byToken.forgot;
  }

  /** The least severe level that any unanswered request asks for. */
  get logSeverity(): number | undefined {
    const severity = this.#logRequests.findIndex((count) => count > 0);
    return severity < 0 ? undefined : severity;
  }

  find(id: Id | undefined): Exchange | undefined {
    const open = this.#open.get(id);
    return open ?? this.#trusted(this.#closed.get(id));
  }

  withToken(token: Field): Exchange | undefined {
    return this.#trusted(this.#byToken.get(asId(token.value)));
  }

  /** The content of an open request. */
  callOf(exchange: Exchange | undefined): Call | undefined {
    return this.#calls.get(exchange);
  }

  /** Whether a request with this id was read, but dropped for lack of room while it was open. */
  dropped(id: Id): boolean {
    const open = this.#open.get(id);
    if (open) return this.#calls.forgot && !this.callOf(open);
    return this.#open.forgot && this.issued.has(id) && !this.#closed.get(id);
  }

  mayBeProbe(id: Id): boolean {
    return this.#probeIds.forgot || !!this.#probeIds.get(id);
  }

  /** Whether a request has this token in the other JSON type, such as "1" for 1. */
  hasTokenLike({ value }: Field): boolean {
    const other = typeof value === "number" ? String(value) : Number(value);
    return String(other) === String(value) && this.#byToken.get(other) !== undefined;
  }

  /** Notes that any request so far may have ended, or its id or token been used again, without a line to show it. */
  doubt(): void {
    this.#doubtedUpTo = this.count;
  }

  isInDoubt({ serial }: Exchange): boolean {
    return serial <= this.#doubtedUpTo;
  }

  /** Opens an exchange of which only the id and method are known. */
  open(id: Id, method: string): Exchange {
    const earlier = this.find(id);
    if (earlier && (earlier.probe || this.isInDoubt(earlier))) this.close(id, "answered");
    this.#probeIds.delete(id);
    const shadowed = this.#open.get(id);
    if (shadowed) {
      // Only one is kept, or a peer that always uses the same id would build an endless chain.
      shadowed.shadowed = undefined;
      shadowed.ambiguous = true;
    }
    // The answer to a cancelled request may still be on its way.
    const ambiguous = !!shadowed || earlier?.state === "cancelled";
    const exchange: Exchange = { serial: ++this.count, method, state: "open", ambiguous, shadowed };
    this.issued.add(id);
    this.#open.set(id, exchange, method.length);
    if (method === listen) this.hasListened = true;
    else this.awaitingAnswer++;
    return exchange;
  }

  record(id: Id, line: Line, listing: Listing | undefined, isProbe: boolean): void {
    const { index, method = "", body: params, meta, headers, broke, earned, retry, keys } = line;
    const exchange = this.open(id, method);
    const weight = line.weight + (retry?.weight ?? 0);
    this.#calls.set(exchange, { index, method, params, meta, headers, broke, earned, retry, listing, weight }, weight);
    exchange.asTask = asksForTask(line);
    exchange.probe = isProbe;
    if (isProbe) this.#probeIds.set(id, true);

    const token = meta.get(keys.progressToken);
    const holder = this.withToken(token);
    exchange.sharesToken = !!holder && (isActive(holder) || holder.state === "cancelled");
    const tokenId = asId(token.value);
    if (tokenId !== undefined) {
      exchange.progress = holder?.progress?.handedOn(exchange.sharesToken) ?? Progress.start();
      this.#byToken.set(tokenId, exchange, method.length);
    }

    const level = meta.get(keys.logLevel);
    if (level.hasContent && method !== listen) exchange.logSeverity = line.vocabulary.severityOf(level) ?? 0;
    this.#countLogRequest(exchange, 1);
  }

  close(id: Id, state: "answered" | "cancelled" | "ended"): void {
    const exchange = this.find(id);
    if (!exchange || exchange.state === "answered") return;
    if (exchange.state === "open") {
      if (exchange.shadowed) this.#open.set(id, exchange.shadowed, exchange.shadowed.method.length);
      else this.#open.delete(id);
      this.#closed.set(id, exchange, exchange.method.length);
      this.#calls.delete(exchange);
      if (exchange.method !== listen) this.awaitingAnswer--;
    }
    if (state === "answered") this.#countLogRequest(exchange, -1);
    exchange.state = state;
  }

  #trusted(exchange: Exchange | undefined): Exchange | undefined {
    return exchange && !this.isInDoubt(exchange) ? exchange : undefined;
  }

  #countLogRequest({ logSeverity }: Exchange, change: number): void {
    if (logSeverity !== undefined) this.#logRequests[logSeverity] = (this.#logRequests[logSeverity] ?? 0) + change;
  }
}

export function isActive({ state, task }: Exchange): boolean {
  return state === "open" || (task !== undefined && task.endedAt === undefined);
}

function asksForTask({ body, known, broke }: Line): boolean {
  const ignored = broke.has("tool-task-needs-capability") || broke.has("client-task-needs-capability");
  return !!known?.taskCapability && body.has("task") && !ignored;
}
