import { once } from "node:events";
import { connect } from "node:net";
import { urlToHttpOptions } from "node:url";
import { forVersion } from "@mcp-schema/all";
import type { Revision } from "@mcp-schema/bridge";
import { valueAt } from "@mcp-schema/core/internal";
import type { Connection, Failure, Packet, Receiver } from "../connection/connection.js";
import type { Target } from "../connection/target.js";
import { waitAtMost } from "../connection/wait.js";
import { EXIT } from "../errors.js";
import type { FoundServer } from "./finder.js";
import type { Outlet } from "./outlet.js";
import { Relister } from "./relister.js";

const REACH_MS = 2000;

export interface Breakdown {
  readonly reason: string;
  readonly exitCode: number;
}

export interface UpstreamListener {
  /** `requestId` names the request in whose HTTP reply the message came. */
  received(message: Uint8Array | object, requestId: string | number | undefined): Promise<void>;
  closed(breakdown: Breakdown): void;
}

/** The server's side of the proxy. What goes wrong in the transport becomes an error response, a note or the end. */
export class Upstream implements Receiver {
  /** Whether the server has been sent anything but the probe. */
  isUsed = false;
  readonly #connection: Connection;
  readonly #relister: Relister | undefined;
  #listener: UpstreamListener | undefined;
  /** Over HTTP, what follows `initialize` needs the session in its answer, for which a pipeline does not wait. */
  #handshake: { readonly id: unknown; readonly held: (() => void)[] } | undefined;

  constructor(
    private readonly target: Target,
    private readonly found: FoundServer,
    private readonly outlet: Outlet,
    listener: UpstreamListener,
  ) {
    this.#listener = listener;
    this.#connection = found.dialogue.handOver(this);
    this.#relister = "url" in target ? new Relister(this.#connection, forVersion(found.revision).protocol) : undefined;
  }

  /** The host's own if the server offers it, since nothing is then lost. */
  revisionFor(host: Revision): Revision {
    return this.found.versions.includes(host) ? host : this.found.revision;
  }

  send(message: object): Promise<void> {
    const method = valueAt(message, ["method"]);
    const held = this.#handshake?.held;
    if (held && method !== undefined) return new Promise((resolve) => held.push(() => resolve(this.send(message))));
    if (method === "initialize" && "url" in this.target) this.#handshake = { id: valueAt(message, ["id"]), held: [] };
    this.isUsed = true;
    this.#relister?.follow(message);
    return this.#connection.send(message);
  }

  /** Takes no further notice of the server. */
  detach(): void {
    this.#listener = undefined;
  }

  sent(packet: Packet): void {
    if (this.#listener) this.outlet.record("server", packet);
  }

  async received(packet: Packet): Promise<void> {
    if (!this.#listener) return;
    // It may have answered any of the open requests, which would then wait for ever.
    if (packet.isTooLarge) return this.closed({ reason: "the server's message is larger than 128 MiB" });
    this.outlet.record("server", packet);
    await this.#pass(packet.bytes, packet.message, packet.requestId);
  }

  async failed({ message, requestId }: Packet, { reason, status }: Failure): Promise<void> {
    const method = valueAt(message, ["method"]);
    if (method === "initialize") return this.#listener?.closed({ reason, exitCode: EXIT.unusable });
    if (status === undefined && "url" in this.target && !(await isReachable(this.target.url))) {
      return this.closed({ reason: `the server is gone: ${reason}` });
    }
    this.outlet.note(`not carried: ${method ?? "a response"}: ${reason}`);
    const error = { code: forVersion(this.found.revision).protocol.errorCodes.internal, message: reason };
    const response = { jsonrpc: "2.0", id: requestId, error };
    if (requestId !== undefined) await this.#pass(response, response, requestId);
  }

  closed({ reason }: Failure): void {
    this.#listener?.closed({ reason, exitCode: EXIT.faulty });
  }

  async #pass(input: Uint8Array | object, message: unknown, requestId: unknown): Promise<void> {
    const handshake = this.#handshake;
    if (handshake && handshake.id === requestId && valueAt(message, ["method"]) === undefined) {
      this.#handshake = undefined;
      for (const send of handshake.held) send();
    }
    if (this.#relister?.takes(message, requestId)) return;
    await this.#listener?.received(input, requestId as string | number | undefined);
  }
}

/** Tells one broken reply from a server that has ended. A slow network is not taken for the latter. */
async function isReachable(url: URL): Promise<boolean> {
  const socket = connect(
    Number(url.port) || (url.protocol === "https:" ? 443 : 80),
    `${urlToHttpOptions(url).hostname}`,
  );
  try {
    await waitAtMost(REACH_MS, once(socket, "connect"));
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
