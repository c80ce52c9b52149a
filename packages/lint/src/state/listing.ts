import type { Field } from "../field.js";
import { keyOf } from "../size.js";

/** The pages of one pass through a list, such as `tools/list`. */
export class Listing {
  /** In their order, by `keyOf` their name. */
  readonly items = new Map<string, Field>();
  nextCursor: string | undefined;
  /** Whether it may have been replaced: the server announced a change, or the linter no longer has it. */
  stale = false;
  /** Whether it is stale only because the linter had no room for it. */
  dropped = false;
  /** Whether a page had `ttlMs: 0`, and so promised nothing about later calls. */
  expiredOnArrival = false;
  weight = 0;

  constructor(readonly fromFirstPage: boolean) {}

  /** Whether a name that is not in it is known not to exist. */
  get complete(): boolean {
    return this.fromFirstPage && this.nextCursor === undefined && !this.stale;
  }

  find(name: Field): Field | undefined {
    return this.stale || name.string === undefined ? undefined : this.items.get(keyOf(name.string));
  }

  /** Frees the items, since unanswered calls may keep this object alive. */
  forget(): void {
    this.stale = true;
    this.items.clear();
    this.nextCursor = undefined;
  }
}
