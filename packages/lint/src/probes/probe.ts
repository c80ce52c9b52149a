import type { Revision } from "@mcp-schema/all";
import { stringify } from "@mcp-schema/core";
import { isTurnedAway } from "../rules/refusal.js";
import type { Level } from "../types.js";
import { type ProbeRule, probeRuleLink } from "./rules.js";

/** The start of the names that no server is taken to have. */
export const NO_SUCH = "mcp-schema-no-such";
export const MAX_REDIRECTS = 5;

export type HeaderValues = Readonly<Record<string, string>>;

export interface HttpProbe {
  readonly method: "POST" | "GET" | "DELETE";
  readonly url: URL;
  readonly headers: HeaderValues;
  readonly message?: object | undefined;
}

export interface ProbeReply {
  readonly status: number;
  /** By lower-case name. */
  readonly headers: HeaderValues;
  /** The body, or the first event of a stream that answers a POST. */
  readonly text: string;
  /** The same, if it is JSON. */
  readonly message: unknown;
}

/** Sends one request and follows no redirect. Gives undefined if no reply comes. */
export type Send = (probe: HttpProbe) => Promise<ProbeReply | undefined>;

/** What is wrong with the reply to a request that is no part of a conversation. */
export interface ProbeFinding {
  readonly rule: string;
  readonly level: Level;
  readonly message: string;
  readonly link: string | undefined;
  /** Into the reply's message, where the fault lies in it. */
  readonly pointer?: string | undefined;
  /** The two sides of the exchange, on one line each. */
  readonly request: string;
  readonly reply: string;
}

/** A request as it differs from a sound one. */
export interface Variation {
  /** The request in words, such as "a GET". */
  readonly name: string;
  readonly method?: HttpProbe["method"];
  /** Undefined takes a header away. */
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly message?: object;
}

/** A probe that got a reply which is about the probe. */
export interface Tried {
  readonly name: string;
  readonly probe: HttpProbe;
  readonly reply: ProbeReply;
  readonly status: number;
  /** The request for a report. It leaves out the usual headers, among which is the session's id. */
  readonly shown: string;
}

/** Tries an endpoint in one revision, and gathers what is found. */
export class Prober {
  readonly findings: ProbeFinding[] = [];
  /** The names of the probes that showed nothing. */
  readonly notTried: string[] = [];
  /** The first probe without a reply since the last that had one. */
  unanswered: Pick<Tried, "name" | "shown"> | undefined;
  #requests = 0;

  constructor(
    readonly revision: Revision,
    public url: URL,
    /** Those of a sound request. */
    private readonly headers: HeaderValues,
    private readonly send: Send,
  ) {}

  /** An id that the conversation has not used. */
  nextId(): string {
    return `mcp-schema-probe-${++this.#requests}`;
  }

  /** Undefined if no reply came, or if the request was turned away with another status than `expected`. */
  async try({ name, method = "POST", headers, message }: Variation, expected?: number): Promise<Tried | undefined> {
    const sent = Object.entries({ ...this.headers, ...headers }).filter(([, value]) => value !== undefined);
    const probe = { method, url: this.url, headers: Object.fromEntries(sent) as HeaderValues, message };
    const reply = await this.send(probe);
    const own = Object.entries(headers ?? {}).flatMap(([key, value]) => (value ? `[${key}: ${value}]` : []));
    const shown = [method, ...own, ...(message ? [stringify(message)] : [])].join(" ");
    this.unanswered = reply ? undefined : (this.unanswered ?? { name, shown });
    if (!reply || (reply.status !== expected && isTurnedAway(reply.status))) {
      this.notTried.push(name);
      return undefined;
    }
    return { name, probe, reply, status: reply.status, shown };
  }

  report(tried: Tried, rule: ProbeRule, level: Level, advice: string): void {
    const message = `${tried.name} got HTTP ${tried.status}; ${advice}`;
    this.add(tried, { rule, level, message, link: probeRuleLink(rule, this.revision) });
  }

  add({ shown, reply }: Tried, finding: Omit<ProbeFinding, "request" | "reply">): void {
    const body = reply.text.replace(/\s*[\r\n]\s*/g, " ");
    this.findings.push({ ...finding, request: shown, reply: `HTTP ${reply.status} ${body}`.trim() });
  }
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

/** Where a reply sends its request, if it does. */
export function redirectOf({ status, headers: { location } }: ProbeReply, from: URL): URL | undefined {
  const isRedirect = status >= 300 && status < 400 && location !== undefined && URL.canParse(location, from.href);
  return isRedirect ? new URL(location, from) : undefined;
}
