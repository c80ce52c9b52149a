import { childPointer, isContainer, keysOf } from "@mcp-schema/core/internal";

export type Container = Record<string, unknown>;

export function isAtOrBelow(pointer: string, ancestor: string): boolean {
  return `${pointer}/`.startsWith(`${ancestor}/`);
}

/** The pointer of the value itself and of everything inside it. */
export function pointersIn(value: unknown, pointer = ""): string[] {
  if (!isContainer(value)) return [pointer];
  return [pointer, ...Object.entries(value).flatMap(([key, child]) => pointersIn(child, childPointer(pointer, key)))];
}

/** A copy of `root` with another value at `pointer`; `undefined` removes what is there. */
export function replaceAt(root: unknown, pointer: string, replacement: unknown): unknown {
  const replace = (value: unknown, [key, ...rest]: string[]): unknown => {
    if (key === undefined) return replacement;
    const entries = Object.entries(value as Container)
      .map(([name, child]) => [name, name === key ? replace(child, rest) : child] as const)
      .filter(([, child]) => child !== undefined);
    return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
  };
  return replace(root, keysOf(pointer));
}
