import { JsonError, parseJson } from "@mcp-schema/core";

/** The object, list, number or boolean that a text spells in JSON. Undefined if there is none, or it would be rounded. */
export function parseExactly(text: string): unknown {
  try {
    const value = parseJson(text, { duplicateKeys: "reject" });
    if (typeof value === "number") return isExact(value, text) ? value : undefined;
    return value === null || typeof value === "string" ? undefined : value;
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

function isExact(value: number, text: string): boolean {
  return significantDigits(text) === significantDigits(`${value}`);
}

function significantDigits(literal: string): string {
  const digits = literal.replace(/e.*|\D/gis, "");
  return /[1-9](?:\d*[1-9])?/.exec(digits)?.[0] ?? "";
}
