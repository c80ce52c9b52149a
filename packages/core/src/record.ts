import { UnknownFieldError } from "./errors.js";
import { hydrate } from "./hydrate.js";
import { clone, merge, snapshot } from "./json/copy.js";
import { type Container, isObject } from "./json/value.js";
import { invalidArgument, limitsOf, type ParseOptions } from "./options.js";
import { guarded } from "./outcome.js";
import { BUILD, type Pass } from "./read.js";
import { type NamedShape, type ObjectShape, shapeOf } from "./shape/shape.js";
import type { McpRecord } from "./types.js";

/** How a record hands its data to another installed copy of core. Every later version must keep it. */
const EXPORT: unique symbol = Symbol.for("mcp-schema.export");

/** A record's plain data, which must be neither changed nor handed out; undefined for any other object. */
export let sourceOf: (value: object) => Container | undefined;

export class RecordBase {
  /** The validated JSON behind the fields. It alone holds the keys that would shadow a member. */
  readonly #source: Container;

  static {
    sourceOf = (value) => (#source in value ? value.#source : (value as Partial<RecordBase>)[EXPORT]?.());
  }

  constructor(source: Container, pass: Pass | undefined) {
    if (pass?.build !== BUILD) throw invalidArgument("use create, fromValue or fromJson");
    this.#source = source;
  }

  has(key: string): boolean {
    return Object.hasOwn(this.#source, key);
  }

  get(key: string): unknown {
    if (this.has(key)) return (Object.hasOwn(this, key) ? (this as Container) : this.#source)[key];
    const { name, shape } = shapeOfRecord(this);
    if (!(shape as ObjectShape).fields.has(key)) throw new UnknownFieldError(key, name);
    return undefined;
  }

  with(patch: Container, options?: ParseOptions): unknown {
    return guarded(() => {
      const changes = snapshot(patch, limitsOf(options).maxDepth);
      if (!isObject(changes)) throw invalidArgument("with takes an object");
      const merged = merge(this[EXPORT](), changes);
      for (const key of Object.keys(patch)) if (!Object.hasOwn(changes, key)) delete merged[key];
      // The patch is within the limit, and the rest was within the limit that it was read with.
      return hydrate(shapeOfRecord(this), merged, Number.POSITIVE_INFINITY);
    });
  }

  toJSON(): unknown {
    return guarded(() => clone(this.#source));
  }

  [EXPORT](): Container {
    return snapshot(this.#source, Number.POSITIVE_INFINITY) as Container;
  }
}

function shapeOfRecord(record: RecordBase): NamedShape {
  return shapeOf(record.constructor);
}

/** Whether the value is a record, of any revision or installed copy. */
export function isRecord(value: unknown): value is McpRecord<string> {
  return isObject(value) && EXPORT in value;
}
