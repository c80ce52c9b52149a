import { uriProblem } from "@mcp-schema/tools/internal";
import { describe, expect, it } from "vitest";
import { base64Problem, isMediaType, metaKeyProblem } from "../src/syntax/text.js";
import { isDateTime, isIso8601 } from "../src/syntax/time.js";
import { isBaggage, isTraceparent, isTracestate } from "../src/syntax/trace-context.js";

const passes = (problemOf) => (text) => problemOf(text) === undefined;
const trace = `${"a".repeat(32)}-${"b".repeat(16)}-01`;
const members = (count) => Array.from({ length: count }, (_, index) => `k${index}=v`).join();

describe.each([
  [
    "base64",
    passes(base64Problem),
    ["", "AA==", "AAA=", "+/+/"],
    ["A", "AA", "A===", "====", "AA=A", "AAAA\n", "AAA\nAAAA", "-_-_"],
  ],
  [
    "URI",
    passes(uriProblem),
    ["a:", "magnet:?a", "urn:a:b", "file:///C:/a%20b", "h://u:p@[::1]:80/?a/?#b?", "h://a:", "h://[v1.x]"],
    ["", "/a", "1a:b", "a:é", "a:%2", "a:b#c#d", "a:/[b]", "h://a:b/", "h://a@b@c", "h://[::g]", "a:{b}", "a:b\n"],
  ],
  [
    "_meta key",
    passes(metaKeyProblem),
    ["", "a", "9", "a-1.b/", "a/9_.-x"],
    ["/a", "a./b", "a-/b", "a_b/c", "a.1/b", "a/b/c", "a-", "é", "a\n"],
  ],
  ["media type", isMediaType, ["image/svg+xml", "a/b ;c=d"], ["", "image", "image/", "image/*", "a/b c"]],
  [
    "RFC 3339",
    isDateTime,
    ["2024-02-29t23:59:60.5z", "2026-01-01T00:00:00-08:00"],
    ["2026-02-29T00:00:00Z", "2026-01-01", "2026-01-01T24:00:00Z", "2026-01-01T00:00Z"],
  ],
  [
    "ISO 8601",
    isIso8601,
    ["2026-01-31", "2026-01-31T10:00", "20260131T100000+0100", "2026-W05-6", "2026-031"],
    ["", "2026-13-01", "1767603600", "31/01/2026", "2026-01-31T25:00"],
  ],
  [
    "traceparent",
    isTraceparent,
    [`00-${trace}`, `01-${trace}-more`],
    [`ff-${trace}`, `00-${trace}-more`, `00-${trace.replaceAll("b", "0")}`],
  ],
  ["tracestate", isTracestate, ["", "a=1,,b@c=x y", members(32)], ["a=", "a=b=c", "a=1,a=2", members(33)]],
  ["baggage", isBaggage, ["a=", "a = b ; c ; d=e=f, g=h"], ["", "a", "a;b=c", 'a="b"', "a=b,", "a=é"]],
])("%s", (_, isValid, good, bad) => {
  it("accepts", () => expect(good.filter((text) => !isValid(text))).toEqual([]));
  it("refuses", () => expect(bad.filter(isValid)).toEqual([]));
});

it("reads values that would overflow a backtracking stack", () => {
  const count = 3_000_000;
  expect(base64Problem("AAAA".repeat(count))).toBeUndefined();
  expect(uriProblem(`a://${"%41.".repeat(count)}/${"b/".repeat(count)}`)).toBeUndefined();
  expect(uriProblem(`a:${"%41/".repeat(count)} `)).toContain(`offset ${4 * count + 2}`);
});
