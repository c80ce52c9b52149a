// What a record's data amounts to is worked out once, so that it can be nested and written without another walk.
import { digitsIn, isUnsafe } from "./digits.js";
import { type Container, owns } from "./value.js";

/** The measure of some plain JSON that will not change. */
export interface Extent {
  /** Unless set, `depth` and `length` may be too high and `values` too low: enough to write the data, not to refuse it. */
  readonly isExact: boolean;
  /** How many containers nest. */
  depth: number;
  values: number;
  /** A lower bound for the length of its text: it counts no escape, and one character for a number. */
  length: number;
  /** The share of `length` that lies in remembered parts. */
  borrowed: number;
  /** Whether it has been written before, and what that gave the second time. */
  written: boolean;
  text: string | undefined;
}

/** Data with less text than this is quicker to go through again than to remember. */
const WORTH_REMEMBERING = 1024;

/** By a record's source. */
export const remembered: WeakMap<object, Extent> = /* @__PURE__ */ new WeakMap();

/**
 * The measured containers that hold, at any depth, a big integer or a remembered part; `JSON.stringify` suits the others.
 * Not a field of `Extent`: a value that points to its own key keeps a whole message alive until a full collection.
 */
export const mixed: WeakSet<object> = /* @__PURE__ */ new WeakSet();

export function extentOf(source: Container, mustBeExact = false): Extent {
  let extent = remembered.get(source);
  if (!extent || (mustBeExact && !extent.isExact)) {
    extent = measure(source, mustBeExact);
    if (extent.length - extent.borrowed >= WORTH_REMEMBERING) remembered.set(source, extent);
  }
  return extent;
}

/** Saves the walk for a source that was just parsed or copied, within `maxDepth`, and has no big integer or record. */
export function rememberLength(source: Container, length: number, maxDepth: number): void {
  if (length >= WORTH_REMEMBERING) remembered.set(source, newExtent(false, maxDepth, length));
}

export function measure(root: Container, isExact = false): Extent {
  const extent = newExtent(isExact, 0, 0);
  addContainer(extent, root, 1);
  return extent;
}

function newExtent(isExact: boolean, depth: number, length: number): Extent {
  return { isExact, depth, values: 1, length, borrowed: 0, written: false, text: undefined };
}

/** Tells whether the container is mixed. */
function addContainer(extent: Extent, container: Container, level: number): boolean {
  if (level > extent.depth) extent.depth = level;
  let isMixed = false;
  if (Array.isArray(container)) {
    for (let index = 0; index < container.length; index++) {
      if (addMember(extent, container[index], container, level)) isMixed = true;
    }
  } else {
    for (const key in container) {
      if (!owns(container, key)) continue;
      extent.length += key.length + 3;
      if (addMember(extent, container[key], container, level)) isMixed = true;
    }
  }
  if (isMixed) mixed.add(container);
  return isMixed;
}

/** Tells whether the member makes its parent mixed. */
function addMember(extent: Extent, member: unknown, parent: Container, level: number): boolean {
  extent.values++;
  extent.length += typeof member === "string" ? member.length + 3 : 2;
  if (typeof member === "number") return isUnsafe(member) && digitsIn(parent) !== undefined;
  if (typeof member !== "object" || member === null) return false;
  const part = remembered.get(member);
  if (part && (part.isExact || !extent.isExact)) return addPart(extent, part, level);
  return addContainer(extent, member as Container, level + 1);
}

function addPart(extent: Extent, part: Extent, level: number): true {
  extent.depth = Math.max(extent.depth, level + part.depth);
  extent.values += part.values - 1;
  extent.length += part.length;
  extent.borrowed += part.length;
  return true;
}
