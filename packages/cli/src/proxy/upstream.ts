import { forVersion } from "@mcp-schema/all";
import { isObject } from "@mcp-schema/core/internal";
import { TOO_LARGE } from "@mcp-schema/lint/internal";
import { type Connection, type Failure, methodOf, type Packet, type Receiver } from "../connection/connection.js";
import type { FoundServer } from "../connection/find-revision.js";
import { EXIT } from "../errors.js";
import type { Writer } from "./writer.js";

/** Why the proxy cannot go on. */
export interface Breakdown {
  readonly reason: string;
  readonly exitCode: number;
}

export interface UpstreamListener {
  /** `requestId` names the request in whose HTTP reply the message came. */
  received(message: Uint8Array | object, requestId: unknown): Promise<void>;
  closed(breakdown: Breakdown): void;
}

/** The server's side of the proxy. What goes wrong in the transport becomes an error response, a note or the end. */
export class Upstream implements Receiver {
  readonly connection: Connection;

  constructor(
    private readonly server: FoundServer,
    private readonly writer: Writer,
    private listener: UpstreamListener | undefined,
  ) {
    this.connection = server.dialogue.handOver(this);
  }

  /** Takes no further notice of the server. */
  detach(): void {
    this.listener = undefined;
  }

  sent(packet: Packet): void {
    if (this.listener) this.writer.record("server", packet);
  }

  recovery(packet: Packet): void {
    this.sent(packet);
  }

  newSession(): void {
    this.writer.recordAsNewConnection("server");
  }

  note(text: string): void {
    this.writer.note(text);
  }

  received(packet: Packet): void | Promise<void> {
    // It may have answered any of the open requests, which would then wait for ever.
    if (packet.isTooLarge) return this.closed({ reason: `the server's message cannot be read: ${TOO_LARGE}` });
    this.sent(packet);
    // Parsing a large message a second time would double its garbage.
    return this.listener?.received(isObject(packet.message) ? packet.message : packet.bytes, packet.requestId);
  }

  failed({ message, requestId }: Packet, { reason }: Failure): void {
    const method = methodOf(message);
    const error = { code: forVersion(this.server.revision).protocol.errorCodes.internal, message: reason };
    if (method === "initialize") {
      this.listener?.closed({ reason, exitCode: EXIT.unusable });
    } else if (this.listener) {
      this.note(`not carried: ${method ?? "a response"}: ${reason}`);
      if (requestId !== undefined) void this.listener.received({ jsonrpc: "2.0", id: requestId, error }, requestId);
    }
  }

  closed({ reason }: Failure): void {
    this.listener?.closed({ reason, exitCode: EXIT.faulty });
  }
}
