import { isContainer } from "@mcp-schema/core/internal";

/** What every check gets, whatever its value. */
const BASE_STEPS = 200_000;
/** A value that has not been copied may hold the same part any number of times, so its measuring stops here. */
const MAX_MEASURED = 500_000;

/** Counts the steps of one check, so that its time is bounded without a clock. A step is about one value visited. */
export class Budget {
  constructor(public steps: number) {}

  /** Throws a `RangeError`, as a call stack that runs out does. */
  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) this.runOut();
  }

  /** Pays for one pass over a text. */
  spendOn(text: string): void {
    this.spend(stepsFor(text));
  }

  /** Pays for listing an object's keys, which is far slower for a large one. */
  spendOnKeys(count: number): void {
    this.spend(count > 128 ? 8 * count : count);
  }

  protected runOut(): void {
    throw new RangeError("out of steps");
  }
}

/** Has up to the `stepsToCheck` of one value at a time. It measures only as much of the value as it needs steps for. */
export class ValueBudget extends Budget {
  #value: unknown;
  #measured = 0;

  constructor(readonly stepsOfSchema: number) {
    super(0);
  }

  reset(value: unknown): void {
    this.steps = BASE_STEPS;
    this.#value = value;
    this.#measured = 0;
  }

  protected override runOut(): void {
    while (this.steps < 0) {
      const size = sizeOf(this.#value, Math.min(4 * this.#measured + 1000, MAX_MEASURED));
      if (size <= this.#measured) super.runOut();
      this.steps += stepsForSize(size, this.stepsOfSchema) - stepsForSize(this.#measured, this.stepsOfSchema);
      this.#measured = size;
    }
  }
}

/** Enough to read a value many times over and, unless both are large, to hold each part of it to the whole schema. */
export function stepsToCheck(value: unknown, stepsOfSchema: number): number {
  return BASE_STEPS + stepsForSize(sizeOf(value, Number.POSITIVE_INFINITY), stepsOfSchema);
}

export function stepsFor(text: string): number {
  return text.length / 64;
}

function stepsForSize(size: number, stepsOfSchema: number): number {
  return 30 * size + Math.min((100 + stepsOfSchema) * size, 5_000_000);
}

/** Stops counting soon after `limit`. */
function sizeOf(value: unknown, limit: number): number {
  if (typeof value === "string") return 1 + stepsFor(value);
  let size = 1;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size < limit; index++) size += sizeOf(value[index], limit - size);
  } else if (isContainer(value)) {
    for (const key in value) if (size < limit) size += stepsFor(key) + sizeOf(value[key], limit - size);
  }
  return size;
}
