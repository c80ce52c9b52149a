import { isDeepStrictEqual } from "node:util";

export interface Erratum {
  readonly pointer: string;
  readonly was: unknown;
  readonly is: unknown;
  readonly reason: string;
}

type Node = Record<string, unknown> | undefined;

export function applyErrata(schema: Node, errata: readonly Erratum[]): void {
  for (const { pointer, was, is } of errata) {
    const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.at(-1) as string;
    const parent = keys.slice(1, -1).reduce((node, key) => node?.[key] as Node, schema);
    if (!parent || !isDeepStrictEqual(parent[last], was)) {
      throw new Error(
        `${pointer}: the erratum expects ${JSON.stringify(was)}, found ${JSON.stringify(parent?.[last])}`,
      );
    }
    parent[last] = is;
  }
}
