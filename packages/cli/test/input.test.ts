import { MAX_BYTES } from "@mcp-schema/lint/internal";
import { describe, expect, test } from "vitest";
import { execute, jsonl, NEW, report, run, save, tool } from "./helpers.js";

const AS_TOOL = ["validate", "--revision", NEW, "--type", "Tool"];

describe("a file as people save it", () => {
  const clean = jsonl(tool("a"), tool(5), tool("c"));

  test.each([
    ["a byte order mark", `\ufeff${clean}`],
    ["a mark on each line, as joined files have", clean.replace(/^\{/gm, "\ufeff{")],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["blank lines at the end", `${clean}\n \t\n\r\n`],
    ["no last newline", clean.trimEnd()],
  ])("%s changes nothing", async (_name, input) => {
    expect(await execute([...AS_TOOL, "-"], input)).toEqual(await execute([...AS_TOOL, "-"], clean));
  });

  test("blank lines count as lines and as nothing else", async () => {
    const { found, summary } = await report(AS_TOOL, `\n${clean.replaceAll("\n", "\n\n")}`);
    expect(found).toEqual(["4 schema /name"]);
    expect(summary.checked).toBe(3);
  });

  test.each([
    ["little-endian", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["big-endian", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["little-endian with no mark", Buffer.from(clean, "utf16le")],
    ["big-endian with no mark", Buffer.from(clean, "utf16le").swap16()],
  ])("UTF-16, %s, is named", async (_name, input) => {
    expect(await execute([...AS_TOOL, "-"], input)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("UTF-16"),
    });
  });

  test("one bad line does not hide the rest", async () => {
    const { status, found } = await report(
      AS_TOOL,
      `[INFO] starting\n${jsonl(tool(1))}{"name":\n${jsonl(tool(2))}{"na`,
    );
    expect(found).toEqual(["1 json", "2 schema /name", "3 json", "4 schema /name", "5 json"]);
    expect(status).toBe(1);
  });

  test("an empty, missing or folder input is not passed, and the other files are still checked", async () => {
    const { status, stdout, stderr } = await execute([
      ...AS_TOOL,
      save("empty.json", "\n"),
      "absent.json",
      ".",
      save("bad.json", "{}"),
    ]);
    expect(stderr).toMatch(/empty.json: is empty.*\n.*absent.json: .*no such file.*\n.*\.: .*directory/);
    expect(stdout).toContain("bad.json:1:1: error:");
    expect(status).toBe(1);
  });
});

test("a line past the limit is refused and the next is read", async () => {
  const input = Buffer.concat([
    Buffer.from('{"name":"'),
    Buffer.alloc(MAX_BYTES, "a"),
    Buffer.from(`"}\n${jsonl(tool(1))}`),
  ]);
  const { findings } = await report(AS_TOOL, input);
  expect(findings).toMatchObject([
    { line: 1, message: expect.stringContaining("128 MiB") },
    { line: 2, pointer: "/name" },
  ]);
});

test("a fault beside a long escaped string is placed in little memory", () => {
  const line = JSON.stringify({ name: "a", description: '"\\'.repeat(4e6), inputSchema: 5 });
  const args = [...AS_TOOL, "--format", "json", "-"];
  const { stdout } = run(args, `${line}\n${line.slice(0, -30)}`, { NODE_OPTIONS: "--max-old-space-size=200" });
  expect(JSON.parse(stdout).findings).toMatchObject([
    { line: 1, column: line.length - 1, pointer: "/inputSchema" },
    { line: 2, message: expect.stringContaining("cut off") },
  ]);
});
