import { format as libraryFormats } from "@cfworker/json-schema";
import { isUriReference, uriProblem } from "./uri.js";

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

/** Where the library is wrong: it takes `10.0.010.1` and a `"` in a reference, and refuses `magnet:?a`. */
const corrected: Partial<Record<Format, (text: string) => boolean>> = {
  ipv4: (text) => libraryTest("ipv4")(text) && !/\b0\d/.test(text),
  uri: (text) => uriProblem(text) === undefined,
  "uri-reference": isUriReference,
};

export function formatTest(name: Format): (text: string) => boolean {
  return corrected[name] ?? libraryTest(name);
}

function libraryTest(name: Format): (text: string) => boolean {
  return libraryFormats[name] as (text: string) => boolean;
}

export function describeFormat(name: Format): string {
  return `${descriptions[name]} (format "${name}")`;
}
