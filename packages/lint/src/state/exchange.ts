import type { Field } from "../field.js";
import type { Id } from "../id.js";
import type { Listing } from "./listing.js";
import type { Progress } from "./progress.js";

/** A request, with what was true when it was sent. */
export interface Call {
  readonly index: number;
  readonly method: string;
  readonly params: Field;
  readonly meta: Field;
  readonly headers: ReadonlyMap<string, string> | undefined;
  readonly broke: ReadonlySet<string>;
  readonly earned: ReadonlySet<number>;
  readonly retry: Retry | undefined;
  /** The tools or prompts that its sender had been shown. */
  readonly listing: Listing | undefined;
  /** The bytes that it keeps alive. */
  readonly weight: number;
}

/** What is remembered of a request even after its content has been dropped. */
export interface Exchange {
  /** Its number among the requests of its sender, from 1. */
  readonly serial: number;
  readonly method: string;
  /** "cancelled" is by its sender; "ended" is a subscription that the server tore down. */
  state: "open" | "answered" | "cancelled" | "ended";
  /** Whether a response with its id could be meant for another request. */
  ambiguous: boolean;
  /** The earlier open request with the same id. */
  shadowed: Exchange | undefined;
  /** Whether it tried a later revision before the handshake, and so is no part of the session. */
  probe?: boolean;
  /** Whether it asked for a task and, as far as is known, gets one. */
  asTask?: boolean;
  task?: Task | undefined;
  progress?: Progress;
  /** Whether progress under its token may be meant for something else. */
  sharesToken?: boolean;
  acknowledged?: boolean;
  logSeverity?: number | undefined;
}

/** An `input_required` result that a retry may follow up. */
export interface Retry {
  /** The ids, as `keyOf` gives them, of the first attempt and of the one that got this result. */
  readonly ids: readonly [first: Id | undefined, latest: Id | undefined];
  readonly inputRequests: Field;
  readonly requestState: string | undefined;
  /** The bytes that it keeps alive. */
  readonly weight: number;
}

export interface Task {
  /** As `keyOf` gives it. */
  readonly id: string;
  /** Whether its handle was seen. */
  created?: boolean;
  /** The first terminal status reported. */
  finalStatus?: string;
  /** The line that first showed it to be over: a terminal status or its result. */
  endedAt?: number;
  /** Whether its result was a tool error. */
  toolFailed?: boolean;
}
