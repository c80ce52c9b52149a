import { UsageError } from "../errors.js";
import { Dialogue, type DialogueSettings } from "./dialogue.js";
import type { Target } from "./target.js";

/** Opens connections to one server, one at a time, so that two of its processes never run at once. */
export class Connector {
  #latest: Promise<Dialogue | undefined> = Promise.resolve(undefined);
  #isClosed = false;

  constructor(
    readonly target: Target,
    private readonly settings: DialogueSettings,
  ) {}

  /** Gives a connection on which nothing has been sent. Throws a `UsageError` if the server cannot be started. */
  open(): Promise<Dialogue> {
    const before = this.#latest;
    const opened = before.then(async (earlier) => {
      if (earlier?.isUnused && !this.#isClosed) return earlier;
      await earlier?.close();
      if (this.#isClosed) throw new UsageError("interrupted");
      return Dialogue.open(this.target, this.settings);
    });
    this.#latest = opened.catch(() => before);
    return opened;
  }

  /** Ends the latest connection, and allows no more. */
  async close(): Promise<Dialogue | undefined> {
    this.#isClosed = true;
    const latest = await this.#latest;
    await latest?.close();
    return latest;
  }
}
