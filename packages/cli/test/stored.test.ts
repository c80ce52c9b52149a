import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { execute, report } from "./helpers.js";

// Released versions wrote these files. Every later one must read them whole, so never rewrite them.
const stored = (name: string) => fileURLToPath(new URL(`transcripts/${name}`, import.meta.url));

test("a transcript is read whole", async () => {
  const { found, summary } = await report(["lint"], readFileSync(stored("format-1.jsonl")));
  expect(found).toEqual(["1 stdio-only-messages", "8 result-matches-request /result/content/0/text"]);
  expect(summary.checked).toBe(7);
});

test("a transcript with named connections is read whole, each in its own revision", async () => {
  const text = readFileSync(stored("format-1-connections.jsonl"), "utf8");
  const { status, summary, stderr } = await report(["lint"], text);
  expect([status, summary.checked]).toEqual([0, text.trim().split("\n").length]);
  expect(stderr).toMatch(/using revision 2026-07-28.*using revision 2025-11-25/s);
});

test("a saved tool list is read whole", async () => {
  const path = stored("tool-list-1.json");
  expect((await execute(["validate", path])).stdout).toBe("No problems in 14 tools\n");
  const { status, stdout } = await execute(["diff", path, "-"], "[]");
  expect([status, stdout]).toEqual([1, expect.stringContaining(JSON.parse(readFileSync(path, "utf8")).tools[0].name)]);
});
