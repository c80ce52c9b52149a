import { type MutableJsonObject, type MutableJsonValue, stringify } from "@mcp-schema/core";
import type { Change } from "../change.js";
import { isObject, pointerTo } from "../json.js";

/** Edits one object of a private copy in place, and logs each edit under its pointer. */
export class Editor {
  constructor(
    readonly object: MutableJsonObject,
    readonly pointer: string,
    private readonly changes: Change[],
  ) {}

  get(key: string): MutableJsonValue | undefined {
    return Object.hasOwn(this.object, key) ? this.object[key] : undefined;
  }

  /** Does nothing if the value is already there. */
  set(key: string, value: MutableJsonValue, reason: string): void {
    const old = this.get(key);
    if (old !== undefined && stringify(old) === stringify(value)) return;
    this.put(key, value, reason);
  }

  /** For a value that is known to differ, or that was built by changing the old one in place. */
  put(key: string, value: MutableJsonValue, reason: string): void {
    this.log(key, this.get(key) === undefined ? "added" : "replaced", reason);
    this.object[key] = value;
  }

  remove(key: string, reason: string): void {
    if (this.get(key) === undefined) return;
    this.log(key, "removed", reason);
    delete this.object[key];
  }

  /** The object under `key`, if there is one. */
  child(key: string): Editor | undefined {
    const value = this.get(key);
    return isObject(value) ? new Editor(value, pointerTo(this.pointer, key), this.changes) : undefined;
  }

  /** The object under `key`, added if need be. One change covers a new object and all that is then put in it. */
  ensureChild(key: string, reason: string): Editor {
    const existing = this.child(key);
    if (existing) return existing;
    const added: MutableJsonObject = {};
    this.put(key, added, reason);
    return new Editor(added, pointerTo(this.pointer, key), []);
  }

  /** The objects in the list under `key`, or the one object that stands for a list. */
  children(key: string): Editor[] {
    const value = this.get(key);
    const pointer = pointerTo(this.pointer, key);
    if (isObject(value)) return [new Editor(value, pointer, this.changes)];
    if (!Array.isArray(value)) return [];
    return value.flatMap((item, index) =>
      isObject(item) ? [new Editor(item, pointerTo(pointer, index), this.changes)] : [],
    );
  }

  private log(key: string, kind: Change["kind"], reason: string): void {
    this.changes.push({ pointer: pointerTo(this.pointer, key), kind, reason });
  }
}
