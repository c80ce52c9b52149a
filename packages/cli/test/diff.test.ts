import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { execute, jsonl, NEW, OLD, response, save, tool } from "./helpers.js";

const diff = async (...args: string[]) => JSON.parse((await execute(["diff", ...args, "--format", "json"])).stdout);
const byName = (changes) => Object.fromEntries(changes.map((change) => [change.name, change]));

test("methods, definitions and fields are added, removed and changed", async () => {
  const { methods, definitions } = await diff(OLD, NEW);
  expect(byName(methods)).toMatchObject({
    "server/discover": { change: "added" },
    initialize: { change: "removed" },
    "roots/list": { change: "changed", after: expect.stringContaining("embedded") },
  });
  const named = byName(definitions);
  expect(named).toMatchObject({ DiscoverResult: { change: "added" }, Task: { change: "removed" } });
  expect(named).not.toHaveProperty("Role");
  expect(byName(named.CallToolResult.fields)).toMatchObject({
    resultType: { change: "added", after: "required string" },
    structuredContent: { change: "changed", before: "optional object", after: "optional any" },
  });
  expect(byName(named.CancelledNotificationParams.fields).requestId).toMatchObject({
    before: "optional RequestId",
    after: "required RequestId",
  });
  expect(byName(named.CompleteResult.fields)["completion.values"].after).toBe("required string[..100]");
  expect(byName(named.ClientRequest.fields)["| PingRequest"].change).toBe("removed");
  const count = (kind) => definitions.filter(({ change }) => change === kind).length;
  expect(count("added") - count("removed")).toBe(155 - 145);
});

test("the other order mirrors it", async () => {
  const mirror = { added: "removed", removed: "added", changed: "changed" };
  const flip = ({ name, change, before, after, fields }) => ({
    name,
    change: mirror[change],
    before: after,
    after: before,
    fields: fields?.map(flip),
  });
  expect((await diff(NEW, OLD)).definitions).toEqual((await diff(OLD, NEW)).definitions.map(flip));
});

test("one definition brings the changes in what it uses, and no others", async () => {
  const { status, stdout } = await execute(["diff", OLD, NEW, "CallToolRequest"]);
  expect(stdout).toMatch(/~ CallToolRequestParams\n(.*\n)* +- task: optional TaskMetadata/);
  expect(stdout).not.toMatch(/ListToolsResult|Methods/);
  expect(status).toBe(0);
});

test("a definition of one revision alone lists its fields", async () => {
  expect((await execute(["diff", OLD, NEW, "DiscoverResult"])).stdout).toContain(
    "+ supportedVersions: required string[]",
  );
});

test("no difference is said", async () => {
  expect((await execute(["diff", NEW, NEW])).stdout).toBe(`No differences between ${NEW} and ${NEW}\n`);
});

describe("two files of tools", () => {
  const search = (properties) => ({ name: "search", inputSchema: { type: "object", properties, required: ["query"] } });
  const [query, limit] = [{ type: "string" }, (maximum) => ({ type: "integer", maximum })];
  const before = [search({ query, limit: limit(100) }), tool("reindex")];
  const after = [search({ query, limit: limit(50), sort: query })];
  const file = (name: string, value: unknown) => save(name, JSON.stringify(value, null, 2));
  const [older, newer] = [file("old.json", before), file("new.json", after)];

  test("a breaking change exits 1, with the text that the manual shows", async () => {
    const { status, stdout } = await execute(["diff", older, newer]);
    const manual = readFileSync(new URL("../../../docs/command/diff.md", import.meta.url), "utf8");
    expect(manual).toContain(`$ mcp-schema diff old.json new.json\n${stdout}\`\`\``);
    expect(status).toBe(1);
  });

  test("JSON has pointers, witnesses and counts", async () => {
    const { changes, ...rest } = await diff(older, newer);
    expect(rest).toEqual({ from: older, to: newer, summary: { breaking: 2, unknown: 0, compatible: 1 } });
    expect(changes[0]).toMatchObject({
      pointer: "/inputSchema/properties/limit/maximum",
      witness: { arguments: { query: "a", limit: 51 } },
    });
  });

  test.each([
    ["a list result", JSON.stringify({ tools: before })],
    ["a response", JSON.stringify(response(1, { tools: before }))],
    [
      "the pages of a listing",
      jsonl(...before.map((each, id) => response(id, { tools: [each], ...(id === 0 && { nextCursor: "2" }) }))),
    ],
    ["a byte order mark and CRLF", `\ufeff${JSON.stringify(before, null, 2).replaceAll("\n", "\r\n")}`],
  ])("%s on standard input is the same list", async (_name, text) => {
    expect(await execute(["diff", older, "-"], text)).toMatchObject({ status: 0, stdout: "No changes to the tools\n" });
  });

  test("an unknown change exits 2", async () => {
    const patterned = file("patterned.json", search({ query: { ...query, pattern: "(?i)b" } }));
    const args = ["diff", file("plain.json", search({ query })), patterned];
    expect(await execute(args)).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("1 change: 1 unknown"),
      stderr: expect.stringContaining("cannot tell whether 1 change would break"),
    });
  });

  test("a dangling reference in the later schema exits 1", async () => {
    const dangling = file("dangling.json", search({ query: { $ref: "#/$defs/gone" } }));
    expect(await execute(["diff", file("plain.json", search({ query })), dangling])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("#/$defs/gone"),
    });
  });

  test.each(["text", "json"])("a credential in a schema is masked in %s, and the change is not", async (format) => {
    const keyed = (key, more) => search({ query, api_key: { type: "string", default: key, ...more } });
    const files = [file("a.json", keyed("zq7Xk9zq7Xk9")), file("b.json", keyed("zq7Yk8zq7Yk8", { minLength: 2 }))];
    const { stdout } = await execute(["diff", "--format", format, ...files]);
    expect(stdout).toMatch(/api_key.*minLength/);
    expect(stdout).not.toContain("zq7");
  });

  test("a name cannot steer the terminal", async () => {
    const { stdout } = await execute(["diff", file("escape.json", tool("a\u001b[2J\nb")), file("none.json", [])]);
    expect(stdout).toContain("  a\\u001b[2J\\u000ab\n");
  });

  test.each([
    ["missing.json", /missing\.json.*no such file/],
    [save("cut.json", JSON.stringify(before).slice(0, -9)), /cut\.json.*not JSON/],
    [file("other.json", { dependencies: {} }), /other\.json.*holds no tools/],
    [file("manifest.json", { name: "my-package" }), /manifest\.json.*inputSchema/],
    [file("page.json", { tools: before, nextCursor: "2" }), /page\.json.*nextCursor/],
    [file("empty-cursor.json", response(1, { tools: before, nextCursor: "" })), /nextCursor/],
    [NEW, /two files of tools, or two revisions/],
    ["2024-11-05", /exactly 2025-11-25 and 2026-07-28/],
  ])("%s cannot be used", async (name, reason) => {
    expect(await execute(["diff", older, name])).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(reason),
    });
  });
});
