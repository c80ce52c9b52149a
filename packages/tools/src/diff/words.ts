import { type JsonValue, quote, stringify } from "@mcp-schema/core";

const MAX_LISTED = 5;
const MAX_LENGTH = 64;

export function show(value: JsonValue): string {
  if (typeof value === "string") return quote(value);
  const text = typeof value === "object" ? stringify(value) : `${value}`;
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}

export function showAll(values: readonly JsonValue[]): string {
  const rest = values.length - MAX_LISTED;
  return values.slice(0, MAX_LISTED).map(show).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function stepTo(key: string): string {
  return /^[\w$-]{1,64}$/.test(key) ? `.${key}` : `[${quote(key)}]`;
}
