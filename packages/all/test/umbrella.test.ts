import { execFileSync } from "node:child_process";
import * as v25 from "@mcp-schema/2025-11-25";
import * as v26 from "@mcp-schema/2026-07-28";
import { forVersion, isRevision, REVISIONS, UnsupportedRevisionError } from "@mcp-schema/all";
import { loadVersion } from "@mcp-schema/all/lazy";
import { expect, test } from "vitest";

test("an exact identifier gives that revision", async () => {
  expect(REVISIONS).toEqual(["2025-11-25", "2026-07-28"]);
  expect(forVersion("2025-11-25").Tool).toBe(v25.Tool);
  expect((await loadVersion("2026-07-28")).Tool).toBe(v26.Tool);
  for (const each of REVISIONS) expect(forVersion(each).revision).toBe(each);
});

test.each([
  "2025-06-18",
  "latest",
  " 2026-07-28",
  "2026-07-28\n",
  "",
  "__proto__",
  undefined,
  null,
  2026,
  [["2026-07-28"]],
])("%j is refused", async (version) => {
  expect(isRevision(version)).toBe(false);
  expect(() => forVersion(version)).toThrow(UnsupportedRevisionError);
  await expect(loadVersion(version)).rejects.toMatchObject({ code: "unsupported_revision", supported: REVISIONS });
});

test("the refusal keeps the identifier and quotes it safely", async () => {
  const requested = `\u001b[2J${"9".repeat(1000)}`;
  const error = await loadVersion(requested).catch((each) => each);
  expect(error.requested).toBe(requested);
  expect(error.message).toMatch(
    /^unsupported protocol version "\\u001b\[2J9{60}…"; supported: 2025-11-25, 2026-07-28$/,
  );
});

test("the lazy entry loads one revision alone", () => {
  const hook = `export function resolve(name, context, next) {
    if (name === "@mcp-schema/2025-11-25") throw new Error("loaded");
    return next(name, context);
  }`;
  const program = `(await import("node:module")).register("data:text/javascript," + encodeURIComponent(${JSON.stringify(hook)}));
    const { loadVersion } = await import("@mcp-schema/all/lazy");
    console.log((await loadVersion("2026-07-28")).revision, await loadVersion("2025-11-25").catch((error) => error.message));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd: import.meta.dirname });
  expect(`${output}`).toBe("2026-07-28 loaded\n");
});

test("each revision exports all its definitions", () => {
  expect([v25.definitionNames.length, v26.definitionNames.length]).toEqual([145, 155]);
  for (const schema of [v25, v26]) {
    for (const name of schema.definitionNames) expect(schema.definition(name)).toBe(schema[name]);
    for (const name of ["revision", "constructor", "tool", undefined]) {
      expect(() => schema.definition(name)).toThrow(schema.UnavailableError);
    }
  }
  expect(() => v25.definition("DiscoverResult")).toThrow('2025-11-25 has no definition "DiscoverResult"');
});

test("a method of the other revision is refused as such", () => {
  for (const [here, there] of [
    [v25, v26],
    [v26, v25],
  ]) {
    const foreign = there.methods.filter(({ method }) => !here.methods.some((each) => each.method === method));
    expect(foreign.length).toBeGreaterThan(0);
    for (const { method } of foreign) {
      const { error } = here.safeDecodeMessage({ jsonrpc: "2.0", id: 1, method }, { from: "client" });
      expect(error.message).toBe(
        `"${method}" is not a method of ${here.revision}; it belongs to revision ${there.revision}`,
      );
    }
  }
});

test("a record of one revision is revalidated by the other", () => {
  const modern = v26.CallToolResult.create({ content: [{ type: "text", text: "a" }] });
  const older = v25.CallToolResult.fromValue(modern);
  expect(older.content[0]).toBeInstanceOf(v25.TextContent);
  expect(older).not.toBeInstanceOf(v26.CallToolResult);
  expect(older.get("resultType")).toBe("complete");
  expect(v25.CallToolResult.isValid(modern.with({ structuredContent: [] }))).toBe(false);
});
