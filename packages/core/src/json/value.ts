export type JsonValue = string | number | boolean | null | readonly JsonValue[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: JsonValue;
}

export type MutableJsonValue = string | number | boolean | null | MutableJsonValue[] | MutableJsonObject;

export interface MutableJsonObject {
  [key: string]: MutableJsonValue;
}

/** An object or a list, as the walkers index it. */
export type Container = Record<string | number, unknown>;

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

export function isObject(value: unknown): value is Container {
  return isContainer(value) && !Array.isArray(value);
}

export function owns(object: object, key: string): boolean {
  // biome-ignore lint/suspicious/noPrototypeBuiltins: inside for…in, V8 compiles this form away, but not Object.hasOwn
  return Object.prototype.hasOwnProperty.call(object, key);
}
