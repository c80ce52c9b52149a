import type { ExtensionsOption } from "@mcp-schema/core";
import { copyJson, McpSchemaError, type Protocol, type Side } from "@mcp-schema/core";
import { isRecord, shallowCopy } from "@mcp-schema/core/internal";
import type { End } from "../convert/conversion.js";
import { ANY_DEPTH } from "../json.js";
import { metaKeysOf, type Schema } from "../revisions.js";
import type { Answer, Id, Notification, Request, Response } from "./message.js";
import type { Outbox } from "./outbox.js";
import type { InvalidOption } from "./types.js";

/** A client's call, which may span several requests on either side. */
export interface Call {
  /** The client's request that waits for the call now. */
  readonly incoming: Incoming | undefined;
}

/** A request that the bridge sent, and whose answer it awaits. */
export interface Outgoing {
  readonly request: Request;
  readonly call: Call | undefined;
  onAnswer(response: Response): void;
}

/** One side of the connection: what it was asked, what it is owed, and the way to write to it. */
export class Peer {
  readonly incoming = new Map<Id, Incoming>();
  readonly outgoing = new Map<Id, Outgoing>();
  readonly schema: Schema;
  readonly extensions: ExtensionsOption;
  readonly protocol: Protocol;
  readonly metaKeys: ReturnType<typeof metaKeysOf>;
  #lastId = 0;

  constructor(
    readonly side: Side,
    { schema, extensions, protocol }: End,
    readonly outbox: Outbox,
    private readonly invalid: InvalidOption,
  ) {
    this.schema = schema;
    this.extensions = extensions;
    this.protocol = protocol;
    this.metaKeys = metaKeysOf(protocol);
  }

  /** `message` is a record of the peer's revision, or plain data to make one of. It belongs to the request `related`. */
  send(message: object, related?: Incoming): void {
    const written = isRecord(message) ? message : this.#complete(message, related?.request);
    this.outbox.add(this.side, written, related?.request.id);
  }

  /** The open request that a response with this id answers. The official SDKs take "1" for 1, and so does passing. */
  awaited(id: Id | undefined): Outgoing | undefined {
    const exact = this.outgoing.get(id as Id);
    return exact ?? (this.invalid === "pass" && `${Number(id)}` === id ? this.outgoing.get(Number(id)) : undefined);
  }

  /** An id that no request to this peer has had. */
  nextId(): number {
    return ++this.#lastId;
  }

  /** Sends a request under the id that it has. */
  ask(request: Request, onAnswer: Outgoing["onAnswer"], call?: Call): void {
    this.outgoing.set(request.id, { request, call, onAnswer });
    this.send(request, this.side === "client" ? call?.incoming : undefined);
  }

  /** A request of the bridge's own, with a new id. */
  request(method: string, params: object): Request {
    return this.#complete({ id: this.nextId(), method, params }, undefined) as Request;
  }

  /** Cancels a request that the bridge sent, if it is still open. */
  withdraw(id: Id | undefined, reason: string | undefined): void {
    const outgoing = id === undefined ? undefined : this.outgoing.get(id);
    if (!outgoing) return;
    this.outgoing.delete(outgoing.request.id);
    if (!mayBeCancelled(outgoing.request)) return;
    const related = this.side === "client" ? outgoing.call?.incoming : undefined;
    this.send({ method: "notifications/cancelled", params: { requestId: id, reason } }, related);
  }

  /** Makes a record, or plain JSON if the message holds a fault that is passed on. */
  #complete(fields: object, answered: Request | undefined): object {
    const message = "jsonrpc" in fields ? fields : { jsonrpc: "2.0", ...fields };
    const decoded = this.schema.safeDecodeMessage(message, {
      from: this.side === "client" ? "server" : "client",
      extensions: this.extensions,
      ...ANY_DEPTH,
      requestFor: () => answered,
    });
    if (decoded.ok) return decoded.value;
    if (this.invalid !== "pass") throw decoded.error;
    return copyJson(message, ANY_DEPTH) as object;
  }
}

/** The specification forbids a cancellation of the handshake, and of a request that runs as a task. */
export function mayBeCancelled({ method, params }: Request): boolean {
  return method !== "initialize" && params?.task === undefined;
}

/** A peer's request, which gets one answer unless the peer cancels it. */
export class Incoming {
  /** Releases what the request holds, once the peer has cancelled it. */
  onCancel: ((reason: string | undefined, cancellation: Notification) => void) | undefined;

  constructor(
    readonly peer: Peer,
    readonly request: Request,
  ) {}

  get isOpen(): boolean {
    return this.peer.incoming.get(this.request.id) === this;
  }

  answer(answer: Answer): void {
    const { id } = this.request;
    this.peer.send("id" in answer && answer.id === id ? answer : Object.assign(shallowCopy(answer), { id }), this);
    if (this.isOpen) this.peer.incoming.delete(id);
  }

  /** Answers with an error of the bridge's own, and reports the loss. */
  refuse(code: number, message: string, data?: object): void {
    this.answer({ error: this.peer.outbox.failure(code, message, data) });
  }

  /** Refuses the request with `code` if `work` finds that something is invalid or cannot cross. */
  attempt(code: number, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof McpSchemaError) || error.code === "invalid_argument") throw error;
      this.refuse(code, error.message);
    }
  }
}
