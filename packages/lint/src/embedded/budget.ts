/** Counts the steps of one validation, so that its time is bounded without a clock. */
export class Budget {
  constructor(private steps: number) {}

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw new RangeError("out of steps");
  }

  /** A view of a JSON value that charges for every look inside it. */
  meter(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    return new Proxy(value, {
      get: (target, key) => {
        this.spend(typeof key === "string" ? stepsFor(key) : 1);
        const member: unknown = Reflect.get(target, key);
        return Object.hasOwn(target, key) ? this.meter(member) : member;
      },
      ownKeys: (target) => {
        const keys = Reflect.ownKeys(target);
        for (const key of keys) this.spend(stepsFor(String(key)));
        return keys;
      },
    });
  }
}

export function stepsFor(text: string): number {
  return 1 + text.length / 256;
}

/** Calls `visit` for a JSON value and everything inside it. `key` is undefined for the root and for list items. */
export function walk(value: unknown, visit: (value: unknown, key?: string) => void, key?: string): void {
  visit(value, key);
  if (Array.isArray(value)) for (const item of value) walk(item, visit);
  else if (typeof value === "object" && value !== null) {
    for (const [name, member] of Object.entries(value)) walk(member, visit, name);
  }
}

/** The steps that reading a JSON value once takes. */
export function sizeOf(root: unknown): number {
  let size = 0;
  walk(root, (value, key = "") => {
    size += stepsFor(key) + (typeof value === "string" ? stepsFor(value) : 0);
  });
  return size;
}
