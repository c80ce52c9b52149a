import { parseJson, quote } from "@mcp-schema/core";
import { childPointer, isObject, keysOf, valueAt } from "@mcp-schema/core/internal";
import { bytesOf, keyOf } from "./size.js";
import type { Position } from "./types.js";

/** What a rule reports. The linter adds the rule's id and level. */
export interface Fault {
  readonly pointer: string;
  readonly message: string;
  /** The `position` of the line that it is about, if not the current one. */
  readonly position?: Position;
  /** True only if the transcript lacks no earlier lines, which is judged at its end. */
  readonly ifWhole?: boolean;
}

/** A place in a message. Reading never fails, so rules work on invalid messages too; what is absent reads as undefined. */
export class Field {
  /** Kept, or each of many faults below one long key would escape that key again. */
  #pointer: string | undefined;

  constructor(
    readonly value: unknown,
    readonly key = "",
    readonly parent?: Field,
  ) {}

  get exists(): boolean {
    return this.value !== undefined;
  }

  get isObject(): boolean {
    return isObject(this.value);
  }

  /** Whether it is an empty list, map or string. */
  get isEmpty(): boolean {
    const { value } = this;
    return typeof value === "object" && value !== null ? Object.keys(value).length === 0 : value === "";
  }

  /** Where the specification requires content, what is empty counts as absent. */
  get hasContent(): boolean {
    return this.exists && !this.isEmpty;
  }

  /** Whether it is a list with nothing in it, or nothing but what is empty. */
  get listsNothing(): boolean {
    return Array.isArray(this.value) && this.items().every(({ isEmpty }) => isEmpty);
  }

  get string(): string | undefined {
    return typeof this.value === "string" ? this.value : undefined;
  }

  get number(): number | undefined {
    return typeof this.value === "number" ? this.value : undefined;
  }

  get pointer(): string {
    if (!this.parent) return "";
    this.#pointer ??= childPointer(this.parent.pointer, this.key);
    return this.#pointer;
  }

  /** The value in a form that is safe and short enough for a finding's text. */
  get shown(): string {
    return show(this.value);
  }

  /** An estimate of the bytes that the value takes. */
  get weight(): number {
    return bytesOf(this.value);
  }

  /** The same place, without the values around it, which a field otherwise keeps alive. */
  detached(): Field {
    const hollow = ({ key, parent }: Field): Field => new Field(null, key, parent && hollow(parent));
    return new Field(this.value, this.key, this.parent && hollow(this.parent));
  }

  /** An undefined key is one that the revision does not have. */
  get(key: string | undefined): Field {
    return new Field(key === undefined ? undefined : valueAt(this.value, [key]), key, this);
  }

  at(path: readonly (string | undefined)[]): Field {
    return path.reduce<Field>((field, key) => field.get(key), this);
  }

  /** Follows a JSON Pointer. */
  resolve(pointer: string): Field {
    return this.at(keysOf(pointer));
  }

  has(key: string | undefined): boolean {
    return key !== undefined && isObject(this.value) && Object.hasOwn(this.value, key);
  }

  items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((item, index) => new Field(item, String(index), this)) : [];
  }

  members(): Field[] {
    return isObject(this.value) ? Object.entries(this.value).map(([key, item]) => new Field(item, key, this)) : [];
  }

  /** A fault here, or at the nearest place that exists. */
  fault(message: string): Fault {
    return this.exists || !this.parent ? { pointer: this.pointer, message } : this.parent.fault(message);
  }
}

export const absent: Field = /* @__PURE__ */ new Field(undefined);

/** The value that a text holds as JSON, or `absent`. */
export function parsed(text: string): Field {
  try {
    return new Field(parseJson(text));
  } catch {
    return absent;
  }
}

export function show(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return "a list";
  if (value === undefined) return "missing";
  return isObject(value) ? "an object" : String(value);
}

/** The fields whose value an earlier one already has. */
export function repeats(fields: readonly Field[]): Field[] {
  const seen = new Set<unknown>();
  return fields.filter(({ value }) => value !== undefined && seen.size === seen.add(keyOf(value)).size);
}
