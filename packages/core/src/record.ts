import { JsonError, UnknownFieldError } from "./errors.js";
import { hydrate } from "./hydrate.js";
import { clone, intake, merge, snapshot } from "./json/copy.js";
import { extentOf } from "./json/extent.js";
import { type Container, isObject } from "./json/value.js";
import { learnMembers } from "./known.js";
import { invalidArgument, limitsOf, type ParseOptions, UNLIMITED } from "./options.js";
import { guarded } from "./outcome.js";
import { BUILD, type Pass } from "./read.js";
import { type ObjectShape, shapeOf } from "./shape/shape.js";
import { EXPORT, ownSource, type SourceReader, sourceReaders } from "./source.js";
import type { McpRecord } from "./types.js";

/**
 * Generated code declares the private field for a record's source in each class: in one shared base class it would be
 * megamorphic, which costs a tenth of a decode.
 */
export interface SourceHolder {
  new (source: Container, pass: Pass): object;
  sourceOf?: SourceReader;
}

/** Makes a generated class a record class, and takes its `sourceOf` out of public reach. */
export function adopt(holder: SourceHolder, name: string): SourceHolder {
  sourceReaders.set(holder, holder.sourceOf);
  delete holder.sourceOf;
  Object.setPrototypeOf(holder.prototype, RecordBase.prototype);
  return Object.defineProperty(holder, "name", { value: name });
}

/** For a record's constructor, which only a reader may call. */
export function admit(source: Container, pass: Pass | undefined): Container {
  if (pass?.build !== BUILD) throw invalidArgument("use create, fromValue or fromJson");
  return source;
}

function dataOf(record: object): Container {
  const source = ownSource(record);
  if (!source) throw new JsonError("not_json", "this object inherits from a record or wraps one, but is none");
  return source;
}

// In a pure call, since a bundler keeps a class that has a computed key, and with it all of hydration.
const RecordBase = /* @__PURE__ */ (() =>
  class RecordBase {
    has(key: string): boolean {
      return Object.hasOwn(dataOf(this), key);
    }

    get(key: string): unknown {
      if (Object.hasOwn(this, key)) return (this as Container)[key];
      if (this.has(key)) return dataOf(this)[key];
      const { name, shape } = shapeOf(this.constructor);
      if (!(shape as ObjectShape).fields.has(key)) throw new UnknownFieldError(key, name);
      return undefined;
    }

    with(patch: Container, options?: ParseOptions): unknown {
      return guarded(() => {
        const source = dataOf(this);
        const { plain: changes, known = new Map() } = intake(patch, limitsOf(options).maxDepth);
        if (!isObject(changes)) throw invalidArgument("with takes an object");
        const merged = merge(source, changes);
        for (const key of Object.keys(patch)) if (!Object.hasOwn(changes, key)) delete merged[key];
        learnMembers(known, changes);
        learnMembers(known, source, this as Container);
        // A record that stays is nested once more, so its text may be wanted again.
        for (const [part, hydrated] of known) if (hydrated instanceof RecordBase) extentOf(part);
        // The patch is within the limit, and the rest was within the limit that it was read with.
        return hydrate(shapeOf(this.constructor), merged, UNLIMITED, undefined, known);
      });
    }

    toJSON(): unknown {
      return guarded(() => clone(dataOf(this)));
    }

    [EXPORT](): Container {
      return snapshot(dataOf(this), UNLIMITED) as Container;
    }
  })();

/** Whether the value is a record, of any revision or installed copy. */
export function isRecord(value: unknown): value is McpRecord<string> {
  return isObject(value) && EXPORT in value;
}
