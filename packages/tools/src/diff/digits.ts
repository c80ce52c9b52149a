// On its own, an integer beyond 2^53 is a bigint here. Inside an object or a list, core keeps its digits.
import { carryDigits, type JsonValue, parseJson } from "@mcp-schema/core";
import { canonical, isObject } from "@mcp-schema/core/internal";
import type { SchemaNode } from "../schema/node.js";
import { exactAt } from "../schema/values.js";

export type Numeric = number | bigint;

/** A keyword's value as it was written. */
export function keywordOf({ source }: SchemaNode, keyword: string): JsonValue | undefined {
  return isObject(source) ? (exactAt(source, keyword) as JsonValue | undefined) : undefined;
}

/** Turns the members of a new object or list that are bigints into JSON. */
export function withDigits<Container extends object>(container: Container): Container {
  for (const [key, value] of Object.entries(container)) {
    if (typeof value !== "bigint") continue;
    Reflect.set(container, key, Number(value));
    carryDigits(parseJson(`[${value}]`) as object, 0, container, key);
  }
  return container;
}

/** Text that is equal for equal values. */
export function textOf(value: unknown): string {
  const isBig = typeof value === "bigint" || (Number.isInteger(value) && !Number.isSafeInteger(value));
  return isBig ? `${BigInt(value as Numeric)}` : canonical(value);
}
