import { JsonError, type JsonErrorReason } from "../errors.js";
import type { Known } from "../known.js";
import { tooDeep } from "../options.js";
import { ownSource, sourceOf } from "../source.js";
import { pointerTo } from "../text.js";
import { digitsIn, isUnsafe, setDigits } from "./digits.js";
import { extentOf, remembered } from "./extent.js";
import { type Container, isContainer, owns } from "./value.js";

/** How many values may occur a second time, because a container is in several places. */
export const MAX_REPEATS = 4_000_000;

/**
 * Copies a value from memory into plain JSON with its digits, and refuses what JSON cannot hold. Each property is read
 * once, so a getter cannot show the validator one thing and the record another.
 */
export function snapshot(root: unknown, maxDepth: number): unknown {
  return new Copier(maxDepth, false).copy(root, "", 0, false);
}

export interface Intake {
  /** Parts of it belong to records, so it must be neither changed nor handed out unfrozen. */
  readonly plain: unknown;
  /** Those records, for `hydrate`. */
  readonly known: Known | undefined;
  /** A lower bound for the length of its text. Only if it has no record and no big integer, and so needs no `measure`. */
  readonly length?: number | undefined;
}

/** A `snapshot` in which a record is not copied: its source stands for it. */
export function intake(root: unknown, maxDepth: number): Intake {
  const copier = new Copier(maxDepth, true);
  return { plain: copier.copy(root, "", 0, false), known: copier.known, length: copier.length };
}

class Copier {
  known: Known | undefined;
  readonly #maxDepth: number;
  readonly #sharesRecords: boolean;
  /** The key at each depth. The first is the root's, which is no part of a pointer. */
  readonly #path: (string | number)[] = [];
  /** True while a container is being copied. Kept only once the value proves large or deep, as every cycle does. */
  #open: Map<object, boolean> | undefined;
  #values = 0;
  #repeats = 0;
  /** Of keys and strings. */
  #characters = 0;
  /** Until a big integer turns up, there are no digits to look for. */
  #unsafe = false;

  constructor(maxDepth: number, sharesRecords: boolean) {
    this.#maxDepth = maxDepth;
    this.#sharesRecords = sharesRecords;
  }

  get length(): number | undefined {
    return this.known || this.#unsafe ? undefined : this.#values + this.#characters;
  }

  copy(value: unknown, key: string | number, depth: number, repeated: boolean): unknown {
    this.#values++;
    if (repeated) this.#repeat(1, depth - 1);
    if (typeof value === "string") this.#characters += value.length;
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    this.#path[depth] = key;
    if (typeof value === "object") return this.#copyContainer(value as Container, depth);
    if (!Number.isFinite(value)) {
      this.#refuse("not_json", `${typeof value === "number" ? value : typeof value} is not JSON`, depth);
    }
    if (isUnsafe(value as number)) this.#unsafe = true;
    return value;
  }

  #copyContainer(value: Container, depth: number): unknown {
    if (depth >= this.#maxDepth) tooDeep();
    let data = value;
    if (!Array.isArray(value) && !isPlain(value)) {
      const source = this.#sharesRecords && ownSource(value);
      if (source) return this.#share(value, source, depth);
      data = sourceOf(value) ?? this.#refuse("not_json", "only plain objects, lists and records are JSON", depth);
    }
    const repeated = this.#enter(value, depth);
    const result = Array.isArray(data)
      ? this.#copyList(data, depth, repeated)
      : this.#copyObject(data, depth, repeated);
    if (this.#unsafe) setDigits(result, digitsIn(data));
    this.#open?.set(value, false);
    return result;
  }

  #share(record: Container, source: Container, depth: number): Container {
    // A record that is the whole value cannot repeat, so a bound on its depth will do.
    const bound = depth === 0 ? remembered.get(source) : undefined;
    const extent = bound && bound.depth <= this.#maxDepth ? bound : extentOf(source, true);
    if (depth + extent.depth > this.#maxDepth) tooDeep();
    this.#values += extent.values;
    if (this.#enter(record, depth)) this.#repeat(extent.values - 1, depth);
    this.#open?.set(record, false);
    this.known ??= new Map();
    this.known.set(source, record);
    return source;
  }

  /** Tells whether the container has been seen before. */
  #enter(container: object, depth: number): boolean {
    if (this.#values > 10_000 || depth > 32) this.#open ??= new Map();
    const state = this.#open?.get(container);
    if (state) this.#refuse("cycle", "the value contains itself", depth);
    this.#open?.set(container, true);
    return state === false;
  }

  #copyList(list: unknown[], depth: number, repeated: boolean): unknown[] {
    const result: unknown[] = [];
    for (let index = 0, { length } = list; index < length; index++) {
      result.push(this.copy(list[index], index, depth + 1, repeated));
    }
    return result;
  }

  #copyObject(object: Container, depth: number, repeated: boolean): Container {
    const result: Container = {};
    for (const key in object) {
      if (!owns(object, key)) continue;
      const value = object[key];
      if (value !== undefined) {
        this.#characters += key.length;
        define(result, key, this.copy(value, key, depth + 1, repeated));
      } else if (repeated) this.#repeats++;
    }
    return result;
  }

  #repeat(values: number, depth: number): void {
    this.#repeats += values;
    if (this.#repeats <= MAX_REPEATS) return;
    this.#refuse("too_large", `shared references repeat over ${MAX_REPEATS} values`, depth);
  }

  #refuse(reason: JsonErrorReason, message: string, depth: number): never {
    throw new JsonError(reason, message, { pointer: pointerTo(this.#path.slice(1, depth + 1)) });
  }
}

/** Knows another realm's `Object.prototype` by its shape: it ends the chain and has that realm's members. */
function isPlain(object: object): boolean {
  const prototype = Object.getPrototypeOf(object) as object | null;
  if (prototype === Object.prototype || !prototype) return true;
  return !Object.getPrototypeOf(prototype) && "isPrototypeOf" in prototype;
}

function define(object: Container, key: string, value: unknown): void {
  // Assignment would run the __proto__ setter, and it fails on "constructor" where Object.prototype is frozen.
  if (key !== "__proto__") {
    try {
      object[key] = value;
      return;
    } catch {}
  }
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Deep copy of data already known to be plain JSON. */
export function clone(value: unknown): unknown {
  if (!isContainer(value)) return value;
  if (Array.isArray(value)) return value.map(clone);
  const result = { ...value };
  for (const key of Object.keys(result)) if (isContainer(result[key])) result[key] = clone(result[key]);
  return result;
}

/** A shallow merge of plain JSON in which each number keeps its own digits. */
export function merge(base: Container, patch: Container): Container {
  // Not a spread, whose result V8 gives a layout of its own that slows everything that reads it.
  const result: Container = {};
  for (const key in base) if (owns(base, key)) define(result, key, base[key]);
  for (const key in patch) if (owns(patch, key)) define(result, key, patch[key]);
  const ofBase = digitsIn(base);
  const ofPatch = digitsIn(patch);
  if (ofBase || ofPatch) {
    const kept = [...(ofBase ?? [])].filter(([key]) => !Object.hasOwn(patch, key));
    setDigits(result, new Map([...kept, ...(ofPatch ?? [])]));
  }
  return result;
}
