import { hydrate } from "./hydrate.js";
import { MAX_REPEATS, merge, snapshot } from "./json/copy.js";
import { checkDuplicates, parseText, textOf } from "./json/parse.js";
import { type Container, isObject } from "./json/value.js";
import { limitsOf, type ParseOptions } from "./options.js";
import { asOwnError, guarded, type SafeResult, safely } from "./outcome.js";
import { newPass, type Reader } from "./read.js";
import { adopt, type SourceHolder } from "./record.js";
import { type NamedShape, type ObjectShape, SHAPE, type Shape, type ShapeSource, toShape } from "./shape/shape.js";
import { standardProps } from "./standard-schema.js";
import type { Definition, RecordDefinition } from "./types.js";

// A check counts an object once, not by its declared fields, so it stops well short of what a snapshot refuses.
const CHECK_BUDGET = MAX_REPEATS / 16;

/**
 * A definition that is no class: a union, map, list, scalar or enum. `describe` is called when a shape is first needed,
 * so definitions may refer to each other in any order and cost little to load.
 */
export function define<T, Constants = unknown>(
  revision: string,
  name: string,
  read: Reader,
  describe: () => ShapeSource,
  constants?: Constants,
): Definition<T> & Constants {
  return Object.freeze({ name, ...members(new Named(revision, name, read, describe)), ...constants }) as never;
}

/** A record class. `create` supplies `defaults` along with the required constants. */
export function record<T>(
  revision: string,
  name: string,
  read: Reader,
  describe: () => ShapeSource,
  holder: SourceHolder,
  defaults?: Container,
): RecordDefinition<T> {
  const definition = new Named(revision, name, read, describe);
  const fill = (init: Container): Container => {
    const absent: Container = {};
    for (const [key, { shape, required }] of (definition.shape as ObjectShape).fields) {
      const value = defaults?.[key] ?? constantOf(shape);
      if (required && value !== undefined && !Object.hasOwn(init, key)) absent[key] = value;
    }
    return merge(absent, init);
  };
  Object.assign(adopt(holder, name), members(definition, fill));
  // Those changes made the class a slow dictionary, which every `new` would look into. V8 undoes that for a base class.
  return Object.getPrototypeOf(class extends holder {});
}

function constantOf(shape: Shape): unknown {
  return shape.kind === "literal" && shape.values.length === 1 ? shape.values[0] : undefined;
}

// A class, since an object literal with a getter is a slow dictionary.
class Named implements NamedShape {
  readonly kind = "named";
  declare readonly revision: string;
  declare readonly name: string;
  declare readonly read: Reader;
  readonly #describe: () => ShapeSource;
  #shape: Shape | undefined;

  constructor(revision: string, name: string, read: Reader, describe: () => ShapeSource) {
    this.revision = revision;
    this.name = name;
    this.read = read;
    this.#describe = describe;
  }

  get shape(): Shape {
    this.#shape ??= toShape(this.#describe());
    return this.#shape;
  }
}

function members(definition: NamedShape, fill?: (init: Container) => Container): object {
  const fromJson = (input: unknown, options?: ParseOptions): unknown => {
    try {
      const limits = limitsOf(options);
      const text = textOf(input, limits);
      const parsed = parseText(text, limits.maxDepth);
      checkDuplicates(text, parsed, limits);
      return hydrate(definition, parsed, limits.maxDepth, text);
    } catch (error) {
      throw asOwnError(error);
    }
  };
  const fromMemory = (value: unknown, options?: ParseOptions, complete?: typeof fill): unknown =>
    guarded(() => {
      const { maxDepth } = limitsOf(options);
      const plain = snapshot(value, maxDepth);
      return hydrate(definition, complete && isObject(plain) ? complete(plain) : plain, maxDepth);
    });
  const safeFromValue = (value: unknown, options?: ParseOptions): SafeResult<unknown> =>
    safely(() => fromMemory(value, options));
  return {
    [SHAPE]: definition,
    fromJson,
    fromValue: (value: unknown, options?: ParseOptions): unknown => fromMemory(value, options),
    create: (init: unknown, options?: ParseOptions): unknown => fromMemory(init, options, fill),
    safeFromJson: (input: unknown, options?: ParseOptions) => safely(() => fromJson(input, options)),
    safeFromValue,
    isValid(value: unknown, options?: ParseOptions): boolean {
      try {
        const { maxDepth } = limitsOf(options);
        if (definition.read(value, maxDepth, newPass(undefined, CHECK_BUDGET)) !== undefined) return true;
      } catch {}
      // The quick check knows ordinary parsed JSON only: records, other realms and undefined need the full reading.
      return safeFromValue(value, options).ok;
    },
    "~standard": standardProps(safeFromValue),
  };
}
