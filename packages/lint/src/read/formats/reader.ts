import type { Line } from "../text/lines.js";
import type { Item } from "./item.js";

/** Reads one format. Every reader yields the same items, so that the checks never learn which it was. */
export interface Reader {
  push(line: Line): Iterable<Item>;
  end(): Iterable<Item>;
  /** Why a file of this format may hold no message. */
  readonly whyNothing?: string | undefined;
}
