import { valueAt } from "@mcp-schema/core/internal";
import { type Piece, valueIn } from "../text/values.js";
import {
  addHeader,
  type HeaderMap,
  HttpConnections,
  type HttpReply,
  type HttpRequest,
  isRequest,
  newHeaders,
  SESSION_HEADER,
} from "./http.js";
import { type Item, looksLikeMessage } from "./item.js";
import { SSE_FIELD } from "./sse.js";

export const STATUS_LINE = /^\s*(?:< )?HTTP\/[\d.]+ (\d{3})\b/;
const REQUEST_LINE = /^\s*(?:> )?(GET|POST|DELETE|OPTIONS) (\S+) HTTP\/[\d.]+\s*$/;
const HEADER_LINE = /^\s*(?:[<>] )?([\w!#$%&'*+.^`|~-]+):(.*)$/s;
/** What `-v` says about the transfer, which may fall anywhere in the reply. */
const REMARK = /^\s*(?:\* |[{}] \[\d+ bytes data\]|<\s*$)/;
/** A shell variable, or what a writer puts for a value that is left out. */
const PLACEHOLDER = /^(?:\$|<.*>$|%.*%$)|\.\.\.|…/;

interface Exchange {
  request: HttpRequest;
  reply?: HttpReply;
  /** Whether the request's items have been returned. */
  isSent?: boolean;
}

/** Follows the HTTP exchanges in curl's output, and tells whose each message between their headers is. */
export class CurlExchanges {
  readonly #connections = new HttpConnections();
  #exchange: Exchange | undefined;
  /** The headers that are being listed. */
  #headers: HeaderMap | undefined;
  #sessionId: string | undefined;
  /** Output without its command goes on with the same server. */
  server = "";
  lastStatus: number | undefined;

  /** Whether the text that follows is the body of a reply. */
  get isInReply(): boolean {
    return this.#exchange?.reply !== undefined;
  }

  command(request: HttpRequest): Item[] {
    const items = this.close();
    this.server = request.server;
    this.#exchange = { request: { ...request, headers: this.#expanded(request.headers) } };
    return [...items, { headers: request.headers ?? {} }];
  }

  /** Takes a line if it is curl's own, and not of a body or of prose. */
  push(text: string): Item[] | undefined {
    const status = STATUS_LINE.exec(text)?.[1];
    if (status) return this.#beginReply(Number(status));
    const [, method, url] = REQUEST_LINE.exec(text) ?? [];
    if (method) return this.#beginRequest(method, url);

    const [, name, value] = (this.#headers && !SSE_FIELD.test(text) && HEADER_LINE.exec(text)) || [];
    if (this.#headers && name && value !== undefined) {
      addHeader(this.#headers, name, value.trim());
      return [];
    }
    if (this.#headers && /^\s*\* /.test(text)) return [];
    this.#headers = undefined;
    return this.#exchange && REMARK.test(text) && !/^\s*\* .*"jsonrpc"/.test(text) ? [] : undefined;
  }

  /** Whether a value here is a message although it may not look like one. */
  expectsMessage(): boolean {
    const { request, reply, isSent } = this.#exchange ?? {};
    return (
      !isSent && reply?.status === 200 && isRequest(request?.body) && /json/i.test(reply.headers["content-type"] ?? "")
    );
  }

  /** The items for a message that stands at this point, in an event or on its own. */
  message(piece: Piece, isEvent: boolean): Item[] {
    const exchange = this.#exchange;
    const value = valueIn(piece);
    const isCall = !isEvent && valueAt(value, ["method"]) !== undefined;
    if (exchange?.request.body === "unseen" && !exchange.reply && isCall && looksLikeMessage(value)) {
      // The body of a raw request, or a here-document.
      exchange.request = { ...exchange.request, body: piece };
      return [];
    }
    // A reply that is no stream holds one response. What else follows it is the writer's own.
    if (!isEvent && (!exchange || exchange.isSent || isCall)) {
      return [...this.close(), ...this.#connections.bare(piece, this.server)];
    }
    const request = exchange?.request ?? { server: this.server };
    return [...this.#send(true), ...this.#connections.received(piece, request, exchange?.reply)];
  }

  close(): Item[] {
    const items = this.#send(false);
    this.#exchange = undefined;
    this.#headers = undefined;
    return items;
  }

  #send(isAnswered: boolean): Item[] {
    const exchange = this.#exchange;
    if (!exchange || exchange.isSent) return [];
    exchange.isSent = true;
    this.#sessionId = exchange.reply?.headers[SESSION_HEADER] ?? this.#sessionId;
    return this.#connections.sent(exchange.request, exchange.reply, isAnswered);
  }

  /** What `-v` shows of a request is what was sent, so it replaces what the command says. */
  #beginRequest(method: string, url: string | undefined): Item[] {
    const items = this.#isOver() ? this.close() : [];
    const headers = newHeaders();
    const shown = this.#exchange?.request ?? {
      server: this.server,
      url,
      body: method === "POST" ? "unseen" : undefined,
    };
    this.#exchange = { request: { ...shown, headers } };
    this.#headers = headers;
    return items;
  }

  #beginReply(status: number): Item[] {
    this.lastStatus = status;
    // With both -i and -v, the same reply is listed twice.
    const items =
      this.#isOver() && (this.#exchange?.isSent || this.#exchange?.reply?.status !== status) ? this.close() : [];
    const headers = newHeaders();
    this.#exchange = { request: this.#exchange?.request ?? { server: this.server }, reply: { status, headers } };
    this.#headers = headers;
    return items;
  }

  /** An interim reply, a redirect, or a proxy's answer to CONNECT is followed by the real one. */
  #isOver(): boolean {
    const { reply, isSent } = this.#exchange ?? {};
    if (isSent || !reply) return isSent === true;
    const isTunnel = reply.status === 200 && !reply.headers["content-type"] && !reply.headers.date;
    return !(isTunnel || reply.status < 200 || (reply.status >= 300 && reply.status < 400));
  }

  /** A session id in a variable is the last one assigned. With another such header, the headers are not known. */
  #expanded(headers: HeaderMap | undefined): HeaderMap | undefined {
    if (!headers) return undefined;
    if (this.#sessionId && PLACEHOLDER.test(headers[SESSION_HEADER] ?? "")) headers[SESSION_HEADER] = this.#sessionId;
    const isUnknown = ([name, value]: [string, string]): boolean =>
      /^(?:accept$|mcp-(?!session))/.test(name) && PLACEHOLDER.test(value);
    return Object.entries(headers).some(isUnknown) ? undefined : headers;
  }
}
