import { declaredVersion, type Side } from "@mcp-schema/core";
import type { Fault, Field } from "../field.js";
import type { Line } from "../line.js";
import { keyOf } from "../size.js";
import { Catalogue } from "./catalogue.js";
import { Memory } from "./memory.js";
import { Pages } from "./pages.js";
import { Tasks } from "./tasks.js";

/** How far the handshake has come. It is "lost" if a part of it may be in a message that was not read. */
export type Phase = "unseen" | "requested" | "accepted" | "ready" | "lost";

/** What the peers have declared, listed and agreed on. */
export class Session {
  readonly memory = new Memory();
  phase: Phase = "unseen";
  awaitsInitializeResult = false;
  /** Whether the client has tried a later revision. */
  probed = false;
  /** The first line that should have waited for `initialize`. */
  premature: Pick<Required<Fault>, "position" | "pointer"> | undefined;
  requestedVersion: string | undefined;
  version: string | undefined;
  httpSessionId: string | undefined;
  /** Whether HTTP status 404 has told the client to start over. */
  expired = false;
  readonly capabilities: Partial<Record<Side, Field>> = {};
  /** The versions that the server offered when it last refused one. */
  offeredVersions: ReadonlySet<unknown> | undefined;

  readonly tools = new Catalogue("tools/list", "name", this.memory);
  readonly prompts = new Catalogue("prompts/list", "name", this.memory);
  readonly templates = new Catalogue("resources/templates/list", "uriTemplate", this.memory);
  readonly #catalogues = [this.tools, this.prompts, this.templates];
  readonly pages = new Pages(this.memory);
  readonly tasks: Readonly<Record<Side, Tasks>> = { client: new Tasks(this.memory), server: new Tasks(this.memory) };
  /** The `keyOf` the URL of each URL elicitation, by its id. */
  readonly elicitations = this.memory.recent<string, string>();
  /** Subscribed URIs, with the line that asked for each. */
  readonly subscribed = this.memory.recent<string, number>();
  logSeverity: number | undefined;
  #lastSetLevel: number | undefined;

  get initialized(): boolean {
    return this.phase === "accepted" || this.phase === "ready";
  }

  record(line: Line): void {
    for (const catalogue of this.#catalogues) catalogue.record(line);
    this.pages.record(line);
    const { traits } = line;
    if (traits.handshake) this.#recordHandshake(line);
    if (traits.discovery) this.#recordDiscovery(line);
    if (!traits.listenSubscriptions) this.#recordSubscription(line);
    if (!traits.logLevelPerRequest) this.#recordLogLevel(line);
    if (traits.coreTasks) this.tasks[line.from].record(line);
    if (traits.elicitationIds) this.#recordElicitations(line);
  }

  /** Forgets what an unread message may have changed. `method` is that message's, or that of the request it answers. */
  lose(from: Side | undefined, method: string | undefined): void {
    const mayBe = (name: string): boolean => method === undefined || method === name;
    const mayBeHandshake = mayBe("initialize") || mayBe("notifications/initialized");
    if (method === "initialize" || (mayBeHandshake && this.phase !== "ready")) {
      this.phase = "lost";
      this.awaitsInitializeResult = false;
      this.premature = undefined;
    }
    if (method === "initialize") {
      this.version = this.httpSessionId = undefined;
      delete this.capabilities[from ?? "server"];
    }
    if (mayBe("logging/setLevel")) this.logSeverity = this.#lastSetLevel = undefined;
    this.pages.lose();
    if (from === "client") return;
    this.offeredVersions = undefined;
    for (const catalogue of this.#catalogues) {
      if (method === undefined || catalogue.isChangedBy(method)) catalogue.forget();
    }
  }

  #recordElicitations({ decoded }: Line): void {
    for (const elicitation of decoded.parts.get("ElicitRequestURLParams") ?? []) {
      const id = elicitation.get("elicitationId").string;
      if (id !== undefined) this.elicitations.set(id, keyOf(elicitation.get("url").string ?? ""));
    }
  }

  #declare(side: Side, capabilities: Field): void {
    if (!capabilities.isObject) return;
    this.capabilities[side] = capabilities.detached();
    this.memory.hold(side, capabilities.weight);
  }

  #recordHandshake(line: Line): void {
    this.probed ||= isProbe(line, this);
    if (line.method === "initialize") {
      this.awaitsInitializeResult = line.kind === "request" && (line.replyStatus ?? 0) < 400;
      this.memory.hold(`initialize ${line.kind}`, line.weight);
    } else if (line.kind === "error" && line.id === undefined) {
      this.awaitsInitializeResult = false;
    }
    if (line.is("request", "initialize")) {
      this.premature = undefined;
      if (this.initialized) return;
      this.phase = "requested";
      this.requestedVersion = line.body.get("protocolVersion").string;
      this.#declare("client", line.body.get("capabilities"));
    } else if (line.is("result", "initialize")) {
      if (this.phase !== "ready") this.phase = "accepted";
      if (line.request) this.#declare("client", line.request.params.get("capabilities"));
      this.#declare("server", line.body.get("capabilities"));
      this.version = line.body.get("protocolVersion").string;
      this.httpSessionId = line.headers?.get("mcp-session-id") || undefined;
      this.expired = false;
    } else if (
      this.phase === "unseen" &&
      !line.isResponse &&
      line.method !== undefined &&
      !mayPrecedeInitialize(line, this)
    ) {
      this.premature ??= { position: line.position, pointer: line.message.get("method").pointer };
    }
    // Also when it comes too early: that is one fault, not one for each later request.
    const isUnderWay = this.phase === "requested" || this.phase === "accepted";
    if (line.is("notification", "notifications/initialized") && isUnderWay) this.phase = "ready";
    if (line.status === 404 || line.replyStatus === 404) this.expired = true;
  }

  #recordDiscovery(line: Line): void {
    if (line.is("result", "server/discover")) this.#declare("server", line.body.get("capabilities"));
    const offered = line.isError("unsupportedVersion") ? line.body.at(["data", "supported"]).items() : [];
    if (offered.length > 0) {
      this.offeredVersions = new Set(offered.map(({ value }) => keyOf(value)));
      this.memory.hold("versions", line.weight);
    }
    const served = line.kind === "result" ? line.request?.meta.get(line.keys.protocolVersion).string : undefined;
    if (served !== undefined && !this.offeredVersions?.has(keyOf(served))) this.offeredVersions = undefined;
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
        this.logSeverity = Math.min(this.logSeverity, line.vocabulary.severityOf(line.body.get("level")) ?? 0);
    } else if (line.is("result", "logging/setLevel") && line.request && line.request.index === this.#lastSetLevel) {
      this.logSeverity = line.vocabulary.severityOf(line.request.params.get("level"));
    }
  }
}

/** A client that also speaks a revision without a handshake may try any message of that before it falls back. */
export function isProbe({ traits, method, from, message, protocol, older }: Line, session: Session): boolean {
  if (!traits.handshake || from !== "client" || method === "initialize" || session.initialized) return false;
  if (method === "server/discover") return true;
  const version = declaredVersion(message.value);
  const namesLaterVersion = !!version && version !== protocol.revision && !older;
  const givesProbeUp = session.probed && method === "notifications/cancelled";
  return session.phase === "unseen" && (namesLaterVersion || givesProbeUp);
}

export function mayPrecedeInitialize(line: Line, session: Session): boolean {
  return line.method === "ping" || isProbe(line, session);
}
