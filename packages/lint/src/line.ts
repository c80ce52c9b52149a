import type { Method } from "@mcp-schema/core";
import { type Decoded, decode } from "./decode.js";
import type { Fault, Field } from "./field.js";
import { asId, type Id } from "./protocol.js";
import type { Connection } from "./state/connection.js";
import type { Call, Exchange } from "./state/requests.js";
import type { Retry } from "./state/retries.js";
import type { Recorded } from "./transcript-line.js";
import type { Side } from "./types.js";
import type { Vocabulary } from "./vocabulary.js";

/** What a message is meant to be, judged leniently so that a faulty one still takes its place in the conversation. */
export type Kind = "request" | "notification" | "result" | "error" | "unknown";

/** One message, placed in its connection. */
export class Line {
  readonly from: Side;
  readonly to: Side;
  readonly message: Field;
  readonly headers: ReadonlyMap<string, string> | undefined;
  readonly status: number | undefined;
  readonly replyStatus: number | undefined;
  readonly kind: Kind;
  readonly id: Id | undefined;
  /** Its own method or, for a response, the one that it answers. */
  readonly method: string | undefined;
  /** The revision's entry for `method`. */
  readonly known: Method | undefined;
  /** `params`, `result` or `error`. */
  readonly body: Field;
  /** `params._meta` or `result._meta`. */
  readonly meta: Field;
  /** For a response: the exchange that its id names, even if that is over. */
  readonly exchange: Exchange | undefined;
  /** For the first response to a request: that request. */
  readonly request: Call | undefined;
  /** The request whose outcome this is: `request` or, for `tasks/result`, the one that started the task. */
  readonly origin: Call | undefined;
  /** For a request: the `input_required` result that it follows up. */
  readonly retry: Retry | undefined;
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
    readonly index: number,
    readonly vocabulary: Vocabulary,
    connection: Connection,
  ) {
    const { message, from } = recorded;
    this.from = from;
    this.to = from === "client" ? "server" : "client";
    this.message = message;
    this.headers = recorded.headers;
    this.status = recorded.status;
    this.replyStatus = recorded.replyStatus;
    this.kind = kindOf(message, vocabulary);
    this.id = asId(message.get("id").value);
    this.body = message.get(this.isResponse ? this.kind : "params");
    this.meta = this.body.get("_meta");

    this.exchange = this.isResponse ? connection.requests[this.to].find(this.id) : undefined;
    // Of two open requests with one id, nobody can tell which is being answered.
    const answered = this.exchange?.state === "answered" || this.exchange?.ambiguous ? undefined : this.exchange;
    this.request = answered?.call;
    this.method = this.isResponse ? (answered?.method ?? recorded.inResponseTo) : message.get("method").string;
    this.known = this.method === undefined ? undefined : vocabulary.methods.get(this.method);
    this.origin =
      this.method === "tasks/result"
        ? connection.session.tasks[from].get(this.request?.params.get("taskId").string)?.call
        : this.request;
    this.retry = this.kind === "request" ? connection.retries.match(this) : undefined;
    this.decoded = decode(this);
    if (this.decoded.earns !== undefined) this.earned.add(this.decoded.earns);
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

  /** The task in a result that hands one out. */
  get taskHandle(): Field | undefined {
    return this.decoded.resultName === "CreateTaskResult" ? this.body.get("task") : undefined;
  }

  is(kind: Kind, method: string): boolean {
    return this.kind === kind && this.method === method && !this.misdirected;
  }
}

function kindOf(message: Field, vocabulary: Vocabulary): Kind {
  const method = message.get("method").string;
  if (method !== undefined) {
    const known = vocabulary.methods.get(method)?.kind;
    if (known === undefined) return message.has("id") ? "request" : "notification";
    return known === "notification" ? "notification" : "request";
  }
  if (message.has("method")) return "unknown";
  if (message.get("error").isObject) return "error";
  if (message.has("result")) return "result";
  return message.has("error") ? "error" : "unknown";
}
