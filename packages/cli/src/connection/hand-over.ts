import { stringify } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { type Connection, type Failure, methodOf, type Packet, type Receiver, sentPacket } from "./connection.js";

/** What the first client of a connection leaves to the next. */
export interface History {
  /** Whether a packet belongs to one of the first client's requests. */
  isOwn(packet: Packet): boolean;
  /** What the server has sent so far, without the requests that have been answered. */
  readonly early: readonly Packet[];
  /** A handshake that was made for the next client, and accepted. */
  readonly handshake: { readonly request: Packet; readonly response?: Packet | undefined } | undefined;
  readonly ending: Failure | undefined;
}

/** A connection that was used to find the server's revision, as the next client sees it: as if it were new. */
export class HandedOverConnection implements Connection {
  readonly #isOwn: History["isOwn"];
  #handshake: History["handshake"];
  /** What the server sent before the next client was ready for it. */
  #early: Packet[] | undefined;

  constructor(
    private readonly connection: Connection,
    public receiver: Receiver,
    { isOwn, early, handshake, ending }: History,
  ) {
    this.#handshake = handshake;
    this.#early = [...early];
    this.#isOwn = isOwn;
    connection.receiver = {
      sent: (packet) => this.receiver.sent(packet),
      received: (packet) => this.#receive(packet),
      failed: (packet, failure) => isOwn(packet) || this.receiver.failed(packet, failure),
      closed: (failure) => this.receiver.closed(failure),
      recovery: (packet) => isOwn(packet) || this.receiver.recovery?.(packet),
      newSession: () => this.receiver.newSession?.(),
      note: (text) => this.receiver.note?.(text),
    };
    // The receiver may need this object, so it is not called from the constructor.
    queueMicrotask(() => {
      if (!handshake) this.#passEarly();
      if (ending) this.receiver.closed(ending);
    });
  }

  async send(message: object): Promise<void> {
    const { request, response } = this.#handshake ?? {};
    if (!response || methodOf(message) !== "initialize") return this.connection.send(message);
    this.#handshake = undefined;
    this.receiver.sent(sentPacket(message, Buffer.from(stringify(message)), request?.headers));
    const id = valueAt(message, ["id"]);
    const [answer] = [response.message as object].flat();
    this.#early?.unshift({ ...withMessage(response, { ...answer, id }), requestId: id });
    // An answer must not arrive while the request is still being sent.
    queueMicrotask(() => this.#passEarly());
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  #passEarly(): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    for (const packet of early) void this.#receive(packet);
  }

  #receive(packet: Packet): void | Promise<void> {
    if (this.#early) return void this.#early.push(packet);
    if (this.#isOwn(packet)) {
      return methodOf(packet.message) === undefined ? undefined : this.#receive({ ...packet, requestId: undefined });
    }
    if (packet.status === undefined || !Array.isArray(packet.message)) return this.receiver.received(packet);
    // No revision allows a batch in an HTTP reply, but the official client takes one apart.
    return Promise.all(packet.message.map((each) => this.receiver.received(withMessage(packet, each)))).then(() => {});
  }
}

export function withMessage(packet: Packet, message: object): Packet {
  return { ...packet, message, bytes: Buffer.from(stringify(message)) };
}
