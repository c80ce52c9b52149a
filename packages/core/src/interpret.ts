// Makes a reader from a shape, on first use. It is slower than a generated one but adds nothing to a bundle, which
// suits the definitions that are rare on a wire.
import { define, record } from "./definition.js";
import { type Container, isObject, owns } from "./json/value.js";
import {
  type Builder,
  enter,
  type Pass,
  type Reader,
  readAny,
  readList,
  readNumber,
  readString,
  readUnknown,
  reuse,
} from "./read.js";
import { admit } from "./record.js";
import { kindOf } from "./shape/explain.js";
import { type ObjectShape, type Shape, type ShapeSource, shapeOf, type UnionShape } from "./shape/shape.js";
import { membersOf, readBest } from "./shape/union.js";
import type { Definition, RecordDefinition } from "./types.js";

export function interpretedRecord<T>(
  revision: string,
  name: string,
  describe: () => Shape,
  defaults?: Container,
): RecordDefinition<T> {
  class Holder {
    readonly #source: Container;
    constructor(source: Container, pass: Pass) {
      this.#source = admit(source, pass);
    }
    static sourceOf(each: object): Container | false {
      return #source in each && each.#source;
    }
  }
  let readFields: Reader | undefined;
  const read: Reader = (input, room, pass) => {
    readFields ??= objectReader(shapeOf(Holder).shape as ObjectShape, Holder as unknown as Builder);
    return reuse(input, Holder, pass) ?? readFields(input, room, pass);
  };
  return record(revision, name, read, describe, Holder, defaults);
}

/** The same for a definition that is no record. */
export function interpretedDefinition<T, Constants = unknown>(
  revision: string,
  name: string,
  describe: () => ShapeSource,
  constants?: Constants,
): Definition<T> & Constants {
  let readShape: Reader | undefined;
  const read: Reader = (input, room, pass) => {
    readShape ??= readerOf(shapeOf(definition).shape);
    return readShape(input, room, pass);
  };
  const definition: Definition<T> & Constants = define(revision, name, read, describe, constants);
  return definition;
}

function readerOf(shape: Shape): Reader {
  const read = readerOfKind(shape);
  const constraint = "constraint" in shape && shape.constraint;
  if (!constraint) return read;
  return (input, room, pass) => {
    const value = read(input, room, pass);
    return value !== undefined && constraint.holds(input) ? value : undefined;
  };
}

function readerOfKind(shape: Shape): Reader {
  switch (shape.kind) {
    case "named":
      return shape.read;
    case "any":
      return readAny;
    case "string":
      return readString;
    case "object": {
      const read = objectReader(shape);
      const { refines } = shape;
      return refines ? (input, room, pass) => read(input, room, pass) && refines.read(input, room, pass) : read;
    }
    case "list": {
      const { item, maxItems = Infinity } = shape;
      const readItem = readerOf(item);
      return (input, room, pass) =>
        Array.isArray(input) && input.length <= maxItems ? readList(input, room, pass, readItem) : undefined;
    }
    case "union":
      return unionReader(shape);
    case "literal":
      return (input) => (shape.values.includes(input) ? input : undefined);
    case "number":
    case "integer":
      return (input, room, pass) => {
        const value = readNumber(input, room, pass) as number;
        const { kind, min = value, max = value } = shape;
        return value >= min && value <= max && (kind === "number" || Number.isSafeInteger(value)) ? value : undefined;
      };
    default:
      return (input) => (kindOf(input) === shape.kind ? input : undefined);
  }
}

function unionReader(shape: UnionShape): Reader {
  const objects = membersOf(shape, {});
  const readers = shape.members.map(readerOf);
  return (input, room, pass) => {
    if (objects.length > 1 && isObject(input)) return readBest(input, room, pass, objects);
    for (const read of readers) {
      const value = read(input, room, pass);
      if (value !== undefined) return value;
    }
    return;
  };
}

/** Gives a record of `Class`; without one, the object itself, or a copy if it holds records. */
function objectReader(declared: ObjectShape, Class?: Builder): Reader {
  const readRest = readerOf(declared.rest);
  return (input, room, pass) => {
    if (!enter(input, room--, pass)) return;
    const { fields, requiredCount } = declared.variant?.(input) ?? declared;
    let out = pass.build && (Class ? new Class(input, pass) : input);
    let missing = requiredCount;
    for (const key in input) {
      if (!owns(input, key)) continue;
      const field = fields.get(key);
      const given = input[key];
      if (field) field.read ??= readerOf(field.shape);
      else if (Class) {
        if (!readUnknown(out, key, given, room, pass)) return;
        continue;
      }
      const value = (field?.read ?? readRest)(given, room, pass);
      if (value === undefined || --pass.budget < 0) return;
      if (out === input && value !== given) out = { ...input };
      if (out && out !== input) out[key] = value;
      if (field?.required) missing--;
    }
    return missing ? undefined : out ? Object.freeze(out) : input;
  };
}
