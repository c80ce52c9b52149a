import { expect, test } from "vitest";
import { pageJudge } from "../src/probes/pages.js";

test.each([
  { size: 0, msEach: 0, pages: 5000, level: "must" },
  { size: 49, msEach: 0, pages: 1021, level: "must" },
  { size: 5000, msEach: 0, pages: 10, level: "should" },
  { size: 1, msEach: 1000, pages: 31, level: "should" },
])("endless pages of $size items and $msEach ms are given up after $pages", ({ size, msEach, pages, level }) => {
  const [judge, items] = [pageJudge("tools/list"), Array(size).fill({})];
  const faults = Array.from({ length: pages }, (_, n) => judge(items, `${n}`, (n + 1) * msEach));
  expect(faults.findIndex(Boolean)).toBe(pages - 1);
  expect(faults.at(-1)).toMatchObject({ rule: "pages-end", level, pointer: "/result/nextCursor" });
});
