import type { Field } from "../field.js";
import type { Line } from "../line.js";
import { ErrorCode, MetaKey, severityOf } from "../protocol.js";
import type { Side } from "../types.js";
import { Catalogue } from "./listing.js";
import { Recent } from "./recent.js";
import { Tasks } from "./tasks.js";

/** How far the 2025-11-25 handshake has come. */
export type Phase = "unseen" | "requested" | "accepted" | "ready";

/** What the peers have declared, listed and agreed on. */
export class Session {
  phase: Phase = "unseen";
  awaitsInitializeResult = false;
  /** The first line that should have waited for `initialize`. */
  premature: number | undefined;
  version: string | undefined;
  httpSessionId: string | undefined;
  /** Whether HTTP status 404 has told the client to start over. */
  expired = false;
  readonly capabilities: Partial<Record<Side, Field>> = {};
  /** The versions that the server offered when it last refused one. */
  offeredVersions: ReadonlySet<unknown> | undefined;

  readonly tools = new Catalogue("tools");
  readonly prompts = new Catalogue("prompts");
  /** Each cursor handed out, by `cursorKey`, with the cache scope of its listing. */
  readonly cursors = new Recent<string, { readonly cacheScope: unknown }>();
  readonly tasks: Readonly<Record<Side, Tasks>> = { client: new Tasks(), server: new Tasks() };
  /** The URL of each URL elicitation, by its id. */
  readonly elicitations = new Recent<string, string>();
  /** Subscribed URIs, with the line that asked for each. */
  readonly subscribed = new Recent<string, number>();
  logSeverity: number | undefined;
  #lastSetLevel: number | undefined;

  get initialized(): boolean {
    return this.phase === "accepted" || this.phase === "ready";
  }

  record(line: Line): void {
    this.tools.record(line);
    this.prompts.record(line);
    this.#recordCursor(line);
    if (line.vocabulary.revision === "2026-07-28") {
      this.#recordDiscovery(line);
      return;
    }
    this.#recordHandshake(line);
    this.#recordSubscription(line);
    this.#recordLogLevel(line);
    this.tasks[line.from].record(line);
    for (const elicitation of line.decoded.parts.get("ElicitRequestURLParams") ?? []) {
      const id = elicitation.get("elicitationId").string;
      if (id !== undefined) this.elicitations.set(id, elicitation.get("url").string ?? "");
    }
  }

  #declare(side: Side, capabilities: Field): void {
    if (capabilities.isObject) this.capabilities[side] = capabilities;
  }

  #recordHandshake(line: Line): void {
    if (line.method === "initialize") this.awaitsInitializeResult = line.kind === "request";
    if (line.is("request", "initialize")) {
      this.premature = undefined;
      if (this.initialized) return;
      this.phase = "requested";
      this.#declare("client", line.body.get("capabilities"));
    } else if (line.is("result", "initialize")) {
      if (this.phase !== "ready") this.phase = "accepted";
      if (line.request) this.#declare("client", line.request.params.get("capabilities"));
      this.#declare("server", line.body.get("capabilities"));
      this.version = line.body.get("protocolVersion").string;
      this.httpSessionId = line.headers?.get("mcp-session-id");
      this.expired = false;
    } else if (
      this.phase === "unseen" &&
      !line.isResponse &&
      line.method !== undefined &&
      !mayPrecedeInitialize(line)
    ) {
      this.premature ??= line.index;
    }
    // Also when it comes too early: that is one fault, not one for each later request.
    if (line.is("notification", "notifications/initialized") && this.phase !== "unseen") this.phase = "ready";
    if (line.status === 404 || line.replyStatus === 404) this.expired = true;
  }

  #recordDiscovery(line: Line): void {
    if (line.is("result", "server/discover")) this.#declare("server", line.body.get("capabilities"));
    const offered = line.body.at(["data", "supported"]).value;
    if (line.errorCode === ErrorCode.unsupportedVersion && Array.isArray(offered))
      this.offeredVersions = new Set(offered);
    const served = line.kind === "result" ? line.request?.meta.get(MetaKey.version).string : undefined;
    if (served !== undefined && !this.offeredVersions?.has(served)) this.offeredVersions = undefined;
  }

  #recordCursor(line: Line): void {
    const next = line.kind === "result" ? line.body.get("nextCursor").string : undefined;
    if (next === undefined) return;
    const previous = this.cursors.get(cursorKey(line.from, line.method, line.request?.params.get("cursor").string));
    const key = cursorKey(line.from, line.method, next) as string;
    this.cursors.set(key, { cacheScope: previous?.cacheScope ?? line.body.get("cacheScope").string });
  }

  #recordSubscription(line: Line): void {
    if (line.method !== "resources/subscribe" && line.method !== "resources/unsubscribe") return;
    const uri = (line.request?.params ?? line.body).get("uri").string;
    if (uri === undefined) return;
    const askedAt = this.subscribed.get(uri);
    if (line.method === "resources/unsubscribe") {
      if (line.kind === "result") this.subscribed.delete(uri);
    } else if (line.kind === "error") {
      if (askedAt === line.request?.index) this.subscribed.delete(uri);
    } else if (askedAt === undefined) {
      this.subscribed.set(uri, line.index);
    }
  }

  #recordLogLevel(line: Line): void {
    if (line.is("request", "logging/setLevel")) {
      // The server may switch to a lower level before it confirms it.
      this.#lastSetLevel = line.index;
      if (this.logSeverity)
        this.logSeverity = Math.min(this.logSeverity, severityOf(line.body.get("level").value) ?? 0);
    } else if (line.is("result", "logging/setLevel") && line.request && line.request.index === this.#lastSetLevel) {
      this.logSeverity = severityOf(line.request.params.get("level").value);
    }
  }
}

/** 2026-07-28 tells a client that speaks both revisions to try `server/discover` before it falls back to `initialize`. */
export function mayPrecedeInitialize({ method }: Line): boolean {
  return method === "ping" || method === "server/discover";
}

export function cursorKey(issuer: Side, method: string | undefined, cursor: string | undefined): string | undefined {
  return cursor === undefined ? undefined : `${issuer} ${method} ${cursor}`;
}
