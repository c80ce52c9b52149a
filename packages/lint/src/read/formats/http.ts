import { valueAt } from "@mcp-schema/core/internal";
import { Memory } from "../../state/memory.js";
import type { Source } from "../text/source.js";
import { type Piece, valueIn } from "../text/values.js";
import { type Item, JSON_RULE } from "./item.js";
import { cutItems, payloadItems } from "./payload.js";
import { Restarts } from "./restarts.js";

export const SESSION_HEADER = "mcp-session-id";
/** The HTTP+SSE transport of 2024-11-05 names its session in the address. */
const SESSION_IN_URL = /[?&]session_?id=/i;

/** By lower-case name. */
export type HeaderMap = Record<string, string>;

export interface HttpRequest {
  /** Tells the servers of one input apart. It is shown, so it holds no query. */
  readonly server: string;
  readonly url?: string | undefined;
  readonly headers?: HeaderMap | undefined;
  /** `"unseen"` where there was a body that the input does not show. */
  readonly body?: Piece | "unseen" | undefined;
}

export interface HttpReply {
  readonly status: number;
  readonly headers: HeaderMap;
}

export function newHeaders(): HeaderMap {
  return Object.create(null);
}

export function addHeader(headers: HeaderMap, name: string, value: string): void {
  const key = name.toLowerCase();
  const earlier = headers[key];
  headers[key] = earlier === undefined || earlier === value ? value : `${earlier}, ${value}`;
}

export function isRequest(body: HttpRequest["body"]): body is Piece {
  const message = messageOf(body);
  return valueAt(message, ["method"]) !== undefined && valueAt(message, ["id"]) !== undefined;
}

/** Turns HTTP exchanges into the items of their connections, which session ids and handshakes tell apart. */
export class HttpConnections {
  readonly #restarts = new Restarts();
  readonly #bySession = new Memory().recent<string, string>();

  /** The client's part of an exchange. `isAnswered` says whether the reply carries a message. */
  sent(request: HttpRequest, reply: HttpReply | undefined, isAnswered: boolean): Item[] {
    const headers = { ...request.headers, ...reply?.headers };
    return [{ headers }, ...this.#requestItems(request, reply, isAnswered)];
  }

  #requestItems(request: HttpRequest, reply: HttpReply | undefined, isAnswered: boolean): Item[] {
    const { server, headers, body } = request;
    // Sessions with one server may overlap, so a new one does not close the last.
    this.#restarts.see(server, messageOf(body));
    const assigned = reply?.headers[SESSION_HEADER];
    if (assigned !== undefined && headers?.[SESSION_HEADER] === undefined) {
      this.#bySession.set(assigned, this.#restarts.current(server));
    }
    const connection = this.#connectionOf(request);
    if (body === undefined) return [];
    if (body === "unseen") return [{ gap: { from: "client", connection } }];
    if (isOlderTransport(request)) return payloadItems(body, { from: "client", connection });

    const replyStatus = isAnswered ? undefined : reply?.status;
    const items = payloadItems(body, { from: "client", connection, headers, replyStatus });
    const type = reply?.headers["content-type"] ?? "";
    if (replyStatus === 200 && isRequest(body) && !/^$|json|event-stream/i.test(type)) {
      const message = `the reply to this request is ${type}, and holds no message`;
      items.push({ rule: JSON_RULE, level: "must", message, from: "server", source: body.source, at: "" });
    }
    return items;
  }

  /** A message in the reply to a request that `sent` was given. */
  received(piece: Piece, request: HttpRequest, reply: HttpReply | undefined): Item[] {
    const http = isOlderTransport(request) ? undefined : reply;
    return payloadItems(piece, { from: "server", connection: this.#connectionOf(request), ...http });
  }

  /** The answer to a request that `sent` was given, whose body was not kept. */
  lost(source: Source, request: HttpRequest): Item[] {
    const route = { from: "server", connection: this.#connectionOf(request) } as const;
    return cutItems(source, { offset: 0, length: 1 }, "the body of this reply was not saved", route);
  }

  /** A message outside any exchange, whose sender its method or id will tell. */
  bare(piece: Piece, server: string): Item[] {
    this.#restarts.see(server, valueIn(piece));
    return payloadItems(piece, { connection: this.#restarts.current(server) });
  }

  /** The connection that the request belongs to. An id that no reply assigned is a fault of the current one. */
  #connectionOf({ server, headers, body }: HttpRequest): string {
    const opens = valueAt(messageOf(body), ["method"]) === "initialize";
    return (opens ? undefined : this.#bySession.get(headers?.[SESSION_HEADER] ?? "")) ?? this.#restarts.current(server);
  }
}

/** The rules on headers and statuses are those of Streamable HTTP, and do not apply to the older transport. */
export function isOlderTransport({ url = "", headers }: HttpRequest): boolean {
  return SESSION_IN_URL.test(url) && headers?.[SESSION_HEADER] === undefined;
}

function messageOf(body: HttpRequest["body"]): unknown {
  return body === "unseen" ? undefined : valueIn(body);
}
