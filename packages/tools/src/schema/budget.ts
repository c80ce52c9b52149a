import { isContainer } from "@mcp-schema/core/internal";

/** Counts the steps of one check, so that its time is bounded without a clock. A step is about one subschema visited. */
export class Budget {
  constructor(public steps: number) {}

  /** Throws a `RangeError`, as a call stack that runs out does. */
  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw new RangeError("out of steps");
  }
}

/** Enough to read a value many times over and, unless both are large, to hold each part of it to the whole schema. */
export function stepsToCheck(value: unknown, stepsOfSchema: number): number {
  const size = sizeOf(value);
  return 200_000 + 30 * size + Math.min((100 + stepsOfSchema) * size, 5_000_000);
}

export function stepsFor(text: string): number {
  return text.length / 64;
}

function sizeOf(value: unknown): number {
  if (typeof value === "string") return 1 + stepsFor(value);
  let size = 1;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (isContainer(value)) for (const key of Object.keys(value)) size += stepsFor(key) + sizeOf(value[key]);
  return size;
}
