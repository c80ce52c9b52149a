import { extensionId } from "@mcp-schema/ext-events";
import type { Field } from "../../field.js";
import { asId } from "../../id.js";
import type { Line } from "../../line.js";
import { Catalogue } from "../../state/catalogue.js";
import type { Connection } from "../../state/connection.js";
import type { Call, Exchange } from "../../state/exchange.js";
import type { Listing } from "../../state/listing.js";
import type { Memory } from "../../state/memory.js";

export const STREAM = "events/stream";

/** The open `events/stream` that a server's notification is tagged with, unless some of it may be unread. */
export function streamOf({ from, kind, meta, keys }: Line, { requests: { client } }: Connection): Exchange | undefined {
  const exchange =
    from === "server" && kind === "notification" && client.find(asId(meta.get(keys.subscriptionId).value));
  return exchange && exchange.method === STREAM && exchange.state === "open" && !client.isInDoubt(exchange)
    ? exchange
    : undefined;
}

/** The request that a result answers, or that opened a notification's stream. */
export function subscriptionOf(line: Line, connection: Connection): Call | undefined {
  return line.request ?? connection.requests.client.callOf(streamOf(line, connection));
}

/** The event types that the server has listed, and how far each stream has come. */
export class EventLog {
  readonly #types: Catalogue;
  readonly #streams = new WeakMap<Exchange, "active" | "terminated">();

  constructor(memory: Memory) {
    this.#types = new Catalogue("events/list", "name", memory);
  }

  typeNamed(name: Field): Field | undefined {
    return this.#types.latest?.find(name);
  }

  listingFor({ known }: Line): Listing | undefined {
    return known?.extension === extensionId && known.nameParam ? this.#types.latest : undefined;
  }

  /** Undefined before its first notification. */
  stageOf(stream: Exchange): "active" | "terminated" | undefined {
    return this.#streams.get(stream);
  }

  record(line: Line, connection: Connection): void {
    this.#types.record(line);
    const stream = streamOf(line, connection);
    if (!stream || this.stageOf(stream) === "terminated") return;
    this.#streams.set(stream, line.method === "notifications/events/terminated" ? "terminated" : "active");
  }

  forget(): void {
    this.#types.forget();
  }
}
