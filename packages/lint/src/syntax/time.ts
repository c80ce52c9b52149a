import { formatTest } from "@mcp-schema/tools/internal";

const clock = String.raw`(?:[01]\d|2[0-3])`;
const isoTime = new RegExp(
  String.raw`^(?:T(?:${clock}|24)(?::?[0-5]\d(?::?(?:[0-5]\d|60))?)?(?:[.,]\d+)?(?:Z|[+-]${clock}(?::?[0-5]\d)?)?)?$`,
  "i",
);

export const isDate = formatTest("date");
export const isDateTime = formatTest("date-time");

/** An ISO 8601 calendar, week or ordinal date, with or without a time. */
export function isIso8601(text: string): boolean {
  const match = /^(\d{4})-?(?:(\d\d)-?(\d\d)|W[0-5]\d-?[1-7]|[0-3]\d\d)/.exec(text);
  if (!match) return false;
  const [date, year, month, day] = match;
  const dateExists = month === undefined || isDate(`${year}-${month}-${day}`);
  return (dateExists && isoTime.test(text.slice(date.length))) || isDateTime(text);
}
