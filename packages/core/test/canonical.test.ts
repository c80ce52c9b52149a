import { expect, test } from "vitest";
import { parseJson } from "../dist/index.js";
import { isEqual } from "../dist/internal.js";

test.each([
  [2 ** 60, "1152921504606847000", true],
  [-(2 ** 60), "-1152921504606847000", true],
  [2 ** 53, "9007199254740992", true],
  [1e30, `1${"0".repeat(30)}`, true],
  [2 ** 53, "9007199254740993", false],
  [2 ** 60, "1152921504606846976", false],
])("the number %d equals the digits %s only if JSON writes it so: %s", (value, digits, isSame) => {
  expect(isEqual([value], parseJson(`[${digits}]`))).toBe(isSame);
});
