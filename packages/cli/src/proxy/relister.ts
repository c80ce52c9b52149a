import type { Protocol } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import type { Connection } from "../connection/connection.js";

const ID_PREFIX = "mcp-schema-list-";
const MAX_PAGES = 100;

/**
 * Over HTTP, a call repeats in headers the arguments that its tool marks, which the connection learns from listings.
 * A host on stdio knows nothing of this, so when a call is refused for its headers, this lists the tools and sends it again.
 */
export class Relister {
  /** The open calls that have not been sent again, by id. */
  readonly #calls = new Map<unknown, object>();
  readonly #refused = new Map<unknown, object>();
  /** The listing under way, which serves all refused calls. */
  #listing: { readonly id: string; readonly page: number; readonly _meta: object } | undefined;
  #lastId = 0;

  constructor(
    private readonly connection: Connection,
    private readonly protocol: Protocol,
  ) {}

  /** Sees each message on its way to the server. */
  follow(message: object): void {
    const method = valueAt(message, ["method"]);
    if (method === "tools/call") this.#calls.set(valueAt(message, ["id"]), message);
    if (method !== "notifications/cancelled") return;
    for (const calls of [this.#calls, this.#refused]) calls.delete(valueAt(message, ["params", "requestId"]));
  }

  /** Whether a message that came in the reply to the request `id` is dealt with here. */
  takes(message: unknown, id: unknown): boolean {
    if (valueAt(message, ["method"]) !== undefined) return false;
    if (this.#listing && id === this.#listing.id) {
      const cursor = valueAt(message, ["result", "nextCursor"]);
      const { page, _meta } = this.#listing;
      if (typeof cursor === "string" && page < MAX_PAGES) this.#list(_meta, page + 1, cursor);
      else this.#sendAgain();
      return true;
    }
    const call = this.#calls.get(id);
    const code = valueAt(message, ["error", "code"]);
    this.#calls.delete(id);
    if (!call || code === undefined || code !== this.protocol.errorCodes.headerMismatch) return false;
    this.#refused.set(id, call);
    if (!this.#listing) this.#list(this.#identityIn(call), 1, undefined);
    return true;
  }

  #identityIn(call: object): object {
    const { protocolVersion, clientCapabilities, clientInfo } = this.protocol.metaKeys;
    const keys = [protocolVersion, clientCapabilities, clientInfo];
    return Object.fromEntries(keys.map((key) => [key, valueAt(call, ["params", "_meta", `${key}`])]));
  }

  #list(_meta: object, page: number, cursor: string | undefined): void {
    const id = `${ID_PREFIX}${++this.#lastId}`;
    this.#listing = { id, page, _meta };
    void this.connection.send({ jsonrpc: "2.0", id, method: "tools/list", params: { cursor, _meta } });
  }

  #sendAgain(): void {
    this.#listing = undefined;
    for (const call of this.#refused.values()) void this.connection.send(call);
    this.#refused.clear();
  }
}
