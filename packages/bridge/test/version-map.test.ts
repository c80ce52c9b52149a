import { versionMap } from "@mcp-schema/bridge";
import { UnsupportedRevisionError } from "@mcp-schema/core";
import { expect, test } from "vitest";
import { thrownBy } from "./support.js";

const revisionFor = versionMap({ "2025-06-18": "2025-11-25", "2026-07-28": "2026-07-28" });

test("gives the revision that the table names", () => {
  expect(revisionFor("2025-06-18")).toBe("2025-11-25");
  expect(revisionFor("2026-07-28")).toBe("2026-07-28");
});

test.each(["2025-11-25", " 2025-06-18", "latest", "", "__proto__", "constructor", undefined, null, [["2025-06-18"]]])(
  "refuses %j",
  (version) => {
    const error = thrownBy(() => revisionFor(version));
    expect(error).toBeInstanceOf(UnsupportedRevisionError);
    expect(error.supported).toEqual(["2025-06-18", "2026-07-28"]);
  },
);

test("refuses a table that names an unknown revision", () => {
  expect(thrownBy(() => versionMap({ old: "2025-06-18" })).requested).toBe("2025-06-18");
});

test("ignores later edits to the table", () => {
  const table = { a: "2025-11-25" };
  const lookUp = versionMap(table);
  table.b = "2025-11-25";
  expect(() => lookUp("b")).toThrow(UnsupportedRevisionError);
});
