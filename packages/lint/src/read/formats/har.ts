import { forVersion, REVISIONS } from "@mcp-schema/all";
import { valueAt } from "@mcp-schema/core/internal";
import { partsOf, type Source } from "../text/source.js";
import { CUT_OFF } from "../text/syntax.js";
import { type Piece, readSource, valueIn } from "../text/values.js";
import { corsProblems } from "./cors.js";
import { inWireOrder, type RecordedExchange } from "./exchange-order.js";
import { addHeader, type HeaderMap, isRequest, newHeaders } from "./http.js";
import { type Item, looksLikeMessage } from "./item.js";
import { carriesMessage, type SseEvent, SseReader } from "./sse.js";

/** After these the same request is sent, and listed, again. */
const REDIRECTS: readonly unknown[] = [307, 308];

export function harEntries(value: unknown): unknown[] | undefined {
  const entries = valueAt(value, ["log", "entries"]);
  return Array.isArray(entries) ? entries : undefined;
}

/** The messages of an HTTP archive, without the page's other traffic. */
export function harItems(source: Source, entries: readonly unknown[]): Item[] {
  const pointers = entries.flatMap((entry, index) => {
    const events = listedEvents(entry).map((_, event) => `_eventSourceMessages/${event}/data`);
    return ["request/postData/text", "response/content/text", ...events].map((part) => `/log/entries/${index}/${part}`);
  });
  const places = partsOf(source, pointers).values();
  const nextPlace = (): Source => places.next().value as Source;
  const exchanges = entries
    .map((entry) => ({ entry, exchange: exchangeOf(entry, nextPlace) }))
    .sort((a, b) => startOf(a.entry) - startOf(b.entry) || 0)
    .map(({ exchange }) => exchange);
  const servers = new Set(exchanges.filter(showsMcp).map(({ request }) => request.server));
  const ofServers = exchanges.filter(({ request }) => servers.has(request.server));
  return [
    ...inWireOrder(ofServers.filter(({ reply }) => !REDIRECTS.includes(reply?.status))),
    ...ofServers.flatMap(({ request: { headers = {}, server }, reply, place }) =>
      reply ? corsProblems(headers, reply, decoded(`HTTP ${reply.status} from ${server}`, place)) : [],
    ),
  ];
}

function startOf(entry: unknown): number {
  return Date.parse(String(valueAt(entry, ["startedDateTime"])));
}

/** Chrome lists the events of a stream beside the reply, and often keeps no text of it. */
function listedEvents(entry: unknown): unknown[] {
  const events = valueAt(entry, ["_eventSourceMessages"]);
  return Array.isArray(events) ? events : [];
}

/** `nextPlace` gives the place of the request's body, then of the reply's, then of each listed event. */
function exchangeOf(entry: unknown, nextPlace: () => Source): RecordedExchange & { readonly place: Source } {
  const body = bodyOf(valueAt(entry, ["request"]), nextPlace());
  const receivedAt = nextPlace();
  const listed = listedEvents(entry).flatMap((event) => listedEventOf(event, nextPlace()));
  const status = Number(valueAt(entry, ["response", "status"]));
  const content = valueAt(entry, ["response", "content"]);
  const headers = headersOf(valueAt(entry, ["response"]));
  const type = headers["content-type"] ?? String(valueAt(content, ["mimeType"]));
  const text = textOf(content);
  const received = text ?? "";
  // A browser leaves out, or leaves empty, the text of a body that it did not keep.
  const isLost = text === undefined || (received === "" && Number(valueAt(content, ["size"])) > 0);

  const usesListed = received.trim() === "" && listed.length > 0;
  const events = usesListed ? listed : /event-stream/i.test(type) ? eventsOf(received, receivedAt) : undefined;
  const isDue = status === 200 && isRequest(body) && /json|event-stream/i.test(type);
  const whole = events || received.trim() === "" ? undefined : readSource(decoded(received, receivedAt));
  const messages = events?.filter(carriesMessage).map(({ piece }) => piece) ?? [];
  if (whole && (isDue || looksLikeMessage(valueIn(whole)))) messages.push(whole);

  // On the HTTP+SSE transport, the stream belongs with the address that it names.
  const address = String(valueAt(entry, ["request", "url"]));
  const endpoint = events?.find((event) => event.type === "endpoint")?.piece.source.text.trim();
  const url = URL.parse(endpoint ?? "", address);
  return {
    request: {
      server: `${url?.host ?? ""}${url?.pathname ?? ""}`,
      url: url?.href,
      headers: headersOf(valueAt(entry, ["request"])),
      body,
    },
    // A request that failed, or was still waiting, has status 0 or -1.
    reply: status > 0 ? { status, headers } : undefined,
    place: receivedAt,
    messages,
    missing: isDue && isLost && messages.length === 0 ? decoded(JSON.stringify(content ?? {}), receivedAt) : undefined,
  };
}

function bodyOf(request: unknown, place: Source): Piece | undefined {
  const text = textOf(valueAt(request, ["postData"]));
  if (text?.trim()) return readSource(decoded(text, place));
  const isLost = Number(valueAt(request, ["bodySize"])) > 0;
  return isLost ? unsaved(place) : undefined;
}

/** A sanitized export lists each event without its data. An empty event only primes the stream. */
function listedEventOf(event: unknown, place: Source): SseEvent[] {
  const data = valueAt(event, ["data"]);
  if (typeof data === "string" && data.trim() === "") return [];
  const piece = typeof data === "string" ? readSource(decoded(data, place)) : unsaved(place);
  return [{ type: String(valueAt(event, ["eventName"]) || "message"), piece }];
}

function unsaved(place: Source): Piece {
  return { source: decoded("…", place), fault: { message: CUT_OFF, offset: 0, length: 1 } };
}

/** Other protocols are built on JSON-RPC too. */
function showsMcp({ request, messages }: RecordedExchange): boolean {
  const isKnown = (piece: Piece | undefined): boolean => {
    const method = String(valueAt(valueIn(piece), ["method"]));
    return (
      looksLikeMessage(valueIn(piece)) && REVISIONS.some((revision) => method in forVersion(revision).protocol.methods)
    );
  };
  return (
    Object.keys(request.headers ?? {}).some((name) => name.startsWith("mcp-")) ||
    /\bmcp-/i.test(request.headers?.["access-control-request-headers"] ?? "") ||
    [request.body, ...messages].some(isKnown)
  );
}

function headersOf(part: unknown): HeaderMap {
  const headers = newHeaders();
  for (const header of [valueAt(part, ["headers"]) ?? []].flat()) {
    addHeader(headers, String(valueAt(header, ["name"])), String(valueAt(header, ["value"])));
  }
  return headers;
}

function textOf(content: unknown): string | undefined {
  const text = valueAt(content, ["text"]);
  if (typeof text !== "string") return undefined;
  if (valueAt(content, ["encoding"]) !== "base64") return text;
  try {
    const binary = atob(text);
    return new TextDecoder().decode(new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)));
  } catch {
    // Damaged base64 counts as a body that was not kept.
    return undefined;
  }
}

function decoded(text: string, { line, indent }: Source): Source {
  return { text, line, indent, isDecoded: true };
}

function eventsOf(text: string, place: Source): SseEvent[] {
  const reader = new SseReader();
  const events = text.split(/\r\n?|\n/).flatMap((line) => reader.push(decoded(line, place)));
  return [...events, ...reader.end()];
}
