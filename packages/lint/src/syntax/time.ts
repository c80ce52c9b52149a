const clock = String.raw`(?:[01]\d|2[0-3])`;
const rfc3339Time = new RegExp(
  String.raw`^[T ]${clock}:[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:Z|[+-]${clock}:[0-5]\d)$`,
  "i",
);
const isoTime = new RegExp(
  String.raw`^(?:T(?:${clock}|24)(?::?[0-5]\d(?::?(?:[0-5]\d|60))?)?(?:[.,]\d+)?(?:Z|[+-]${clock}(?::?[0-5]\d)?)?)?$`,
  "i",
);

/** An RFC 3339 `full-date`. */
export function isDate(text: string): boolean {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  const date = new Date(text);
  return !Number.isNaN(date.getTime()) && date.toISOString().startsWith(text);
}

/** An RFC 3339 `date-time`. */
export function isDateTime(text: string): boolean {
  return isDate(text.slice(0, 10)) && rfc3339Time.test(text.slice(10));
}

/** An ISO 8601 calendar, week or ordinal date, with or without a time. */
export function isIso8601(text: string): boolean {
  const match = /^(\d{4})-?(?:(\d\d)-?(\d\d)|W[0-5]\d-?[1-7]|[0-3]\d\d)/.exec(text);
  if (!match) return false;
  const [date, year, month, day] = match;
  const dateExists = month === undefined || isDate(`${year}-${month}-${day}`);
  return (dateExists && isoTime.test(text.slice(date.length))) || isDateTime(text);
}
