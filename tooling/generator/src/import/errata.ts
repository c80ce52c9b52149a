import { isDeepStrictEqual } from "node:util";
import { fail, isNode, keysOf, type Node } from "./pointer.js";

export interface Erratum {
  /** In a segment, `*` stands for any text; a segment `**` stands for any number of segments. */
  readonly pointer: string;
  /** What is there now. Absent, along with `having`, for an erratum that adds something. */
  readonly was?: unknown;
  /** In place of `was`: a part of what is there now. */
  readonly having?: unknown;
  /** What takes its place. Absent, along with `extends`, for an erratum that removes something. */
  readonly is?: unknown;
  /** In place of `is`: a definition that the schema there also has to meet. */
  readonly extends?: string;
  readonly reason: string;
}

type Place = readonly [parent: Node, key: string];

/** Each erratum changes every place that it matches, and has to match one. */
export function applyErrata(schema: Node, errata: readonly Erratum[]): void {
  for (const erratum of errata) {
    const { pointer, was, having } = erratum;
    const places = placesAt(schema, keysOf(pointer));
    const matching = places.filter(([parent, key]) =>
      having === undefined ? isDeepStrictEqual(parent[key], was) : holds(parent[key], having),
    );
    if (matching.length === 0) {
      const found = places.map(([parent, key]) => parent[key]).find((value) => value !== undefined);
      fail(pointer, `the erratum expects ${JSON.stringify(having ?? was)}, found ${JSON.stringify(found)}`);
    }
    for (const place of matching) correct(place, erratum);
  }
}

function correct([parent, key]: Place, erratum: Erratum): void {
  if (erratum.extends) parent[key] = { allOf: [{ $ref: `#/$defs/${erratum.extends}` }, parent[key]] };
  else if (erratum.is === undefined) delete parent[key];
  else parent[key] = structuredClone(erratum.is);
}

function placesAt(node: unknown, [segment = "", ...rest]: readonly string[]): Place[] {
  if (!isNode(node)) return [];
  if (segment === "**") {
    return [...placesAt(node, rest), ...Object.values(node).flatMap((inner) => placesAt(inner, [segment, ...rest]))];
  }
  const [start = "", end] = segment.split("*");
  const keys =
    end === undefined ? [segment] : Object.keys(node).filter((key) => key.startsWith(start) && key.endsWith(end));
  return keys.flatMap((key): Place[] => (rest.length ? placesAt(node[key], rest) : [[node, key]]));
}

function holds(value: unknown, part: unknown): boolean {
  if (!isNode(part)) return value === part;
  return isNode(value) && Object.entries(part).every(([key, inner]) => holds(value[key], inner));
}
