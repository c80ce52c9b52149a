import { type Container, isContainer } from "./value.js";

/** The literals of a container's unsafe integers, by key. Never changed once two containers share it. */
type Digits = Map<string, string>;

// On the global object so that every installed copy of core sees the same digits. Made on first use.
const REGISTRY: unique symbol = Symbol.for("mcp-schema.digits");
const host = globalThis as { [REGISTRY]?: WeakMap<object, Digits> };

export function isUnsafe(value: number): boolean {
  return !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
}

export function digitsIn(container: object): Digits | undefined {
  return host[REGISTRY]?.get(container);
}

export function setDigits(container: object, digits: Digits | undefined): void {
  if (!digits) return;
  host[REGISTRY] ??= new WeakMap();
  host[REGISTRY].set(container, digits);
}

/** Gives each container that hydration rebuilt the digits of the one that it was built from. */
export function shareDigits(source: unknown, hydrated: unknown): void {
  if (source === hydrated || !isContainer(hydrated)) return;
  setDigits(hydrated, digitsIn(source as Container));
  for (const key of Object.keys(hydrated)) shareDigits((source as Container)[key], hydrated[key]);
}

/** Lets a big integer keep its original digits when it moves from one object or list to another. */
export function carryDigits(from: object, fromKey: string | number, to: object, toKey: string | number): void {
  const literal = digitsIn(from)?.get(`${fromKey}`);
  if (literal) setDigits(to, new Map(digitsIn(to)).set(`${toKey}`, literal));
}
