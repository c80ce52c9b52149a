export type Container = Record<string, unknown>;

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

export function isObject(value: unknown): value is Container {
  return isContainer(value) && !Array.isArray(value);
}

export function childPointer(pointer: string, key: string): string {
  return `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function keysOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function isAtOrBelow(pointer: string, ancestor: string): boolean {
  return `${pointer}/`.startsWith(`${ancestor}/`);
}

export function valueAt(root: unknown, pointer: string): unknown {
  return keysOf(pointer).reduce((value, key) => (value as Container)[key], root);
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
