const maxSenders = 16;
const notYet = Number.NEGATIVE_INFINITY;

/**
 * The progress under one token. A cancelled request may still report after the next has taken its token, and a report
 * does not say whose it is, so it is assigned to the request that it fits best.
 */
export class Progress {
  /** The latest value of each request that may still report, highest first; undefined if there are too many to follow. */
  readonly #latest: number[] | undefined;

  constructor(latest: number[] | undefined) {
    this.#latest = latest && latest.length <= maxSenders ? latest : undefined;
  }

  static start(): Progress {
    return new Progress([notYet]);
  }

  /** The value that the next report must exceed. */
  get floor(): number {
    return this.#latest?.at(-1) ?? notYet;
  }

  /** The state for the next request with this token. `holderMayReport` says if the previous one may go on. */
  handedOn(holderMayReport: boolean): Progress {
    return new Progress(this.#latest && [...this.#latest.slice(holderMayReport ? 0 : 1), notYet]);
  }

  record(value: number): void {
    if (!this.#latest) return;
    // A value that is too low for every request replaces the lowest, so that one step back is reported once.
    const sender = this.#latest.findIndex((latest) => latest < value);
    this.#latest.splice(sender, 1, value);
  }
}
