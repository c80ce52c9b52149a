import { format as libraryFormats } from "@cfworker/json-schema";

/** What each format takes, in words for an issue. The library has more, but some of those can take any time. */
const descriptions = {
  date: "a date such as 2030-12-31",
  "date-time": "a date and time with its offset, such as 2030-12-31T23:59:00Z",
  duration: "a duration such as P1DT12H",
  email: "an email address",
  hostname: "a host name",
  ipv4: "an IPv4 address",
  ipv6: "an IPv6 address",
  time: "a time with its offset, such as 23:59:00Z",
  uri: "a URI with its scheme",
  "uri-reference": "a URI or a relative reference",
  uuid: "a UUID",
} as const;

export type Format = keyof typeof descriptions;

/** Whether `formats: true` asserts the format of this name. */
export function isKnownFormat(name: unknown): name is Format {
  return typeof name === "string" && Object.hasOwn(descriptions, name);
}

/** A leading zero in the IPv4 part of an IPv6 host. Some programs read such a number as octal. */
const PADDED_ADDRESS = /\[[\da-f:]*:(?:\d+\.){0,2}(?:0\d+\.|\d+\.0\d)/i;

/** What the library takes and the format's specification does not. */
const alsoRefused: Partial<Record<Format, readonly RegExp[]>> = {
  ipv4: [/\b0\d/],
  uri: [PADDED_ADDRESS],
  // A colon in the first segment must end a scheme.
  "uri-reference": [PADDED_ADDRESS, /"/, /^(?![a-z][a-z\d+.-]*:)[^/?#:]*:/i],
};

export function formatTest(name: Format): (text: string) => boolean {
  const test = libraryFormats[name] as (text: string) => boolean;
  const faults = alsoRefused[name];
  return faults ? (text) => test(text) && !faults.some((fault) => fault.test(text)) : test;
}

export function describeFormat(name: Format): string {
  return `${descriptions[name]} (format "${name}")`;
}
