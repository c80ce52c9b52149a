import { quote } from "@mcp-schema/core";
import { mayBeRetried } from "../../convert/methods.js";
import { missingCapability } from "../capabilities.js";
import type { Link } from "../link.js";
import type { Id, Notification } from "../message.js";
import type { Call, Question } from "./call.js";
import type { Session } from "./session.js";

const ROOTS = "roots/list";
/** How long a request may run beside a question that it cannot carry, before it is taken to wait for the answer. */
const BLOCKED_MS = 5000;

/**
 * Finds a call to carry each of the server's questions. Over stdio nothing says which call a question is about, and
 * any will do: the answer goes back by the question's id, and the call goes on after its retry.
 */
export class Questions {
  /** Those whose possible carriers are all between rounds, or have yet to come. */
  readonly #queued = new Set<Question>();

  /** `running` holds the calls that the server works on, oldest first. */
  constructor(
    private readonly link: Link,
    private readonly session: Session,
    private readonly running: ReadonlyMap<Id, Call>,
  ) {}

  get size(): number {
    return this.#queued.size;
  }

  /**
   * The call that can put the question to the client now. With none, the question is queued or refused. Clients limit
   * a call's rounds, so it is the one with the fewest: a slow call must not use up its own on the questions of others.
   */
  place(question: Question): Call | undefined {
    let carrier: Call | undefined;
    for (const call of this.#candidatesFor(question)) {
      const isBetter = call.incoming && (!carrier || call.rounds < carrier.rounds);
      if (isBetter && this.canCarry(call, question)) carrier = call;
      if (carrier?.rounds === 0) break;
    }
    if (carrier) return carrier;
    if (this.#canWait(question)) this.#queued.add(question);
    else this.#refuse(question);
    this.limitWait();
    return undefined;
  }

  /** Takes the queued questions that the call can carry. */
  takeFor(call: Call): Question[] {
    const taken = [...this.#queued].filter((question) => this.canCarry(call, question));
    for (const question of taken) this.#queued.delete(question);
    return taken;
  }

  remove(question: Question): void {
    this.#queued.delete(question);
  }

  /** Refuses the queued questions that no call is left to carry. */
  sweep(): void {
    for (const question of this.#queued) if (!this.#canWait(question)) this.#refuse(question);
    this.limitWait();
  }

  canCarry(call: Call, { request, owner = call }: Question): boolean {
    const { protocol, metaKeys } = this.link.client;
    const { method, params } = call.latest;
    const capabilities = params?._meta?.[metaKeys.clientCapabilities];
    return owner === call && mayBeRetried(protocol, method) && !missingCapability(protocol, request, capabilities);
  }

  #candidatesFor({ owner }: Question): Iterable<Call> {
    if (!owner) return this.running.values();
    return owner.serverId === undefined ? [] : [owner];
  }

  /** A server may hold back a request such as `tools/list` until it knows the roots, and then no later call comes. */
  limitWait(): void {
    const [oldest] = this.running.keys();
    const waiting = [...this.#queued].filter(({ request }) => request.method === ROOTS);
    if (oldest === undefined || waiting.length === 0) return;
    this.link.later(BLOCKED_MS, () => {
      if (!this.running.has(oldest)) return;
      for (const each of waiting) if (this.#queued.has(each) && !this.#hasCarrier(each)) this.#refuse(each);
    });
  }

  /** Roots belong to no call, so a later one may carry that question. Any other would be shown out of its context. */
  #canWait(question: Question): boolean {
    const { request, owner } = question;
    const isForAnyCall = request.method === ROOTS && !owner && !this.#missingFor(request);
    // Only a timer can end a wait on both sides.
    return (isForAnyCall && this.link.options.setTimer !== undefined) || this.#hasCarrier(question);
  }

  #missingFor(request: Notification): readonly string[] | undefined {
    return missingCapability(this.link.server.protocol, request, this.session.clientCapabilities);
  }

  #hasCarrier(question: Question): boolean {
    for (const call of this.#candidatesFor(question)) if (this.canCarry(call, question)) return true;
    return false;
  }

  #refuse(question: Question): void {
    const { request, asker } = question;
    const { methodNotFound, invalidParams, internal } = this.link.server.protocol.errorCodes;
    const missing = this.#missingFor(request);
    this.#queued.delete(question);
    if (missing) {
      const code = missing.length === 1 ? methodNotFound : invalidParams;
      asker?.refuse(code, `the client lacks the capability ${quote(missing.join("."))}`);
    } else {
      asker?.refuse(internal, `no open call of the client can carry ${request.method}`);
    }
  }
}
