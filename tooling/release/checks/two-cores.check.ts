import { beforeAll, expect, test } from "vitest";
import { evaluate, installTarballs } from "./support/project.js";

let project: string;
beforeAll(async () => {
  project = await installTarballs("npm", ["2025-11-25", "2026-07-28"], ["--install-strategy=nested"]);
});

async function resultOf(body: string): Promise<unknown> {
  const source = `
    import * as a from "@mcp-schema/2025-11-25";
    import * as b from "@mcp-schema/2026-07-28";
    const text = '{"name":"t","inputSchema":{"type":"object","maximum":9223372036854775807},"toJSON":1}';
    console.log(JSON.stringify((() => { ${body} })()));`;
  return JSON.parse(await evaluate(project, source));
}

test("each revision has its own copy of core", async () => {
  expect(await resultOf("return a.ValidationError === b.ValidationError")).toBe(false);
});

test("an error is an instance of the other copy's class, and of no sibling", async () => {
  const body = `
    const { error } = a.Tool.safeFromJson("{}");
    return [b.McpSchemaError, b.ValidationError, b.JsonError].map((type) => error instanceof type);`;
  expect(await resultOf(body)).toEqual([true, true, false]);
});

test("a record crosses over with its digits and its hidden keys", async () => {
  const body = `
    const tool = a.Tool.fromJson(text);
    const nested = b.ListToolsResult.create({ tools: [tool], ttlMs: 0, cacheScope: "private" }).tools[0];
    return [tool, b.Tool.fromValue(tool), nested].map((each) => b.stringify(each) === text);`;
  expect(await resultOf(body)).toEqual([true, true, true]);
});

test("one copy answers the other's MessageError", async () => {
  const body = `
    const { error } = a.safeDecodeMessage('{"jsonrpc":"2.0","id":3,"method":"tools/call"}', { from: "client" });
    return b.toErrorResponse(error);`;
  expect(await resultOf(body)).toMatchObject({
    id: 3,
    error: { code: -32602, data: { issues: [{ pointer: "/params" }] } },
  });
});
