import { stringify } from "@mcp-schema/core";
import { childPointer, isObject, shallowCopy } from "@mcp-schema/core/internal";
import type { Change } from "../change.js";

type Container = Record<string | number, unknown>;

/** A record under edit. Only the containers on the way to an edit are copied. */
export class Draft {
  readonly changes: Change[] = [];
  /** The containers that belong to the draft, and so may be changed. */
  readonly owned = new Set<object>();

  constructor(public root: object) {}
}

/** Edits one object of a draft, and logs each edit under its pointer. */
export class Editor {
  constructor(
    private readonly draft: Draft,
    private readonly parent?: Editor,
    private readonly key: string | number = "",
    /** Within an added object, which one change covers. */
    private readonly isSilent = false,
  ) {}

  get object(): Readonly<Container> {
    return (this.parent ? this.parent.object[this.key] : this.draft.root) as Container;
  }

  get(key: string): unknown {
    const { object } = this;
    return Object.hasOwn(object, key) ? object[key] : undefined;
  }

  /** Does nothing if the value is already there. */
  set(key: string, value: unknown, reason: string): void {
    const old = this.get(key);
    if (old === undefined || stringify(old) !== stringify(value)) this.put(key, value, reason);
  }

  /** For a value that is known to differ. */
  put(key: string, value: unknown, reason: string): void {
    this.log(key, this.get(key) === undefined ? "added" : "replaced", reason);
    this.own()[key] = value;
  }

  remove(key: string, reason: string): void {
    if (this.get(key) === undefined) return;
    this.log(key, "removed", reason);
    // Reading leaves it out, and `delete` would make the object a slow dictionary.
    this.own()[key] = undefined;
  }

  /** The object under `key`, if there is one. */
  child(key: string): Editor | undefined {
    return isObject(this.get(key)) ? new Editor(this.draft, this, key, this.isSilent) : undefined;
  }

  /** The object under `key`, added if need be. */
  ensureChild(key: string, reason: string): Editor {
    const existing = this.child(key);
    if (existing) return existing;
    this.put(key, {}, reason);
    return new Editor(this.draft, this, key, true);
  }

  /** The objects in the list under `key`, or the one object that stands for a list. */
  children(key: string): Editor[] {
    const value = this.get(key);
    const member = new Editor(this.draft, this, key, this.isSilent);
    if (!Array.isArray(value)) return isObject(value) ? [member] : [];
    return value.flatMap((item, index) => (isObject(item) ? new Editor(this.draft, member, index, this.isSilent) : []));
  }

  private own(): Container {
    const { draft, object, parent } = this;
    if (draft.owned.has(object)) return object;
    const copy = shallowCopy(object);
    draft.owned.add(copy);
    if (parent) parent.own()[this.key] = copy;
    else draft.root = copy;
    return copy;
  }

  private get pointer(): string {
    return this.parent ? childPointer(this.parent.pointer, this.key) : "";
  }

  private log(key: string, kind: Change["kind"], reason: string): void {
    if (!this.isSilent) this.draft.changes.push({ pointer: childPointer(this.pointer, key), kind, reason });
  }
}
