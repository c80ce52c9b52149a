import type { ConnectionLinter } from "./connection-linter.js";
import { type Arrival, type Assume, type Choice, VersionFinder } from "./version-finder.js";

/** How far to read for a declared version: before assuming one, and before giving up. */
const ASSUME_AFTER_LINES = 500;
const MAX_STEPS = 10_000;
const MAX_BYTES = 16 * 2 ** 20;
const BYTES_PER_STEP = 512;

/** Something to do in its turn, with the connection's linter. There is none if the connection cannot be checked. */
export type Step = (linter: ConnectionLinter | undefined) => void;

/** The start of a connection, held back until its revision is known. */
export class HeldLines {
  readonly steps: Step[] = [];
  readonly arrivals: Arrival[] = [];
  bytes = 0;
  readonly #finder = new VersionFinder();
  readonly #assume: Assume;

  constructor(assume: Assume) {
    this.#assume = assume;
  }

  /** Gives the choice once a line has settled it, or there is no room to wait any longer. */
  add(step: Step, arrival?: Arrival): Choice | undefined {
    const isFull = this.steps.length >= MAX_STEPS || this.bytes >= MAX_BYTES;
    // Gaps before the first line say nothing new after so many.
    if (isFull && !arrival && this.arrivals.length === 0) return undefined;
    this.steps.push(step);
    this.bytes += BYTES_PER_STEP + (arrival?.reading.recorded?.weight ?? 0);
    if (arrival) this.arrivals.push(arrival);
    const mayAssume = arrival && this.arrivals.length === ASSUME_AFTER_LINES && this.#assume(this.arrivals);
    return (arrival && this.#finder.push(arrival)) ?? (isFull || mayAssume ? this.conclude() : undefined);
  }

  /** Undefined if no line has come. */
  conclude(): Choice | undefined {
    const [first] = this.arrivals;
    return first && this.#finder.conclude(this.#assume(this.arrivals), first.position);
  }
}
