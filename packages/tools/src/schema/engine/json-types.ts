// Each type of JSON value is a bit, so that a set of types is a number.
export const NULL = 1;
export const BOOLEAN = 2;
export const STRING = 4;
export const INTEGER = 8;
export const FRACTION = 16;
export const OBJECT = 32;
export const LIST = 64;

export const NUMBER: number = INTEGER | FRACTION;
export const CONTAINER: number = OBJECT | LIST;
export const SCALAR: number = NULL | BOOLEAN | STRING | NUMBER;
export const ANY: number = SCALAR | CONTAINER;
export const EACH_TYPE: readonly number[] = [NULL, BOOLEAN, STRING, INTEGER, FRACTION, OBJECT, LIST];

/** By the names of JSON Schema. */
export const namedTypes: Readonly<Record<string, number>> = {
  null: NULL,
  boolean: BOOLEAN,
  string: STRING,
  integer: INTEGER,
  number: NUMBER,
  object: OBJECT,
  array: LIST,
};

/** 0 for what is not plain JSON, which is in no set of types. */
export function typeOf(value: unknown): number {
  if (typeof value === "string") return STRING;
  if (typeof value === "number") return Number.isInteger(value) ? INTEGER : Number.isFinite(value) ? FRACTION : 0;
  if (typeof value === "boolean") return BOOLEAN;
  if (typeof value !== "object") return 0;
  if (value === null) return NULL;
  if (Array.isArray(value)) return LIST;
  // Reading `constructor` is much quicker than asking for the prototype.
  return value.constructor === Object || isPlain(value) ? OBJECT : 0;
}

/** For a value that `exactAt` may have given. */
export function typeOfExact(value: unknown): number {
  return typeof value === "bigint" ? INTEGER : typeOf(value);
}

function isPlain(object: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(object);
  return prototype === Object.prototype || prototype === null;
}
