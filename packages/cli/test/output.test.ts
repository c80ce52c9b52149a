import { spawn } from "node:child_process";
import { once } from "node:events";
import { Writable } from "node:stream";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { excerpt } from "../src/output/excerpt.js";
import { ENV, execute, folder, jsonl, MAIN, NEW, report, save, tool } from "./helpers.js";

const AS_TOOL = ["validate", "--revision", NEW, "--type", "Tool"];
const RAW_CONTROL = /[^\P{Cc}\n]|[\u202e\u2028]/u;

test("a finding reads like a compiler's", async () => {
  const file = save("tool.json", JSON.stringify({ ...tool("a"), annotations: { readOnlyHint: "yes" } }, null, 2));
  const { status, stdout } = await execute([...AS_TOOL, file]);
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(/^tool\.json:7:21: error: \/annotations\/readOnlyHint: .*boolean/),
    ' 7 |     "readOnlyHint": "yes"',
    "   |                     ^^^^^",
    "   = schema (must)",
    `   = https://modelcontextprotocol.io/specification/${NEW}/schema#tool`,
    "",
    "1 error in 1 value",
    "",
  ]);
  expect(status).toBe(1);
});

test.each([
  ["wide characters", "天気".repeat(40)],
  ["emoji", "👩‍👩‍👧🇯🇵".repeat(3)],
  ["combining marks", "e\u0301".repeat(9)],
  ["escapes and tabs", "\t\u009b\u202e"],
  ["a million characters", "x".repeat(1e6)],
])("the caret stands under the fault after %s, within the width", (_name, filler) => {
  const { text, carets } = excerpt(
    { line: 1, lineText: `${filler}[誤り]${filler}`, column: 1, start: filler.length, length: 4 },
    60,
  );
  expect(carets).toBe(`${" ".repeat(stringWidth(text.slice(0, text.indexOf("[誤り]"))))}^^^^^^`);
  expect(stringWidth(text)).toBeLessThanOrEqual(60);
});

test("repeats are folded in text and listed in JSON", async () => {
  const input = jsonl(...Array.from({ length: 2000 }, (_, index) => tool(index)), { name: "a" });
  const { stdout } = await execute([...AS_TOOL, "-"], input);
  expect(stdout.match(/: error: /g)).toHaveLength(2);
  expect(stdout).toContain("<stdin>:1:9: 1,999 more like this (schema), on lines 2, 3, 4, 5, 6, …\n");
  expect(stdout).toContain("2,001 errors in 2,001 values\n");
  expect((await report(AS_TOOL, input)).findings).toHaveLength(2001);
});

test("findings that are all different stop at a limit, and are still counted", async () => {
  const keys = Array.from({ length: 300 }, (_, index) => String.fromCodePoint(0x4e00 + index));
  const input = jsonl(...keys.map((key) => ({ name: "a", inputSchema: { type: "object", properties: { [key]: 1 } } })));
  const { stdout } = await execute(["validate", "--revision", "2025-11-25", "--type", "Tool", "-"], input);
  expect(stdout).toContain("100 more findings of other kinds");
  expect(stdout).toContain("300 errors");
});

test.each(["text", "json"])(
  "control characters of the input, a file name or an argument stay out of %s",
  async (format) => {
    const nasty = "\u001b[2J\u0007\u009b\u007f\u202e\u2028\r";
    const keyed = { name: "a", inputSchema: { type: "object", properties: { [nasty]: 1 } } };
    const file = save(`a${nasty}.json`, `${jsonl(keyed, nasty)}${nasty}x\n`);
    for (const args of [[file, `gone${nasty}`], [`--${nasty}`], ["--type", nasty, file]]) {
      const { stdout, stderr } = await execute([
        "validate",
        "--revision",
        "2025-11-25",
        "--type",
        "Tool",
        "--format",
        format,
        ...args,
      ]);
      expect(stdout + stderr).toContain("\\u001b[2J");
      expect(stdout + stderr).not.toMatch(RAW_CONTROL);
    }
  },
);

test("colour is off in a pipe, and NO_COLOR outranks FORCE_COLOR", async () => {
  const isColored = async (env) => (await execute([...AS_TOOL, "-"], "{}", { env })).stdout.includes("\u001b[");
  expect(
    await Promise.all([{ CI: "1" }, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(isColored)),
  ).toEqual([false, true, false]);
});

test("a reader that leaves early causes no error and changes no exit status", async () => {
  const file = save("many.jsonl", jsonl(tool(1)).repeat(1500));
  const child = spawn(process.execPath, [MAIN, ...AS_TOOL, "--format", "json", file], { cwd: folder, env: ENV });
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, stderr]).toEqual([1, []]);
});

test.each([[[]], [["validate"]], [["lint"]], [["tap"]], [["diff"]]])("%j --help has examples", async (args) => {
  expect(await execute([...args, "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Examples:\n  mcp-schema "),
  });
});

test("output that cannot be written is no all-clear", async () => {
  const stdout = new Writable({ write: (_chunk, _encoding, done) => done(new Error("the disk is full")) });
  expect(await execute([...AS_TOOL, "-"], jsonl(tool("a")), { stdout })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot write the output: the disk is full"),
  });
});

test("--version is the package's", async () => {
  expect(await execute(["--version"])).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: "" });
});
