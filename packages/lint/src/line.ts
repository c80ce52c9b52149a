import type { Protocol, ProtocolMethod, Side, SomeDefinition, Traits } from "@mcp-schema/core";
import { type Decoded, decode, type Kind, kindOf } from "./decode.js";
import type { Fault, Field } from "./field.js";
import { asId, type Id } from "./id.js";
import { type OlderVersion, olderVersion } from "./older-versions.js";
import type { Call, Exchange, Retry } from "./state/exchange.js";
import type { Recorded } from "./transcript-line.js";
import type { Position } from "./types.js";
import type { Vocabulary } from "./vocabulary.js";

export type ErrorName = keyof Protocol["errorCodes"] & string;

/** What the earlier lines of a connection tell about the next. */
export interface History {
  readonly vocabulary: Vocabulary;
  readonly requests: Readonly<
    Record<Side, { count: number; find(id?: Id): Exchange | undefined; callOf(exchange?: Exchange): Call | undefined }>
  >;
  /** The request that started a task of this side's. */
  originOfTask(runner: Side, taskId: string | undefined): Call | undefined;
  retryOf(method: string | undefined, params: Field): Retry | undefined;
  versionAt(recorded: Recorded): string | undefined;
}

/** How a line goes on from earlier ones, where only an extension knows it. The revision's own rules then apply. */
export interface Continuation {
  /** A result inside the body, and the earlier request that it answers. */
  readonly result?: { readonly field: Field; readonly definition: SomeDefinition; readonly origin: Call | undefined };
  /** What the keys of its `inputResponses` asked for. */
  readonly inputRequests?: Field;
}

export const SIDES: readonly Side[] = ["client", "server"];

export function peerOf(side: Side): Side {
  return side === "client" ? "server" : "client";
}

/** One message, placed in its connection. */
export class Line {
  readonly vocabulary: Vocabulary;
  readonly protocol: Protocol;
  readonly traits: Traits;
  /** The protocol's reserved `_meta` keys. */
  readonly keys: Protocol["metaKeys"];
  /** Set where the connection speaks a version before the revision. */
  readonly older: OlderVersion | undefined;

  readonly index: number;
  readonly from: Side;
  readonly to: Side;
  readonly message: Field;
  /** The bytes that any field of it keeps alive. */
  readonly weight: number;
  readonly headers: ReadonlyMap<string, string> | undefined;
  readonly status: number | undefined;
  readonly replyStatus: number | undefined;
  readonly kind: Kind;
  readonly id: Id | undefined;
  /** Its own method or, for a response, the one that it answers. */
  readonly method: string | undefined;
  /** The entry for `method` in the revision or in an extension. */
  readonly known: ProtocolMethod | undefined;
  /** `params`, `result` or `error`. */
  readonly body: Field;
  /** `params._meta` or `result._meta`. */
  readonly meta: Field;
  /** For a response: the exchange that its id names, even if that is over. */
  readonly exchange: Exchange | undefined;
  /** For a response whose id names only an open request of its own sender: that one. Most often its `from` is wrong. */
  readonly ownExchange: Exchange | undefined;
  /** For the first response to a request: that request. */
  readonly request: Call | undefined;
  /** The request whose outcome this is: `request` or, for a task's result, the one that started the task. */
  origin: Call | undefined;
  /** For a request: the `input_required` result that it follows up. */
  readonly retry: Retry | undefined;
  /** What the keys of its `inputResponses` asked for. */
  inputRequests: Field | undefined;
  readonly decoded: Decoded;

  /** Ids of the rules that have fired on this line so far, reported or not. */
  readonly broke = new Set<string>();
  /** Error codes with which the receiver may refuse this request. */
  readonly earned = new Set<number>();
  /** Whether a rule has already said why the message does not decode. */
  explained = false;
  /** Values that could not be checked against their embedded schema. */
  readonly unchecked: Fault[] = [];

  constructor(
    recorded: Recorded,
    readonly position: Position,
    history: History,
  ) {
    const { message, from } = recorded;
    const { vocabulary } = history;
    this.vocabulary = vocabulary;
    this.protocol = vocabulary.protocol;
    this.traits = this.protocol.traits;
    this.keys = this.protocol.metaKeys;
    this.older = olderVersion(this.protocol, history.versionAt(recorded));

    this.index = position.index;
    this.from = from;
    this.to = peerOf(from);
    this.message = message;
    this.weight = recorded.weight;
    this.headers = recorded.headers;
    this.status = recorded.status;
    this.replyStatus = recorded.replyStatus;
    this.kind = kindOf(message, vocabulary);
    this.id = asId(message.get("id").value);
    this.body = message.get(this.isResponse ? this.kind : "params");
    this.meta = this.body.get("_meta");

    const asked = history.requests[this.to];
    this.exchange = this.isResponse ? asked.find(this.id) : undefined;
    const own = this.isResponse && !this.exchange ? history.requests[from].find(this.id) : undefined;
    this.ownExchange = own?.state === "open" ? own : undefined;
    // Of two open requests with one id, nobody can tell which is being answered.
    const answered = this.exchange?.state === "answered" || this.exchange?.ambiguous ? undefined : this.exchange;
    this.request = asked.callOf(answered);
    this.method = this.isResponse ? (answered?.method ?? recorded.inResponseTo) : message.get("method").string;
    // A transcript of one side alone still shows what most of its results answer.
    if (this.kind === "result" && asked.count === 0) this.method ??= vocabulary.methodAnsweredBy(this.body, from);
    this.known = vocabulary.method(this.method);
    this.origin =
      this.method === "tasks/result" && this.traits.coreTasks
        ? history.originOfTask(from, this.request?.params.get("taskId").string)
        : this.request;
    this.retry = this.kind === "request" ? history.retryOf(this.method, this.body) : undefined;
    this.inputRequests = this.retry?.inputRequests;
    this.decoded = decode(this);
    if (this.decoded.earns !== undefined) this.earned.add(this.decoded.earns);
    if (!this.known || this.known.extension) this.earned.add(this.protocol.errorCodes.methodNotFound);
  }

  get isResponse(): boolean {
    return this.kind === "result" || this.kind === "error";
  }

  /** Whether it has a method that the revision gives to the other side, or allows only inside a result. */
  get misdirected(): boolean {
    return !this.isResponse && !!this.known && (this.known.kind === "input" || !this.known.from.includes(this.from));
  }

  get errorCode(): number | undefined {
    return this.kind === "error" ? this.body.get("code").number : undefined;
  }

  /** Whether this is an `input_required` result. */
  get needsInput(): boolean {
    return this.decoded.resultName === "InputRequiredResult";
  }

  /** The task in a result that hands out one of the revision's own. */
  get taskHandle(): Field | undefined {
    return this.traits.coreTasks && this.decoded.resultName === "CreateTaskResult" ? this.body.get("task") : undefined;
  }

  /** The capabilities in the `_meta` of this request, or of the one that it answers; undefined if that was not seen. */
  get requestCapabilities(): Field | undefined {
    const meta = this.kind === "request" ? this.meta : this.request?.meta;
    return this.traits.metaOnEveryRequest ? meta?.get(this.keys.clientCapabilities) : undefined;
  }

  /** Whether `requestCapabilities` declare an extension. */
  declares(extension: string): boolean | undefined {
    return this.requestCapabilities?.get("extensions").has(extension);
  }

  is(kind: Kind, method: string): boolean {
    return this.kind === kind && this.method === method && !this.misdirected;
  }

  isError(name: ErrorName): boolean {
    return this.errorCode !== undefined && this.errorCode === this.protocol.errorCodes[name];
  }
}
