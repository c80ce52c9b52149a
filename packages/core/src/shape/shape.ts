// Shapes describe definitions as data. Readers decide validity without them; they serve explanations and tools.
import type { Issue } from "../errors.js";
import type { Reader } from "../read.js";

export type Shape =
  | { readonly kind: "any" | "boolean" | "null" }
  | { readonly kind: "string"; readonly constraint?: Constraint }
  | { readonly kind: "number" | "integer"; readonly min?: number | undefined; readonly max?: number | undefined }
  | { readonly kind: "literal"; readonly values: readonly unknown[] }
  | {
      readonly kind: "list";
      readonly item: Shape;
      readonly maxItems?: number | undefined;
      readonly constraint?: Constraint;
    }
  | ObjectShape
  | UnionShape
  | NamedShape;

/** A further condition on a value of the right kind. */
export interface Constraint {
  readonly holds: (value: unknown) => boolean;
  readonly expected: string;
}

export interface Field {
  readonly shape: Shape;
  readonly required: boolean;
  /** Set once a value has been read by this shape. */
  read?: Reader;
}

export interface ObjectShape {
  readonly kind: "object";
  readonly fields: ReadonlyMap<string, Field>;
  readonly requiredCount: number;
  /** The shape of every undeclared key's value. */
  readonly rest: Shape;
  /** The record that the object is hydrated as, where the shape only narrows that record's fields. */
  readonly refines?: NamedShape;
  /** The shape of this very object, where one of its fields decides further ones. */
  readonly variant?: (object: Readonly<Record<string, unknown>>) => ObjectShape | undefined;
}

export interface UnionShape {
  readonly kind: "union";
  readonly members: readonly Shape[];
  /** Held by the shape, so that a bundle without unions leaves the code out. */
  readonly explain: (value: unknown, report: Report) => void;
}

export interface NamedShape {
  readonly kind: "named";
  readonly name: string;
  readonly revision: string;
  readonly shape: Shape;
  readonly read: Reader;
}

/** What has been found so far about a value that a reader refused. */
export interface Report {
  readonly issues: Issue[];
  readonly path: (string | number)[];
  /** The innermost named object, which messages cite. */
  owner: NamedShape;
  /** How many declared keys were present, at any depth: the evidence for which member of a union was meant. */
  recognised: number;
}

export const SHAPE: unique symbol = Symbol.for("mcp-schema.shape");

/** A shape, or a definition standing for its own. */
export type ShapeSource = Shape | { readonly "~standard": unknown };

/** The shape of a definition such as `Tool`. */
export function shapeOf(definition: object): NamedShape {
  return (definition as { [SHAPE]: NamedShape })[SHAPE];
}

export function toShape(source: ShapeSource): Shape {
  return shapeOf(source) ?? source;
}

/** The shape behind any names. */
export function resolve(shape: Shape): Exclude<Shape, NamedShape> {
  return shape.kind === "named" ? resolve(shape.shape) : shape;
}

export const anything: Shape = { kind: "any" };
export const string: Shape = { kind: "string" };
export const boolean: Shape = { kind: "boolean" };
export const nullValue: Shape = { kind: "null" };

export function number(min?: number, max?: number): Shape {
  return { kind: "number", min, max };
}

export function integer(min?: number, max?: number): Shape {
  return { kind: "integer", min, max };
}

export function literal(...values: unknown[]): Shape {
  return { kind: "literal", values };
}

export function list(item: ShapeSource, maxItems?: number): Shape {
  return { kind: "list", item: toShape(item), maxItems };
}

type Fields = Record<string, ShapeSource>;

export function object(required: Fields = {}, optional: Fields = {}, rest: ShapeSource = anything): ObjectShape {
  const fields = new Map<string, Field>();
  for (const group of [required, optional]) {
    for (const [key, source] of Object.entries(group)) {
      fields.set(key, { shape: toShape(source), required: group === required });
    }
  }
  return { kind: "object", fields, requiredCount: Object.keys(required).length, rest: toShape(rest) };
}

export function refined(record: object, narrowed: ObjectShape): ObjectShape {
  return { ...narrowed, refines: shapeOf(record) };
}
