import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("the tour talks to both real servers and refuses the broken reply", async () => {
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--import", "tsx", "src/main.ts"], { cwd });
  expect(stderr).toBe("");
  const results = stdout.split("\n").filter((line) => /Result: |refused/.test(line));
  expect(results).toEqual([
    "  ← InitializeResult: mcp-servers/everything speaks 2025-11-25",
    expect.stringMatching(/^ {2}← ListToolsResult: echo, .* and \d+ more$/),
    expect.stringMatching(/^ {2}← CallToolResult: .*\b42\b/),
    "  ← DiscoverResult: word-counter speaks 2026-07-28",
    expect.stringContaining("← ListToolsResult: count-words ("),
    '  ← CallToolResult: {"words":4}',
    expect.stringContaining("refused: /result/content/1/mimeType: "),
  ]);
});
