import { REVISIONS } from "@mcp-schema/all";
import { expect, test } from "vitest";
import { bundleSize } from "../src/size.js";

test.each(REVISIONS)("%s stays within its bundle budgets", (revision) => {
  const from = `from "@mcp-schema/${revision}";`;
  expect(bundleSize(`export * ${from}`)).toBeLessThanOrEqual(23_000);
  expect(bundleSize(`import * as schema ${from} globalThis.schema = schema;`)).toBeLessThanOrEqual(23_000);
  expect(bundleSize(`export { Tool } ${from}`)).toBeLessThanOrEqual(7_000);
});
