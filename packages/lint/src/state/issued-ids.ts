import type { Id } from "../id.js";
import type { Memory, Recent } from "./memory.js";

/** Whether an unseen id counts before or after the first id seen with the same prefix. */
export type Place = "before" | "after" | "unrelated";

/** The request ids that one side has used. Counting up by one, as most peers do, takes no memory. */
export class IssuedIds {
  #run: { readonly first: number; last: number } | undefined;
  readonly #others: Recent<Id, true>;
  /** The first number seen after each prefix, such as 7 for "call-7". */
  readonly #firstCounters: Recent<string, number>;

  constructor(memory: Memory) {
    this.#others = memory.recent({ entries: 100_000 });
    this.#firstCounters = memory.recent({ entries: 100 });
  }

  get forgot(): boolean {
    return this.#others.forgot;
  }

  has(id: Id): boolean {
    const run = this.#run;
    return (typeof id === "number" && !!run && id >= run.first && id <= run.last) || !!this.#others.get(id);
  }

  add(id: Id): void {
    if (typeof id === "number" && !this.#run) this.#run = { first: id, last: id };
    else if (this.#run && id === this.#run.last + 1) this.#run.last++;
    else this.#others.set(id, true);
    const counted = splitCounter(id);
    if (counted && this.#firstCounters.get(counted.stem) === undefined) {
      this.#firstCounters.set(counted.stem, counted.counter);
    }
  }

  placeOf(id: Id): Place {
    const counted = splitCounter(id);
    const first = this.#firstCounters.get(counted?.stem);
    if (!counted || first === undefined) return "unrelated";
    return counted.counter < first ? "before" : "after";
  }
}

// 1 and "1" share a prefix on purpose: an id of the wrong JSON type is then never taken for an earlier one.
function splitCounter(id: Id): { stem: string; counter: number } | undefined {
  if (typeof id === "number") return { stem: "", counter: id };
  const match = /^(\D{0,64})(\d{1,15})$/.exec(id);
  return match ? { stem: match[1] as string, counter: Number(match[2]) } : undefined;
}
