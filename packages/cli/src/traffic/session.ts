import type { Revision } from "@mcp-schema/all";
import type { Listener, Problem } from "../problem.js";
import { type Entry, isProblem } from "./entry.js";
import { type Declaration, revisionOf, VersionFinder } from "./revision.js";

/** Checks the entries of one input against one revision. */
export interface Check {
  push(entry: Entry): void;
  /** Before the next entry stood a message that could not be read. */
  gap?(): void;
  end(): void;
}

export type StartCheck = (revision: Revision, listener: Listener) => Check;

/** How far to read for a declared version before giving up. */
const MAX_HELD_ENTRIES = 10_000;
const MAX_HELD_CHARACTERS = 64 * 2 ** 20;

const LOOKS_LIKE_MESSAGE = /"(method|result|error)"/;

/** Feeds one input to its check, holding entries back until the revision is known. Throws if it cannot be. */
export class Session {
  revision: Revision | undefined;
  readonly #start: StartCheck;
  readonly #listener: Listener;
  readonly #finder = new VersionFinder();
  #check: Check | undefined;
  #held: (Entry | Problem)[] = [];
  #heldCharacters = 0;
  #hasGap = false;

  constructor(revision: Revision | undefined, start: StartCheck, listener: Listener) {
    this.revision = revision;
    this.#start = start;
    this.#listener = listener;
    this.#check = revision && start(revision, listener);
  }

  push(item: Entry | Problem): void {
    if (isProblem(item) && this.#held.length === 0) {
      this.#listener.problems([item]);
      this.#hasGap ||= LOOKS_LIKE_MESSAGE.test(item.source.text);
    } else if (this.#check) {
      if (this.#hasGap) this.#check.gap?.();
      this.#hasGap = false;
      this.#check.push(item as Entry);
    } else {
      this.#held.push(item);
      const settled = isProblem(item) ? undefined : this.#finder.push(item);
      const isFull = this.#held.length >= MAX_HELD_ENTRIES || this.#heldCharacters >= MAX_HELD_CHARACTERS;
      this.#heldCharacters += item.source.text.length;
      if (settled || isFull) this.#release(settled);
    }
  }

  end(): void {
    if (this.#held.length > 0) this.#release();
    this.#check?.end();
  }

  #release(settled?: Declaration): void {
    const held = this.#held;
    this.#held = [];
    try {
      const declaration = settled ?? this.#finder.conclude();
      this.revision = revisionOf(declaration);
      this.#listener.note(`using revision ${this.revision}, which line ${declaration.line} declares`);
      this.#check = this.#start(this.revision, this.#listener);
    } finally {
      // A line that is not JSON may be why no version was found, so it is reported either way.
      for (const item of held) if (this.#check || isProblem(item)) this.push(item);
    }
  }
}
