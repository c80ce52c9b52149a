import type { JsonInput } from "./json/parse.js";
import type { JsonValue, MutableJsonValue } from "./json/value.js";
import type { ParseOptions } from "./options.js";
import type { SafeResult } from "./outcome.js";
import type { StandardProps } from "./standard-schema.js";

// Neither exists at run time.
declare const revisionBrand: unique symbol;
declare const openBrand: unique symbol;

/** The members of every record. A class, so that TypeScript knows that spreading a record leaves them behind. */
export declare class McpRecord<Revision extends string> {
  get [revisionBrand](): Revision;
  /** Whether the key is present, be its value `null`. */
  has(key: string): boolean;
  /** A field or an unknown key's value. Throws `UnknownFieldError` for a key neither declared nor present. */
  get<Key extends string>(key: Key): Key extends Exclude<keyof this, Member> ? this[Key] : unknown;
  /** A new, validated record with these fields replaced; `undefined` removes one. */
  with(patch: Patch<this>, options?: ParseOptions): this;
  /** A deep, mutable, plain copy, in which big integers are rounded. */
  toJSON(): Json<this>;
}

/** A record that exists to carry keys of its users' choosing, so that its `Init` takes any. */
export interface OpenRecord<Revision extends string> extends McpRecord<Revision> {
  readonly [openBrand]?: true;
}

type Member = "has" | "get" | "with" | "toJSON";
type FieldKey<Key> = Exclude<Key, Member | symbol>;
type Scalar = string | number | boolean | null | undefined;

/** The mutable, open, plain form of a record or of any part of one. */
export type Json<T> = JsonValue extends T
  ? MutableJsonValue
  : T extends Scalar
    ? T
    : T extends readonly (infer Item)[]
      ? Json<Item>[]
      : T extends { toJSON: () => unknown }
        ? JsonFields<T> & { [key: string]: unknown }
        : JsonFields<T>;

type JsonFields<T> = { -readonly [Key in keyof T as FieldKey<Key>]: Json<Exclude<T[Key], undefined>> };

/** The frozen, plain form: a part that is validated but not hydrated. */
export type Plain<T> = JsonValue extends T
  ? JsonValue
  : T extends Scalar
    ? T
    : T extends readonly (infer Item)[]
      ? readonly Plain<Item>[]
      : { readonly [Key in keyof T as FieldKey<Key>]: Plain<T[Key]> };

/**
 * What may stand for a `T` inside an `Init`: plain data, or a record of the same revision. Where the revision is known
 * only at run time, `Foreign` is a record of the others.
 */
export type Input<T, Foreign = never> = JsonValue extends T
  ? unknown
  : T extends Scalar
    ? T
    : T extends readonly (infer Item)[]
      ? readonly Input<Item, Foreign>[]
      : ObjectInput<T, Foreign> | (T extends { toJSON: () => unknown } ? Foreign : never);

// This and `RecordInit` have names because a hover or an error prints the name in place of the parts.
type ObjectInput<T, Foreign> = InputFields<T, Foreign> & Extras<T, Foreign>;

type InputFields<T, Foreign> = {
  readonly [Key in keyof T as string extends Key ? never : FieldKey<Key>]: Input<T[Key], Foreign> | Absent<T, Key>;
};

type Absent<T, Key extends keyof T> = undefined extends T[Key] ? undefined : never;

type Extras<T, Foreign> = string extends keyof T
  ? JsonValue extends T[string & keyof T]
    ? AnyKeys
    : { readonly [key: string]: Input<T[string & keyof T], Foreign> | undefined }
  : PlainOrOf<RevisionOf<T> | RevisionOf<Foreign>> & (typeof openBrand extends keyof T ? AnyKeys : unknown);

type RevisionOf<T> = T[typeof revisionBrand & keyof T];

/** Bars another revision's records from an input. It has a name so that consumers' declaration files can print it. */
export interface PlainOrOf<Revision> {
  readonly [revisionBrand]?: Revision;
}

// biome-ignore lint/suspicious/noExplicitAny: only an index signature of any admits interfaces; the iterator bars lists
type AnyKeys = { readonly [key: string]: any; readonly [Symbol.iterator]?: never };

type IsUnion<T, Whole = T> = T extends unknown ? ([Whole] extends [T] ? false : true) : never;
type IsConstant<T> = [T] extends [string | number]
  ? string extends T
    ? false
    : number extends T
      ? false
      : IsUnion<T> extends false
        ? true
        : false
  : false;
type Filled<T> = {
  [Key in keyof T]-?: Key extends "resultType" ? Key : IsConstant<T[Key]> extends true ? Key : never;
}[keyof T];

/** `T` in which these keys may be left out. */
export type Optional<T, Keys> = Omit<T, Keys & keyof T> & { readonly [Key in Keys & keyof T]?: T[Key] | undefined };

type InitParts<T, Foreign> = Optional<InputFields<T, Foreign>, Filled<InputFields<T, Foreign>>>;
type InitFields<T, Foreign> = { readonly [Key in keyof InitParts<T, Foreign>]: InitParts<T, Foreign>[Key] };
type RecordInit<T, Foreign> = InitFields<T, Foreign> & Extras<T, Foreign>;

/** What `create` takes: a record's own required constants, and its `resultType`, may be left out. */
export type Init<T, Foreign = never> = [T] extends [{ toJSON: () => unknown }]
  ? IsUnion<T> extends false
    ? RecordInit<T, Foreign> | Foreign
    : Input<T, Foreign>
  : Input<T, Foreign>;

/** What `with` takes. */
export type Patch<T> = { readonly [Key in keyof T as FieldKey<Key>]?: Input<T[Key]> | undefined } & AnyKeys;

export interface Definition<T> {
  /** The canonical name; for an alias of a record, its target's. */
  readonly name: string;
  /** Parses, validates and hydrates JSON text or UTF-8 bytes. */
  readonly fromJson: (input: JsonInput, options?: ParseOptions) => T;
  /** Validates and hydrates a copy of a value, or of a record of any revision. */
  readonly fromValue: (value: unknown, options?: ParseOptions) => T;
  /** `fromValue` with its input typed. Fills in a record's own required constants and its `resultType`. */
  readonly create: (init: Init<T>, options?: ParseOptions) => T;
  readonly safeFromJson: (input: JsonInput, options?: ParseOptions) => SafeResult<T>;
  readonly safeFromValue: (value: unknown, options?: ParseOptions) => SafeResult<T>;
  /** Whether `fromValue` would succeed. No type predicate: the value itself is still not a record. */
  readonly isValid: (value: unknown, options?: ParseOptions) => boolean;
  readonly "~standard": StandardProps<Input<T>, T>;
}

/** A definition that is a class. It has no public constructor. */
export interface RecordDefinition<T> extends Definition<T> {
  readonly prototype: T;
  [Symbol.hasInstance](value: unknown): value is T;
}
