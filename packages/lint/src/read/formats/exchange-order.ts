import { valueAt } from "@mcp-schema/core/internal";
import type { Source } from "../text/source.js";
import { type Piece, valueIn } from "../text/values.js";
import {
  HttpConnections,
  type HttpReply,
  type HttpRequest,
  isOlderTransport,
  isRequest,
  SESSION_HEADER,
} from "./http.js";
import type { Item } from "./item.js";

/** An exchange that was recorded as a whole. */
export interface RecordedExchange {
  readonly request: HttpRequest & { readonly body: Piece | undefined };
  readonly reply: HttpReply | undefined;
  readonly messages: readonly Piece[];
  /** Where the body of the reply should be, if the recorder did not keep it. */
  readonly missing: Source | undefined;
}

interface Waiting {
  readonly piece: Piece;
  readonly stream: RecordedExchange;
}

/**
 * A GET stream is listed where it was opened, with all that it carried later. So its messages wait: a response for its
 * request, a request for the client's answer, and a notification for the next of these.
 */
export function inWireOrder(exchanges: readonly RecordedExchange[]): Item[] {
  const connections = new HttpConnections();
  const queues = new Map<string, Waiting[]>();
  const items: Item[][] = [];
  const release = (waiting: readonly Waiting[]): void => {
    for (const { piece, stream } of waiting) items.push(connections.received(piece, stream.request, stream.reply));
  };
  for (const exchange of exchanges) {
    const { request, reply, messages, missing } = exchange;
    const session = isOlderTransport(request)
      ? `${request.url}`
      : `${request.server} ${request.headers?.[SESSION_HEADER]}`;
    const queue = queues.get(session) ?? [];
    queues.set(session, queue);
    if (!request.body && reply?.headers["content-type"]?.includes("event-stream")) {
      for (const piece of messages) queue.push({ piece, stream: exchange });
      continue;
    }
    const isAsking = isRequest(request.body);
    const id = idOf(request.body);
    const partner =
      id === undefined ? -1 : queue.findIndex(({ piece }) => idOf(piece) === id && isRequest(piece) !== isAsking);
    if (!isAsking) release(queue.splice(0, partner + 1));
    items.push(connections.sent(request, reply, messages.length > 0 || missing !== undefined));
    release(messages.map((piece) => ({ piece, stream: exchange })));
    if (missing) items.push(connections.lost(missing, request));
    // An earlier response in the stream answers a request that is still to come.
    const isNext = queue
      .slice(0, Math.max(partner, 0))
      .every(({ piece }) => valueAt(valueIn(piece), ["method"]) !== undefined);
    if (isAsking && isNext) release(queue.splice(0, partner + 1));
  }
  for (const queue of queues.values()) release(queue);
  return items.flat();
}

function idOf(piece: Piece | undefined): unknown {
  return valueAt(valueIn(piece), ["id"]);
}
