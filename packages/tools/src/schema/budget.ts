import { isContainer } from "@mcp-schema/core/internal";

/** What every check gets, whatever its value. */
const BASE_STEPS = 200_000;
/** Counting stops here, since a value in memory may hold the same part any number of times. */
const MAX_SIZE = 2 ** 24;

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

  protected runOut(): void {
    throw new RangeError("out of steps");
  }
}

/** Has the `stepsToCheck` of one value at a time. It measures the value only if the base steps do not suffice. */
export class ValueBudget extends Budget {
  #unmeasured: unknown;

  constructor(readonly stepsOfSchema: number) {
    super(0);
  }

  reset(value: unknown): void {
    this.steps = BASE_STEPS;
    this.#unmeasured = value;
  }

  protected override runOut(): void {
    const size = this.#unmeasured === undefined ? MAX_SIZE : sizeOf(this.#unmeasured, MAX_SIZE);
    this.#unmeasured = undefined;
    if (size < MAX_SIZE) this.steps += stepsForSize(size, this.stepsOfSchema);
    if (this.steps < 0) super.runOut();
  }
}

/** Enough to read a value many times over and, unless both are large, to hold each part of it to the whole schema. */
export function stepsToCheck(value: unknown, stepsOfSchema: number): number {
  return BASE_STEPS + stepsForSize(sizeOf(value, MAX_SIZE), stepsOfSchema);
}

export function stepsFor(text: string): number {
  return text.length / 64;
}

function stepsForSize(size: number, stepsOfSchema: number): number {
  return 30 * size + Math.min((100 + stepsOfSchema) * size, 5_000_000);
}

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
