import { Tool as OldTool } from "@mcp-schema/2025-11-25";
import { type CallToolResult, type ListToolsResult, Tool as NewTool } from "@mcp-schema/2026-07-28";
import type { JsonObject, ValidationError } from "@mcp-schema/core";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { expectTypeOf, test } from "vitest";
import { z } from "zod";
import { checkPortability, compileTool, defineTool } from "../src/index.js";

type Arguments = { city: string; days: number } | undefined;

test("arguments have the library's output type", () => {
  const zod = defineTool({ name: "a", input: z.object({ city: z.string(), days: z.number().default(1) }) });
  const ark = defineTool({ name: "a", input: type({ city: "string", days: "number = 1" }) });
  const input = toStandardJsonSchema(v.object({ city: v.string(), days: v.optional(v.number(), 1) }));
  expectTypeOf(zod.checkArguments().value).toEqualTypeOf<Arguments>();
  expectTypeOf(ark.checkArguments().value).toEqualTypeOf<Arguments>();
  expectTypeOf(defineTool({ name: "a", input }).checkArguments().value).toEqualTypeOf<Arguments>();
  expectTypeOf(defineTool({ name: "a" }).checkArguments().value).toEqualTypeOf<JsonObject | undefined>();
  const checked = zod.checkArguments({});
  if (checked.ok) expectTypeOf(checked.value.city).toBeString();
  else expectTypeOf(checked.error).toEqualTypeOf<ValidationError>();
});

test("toResult takes the output's type", () => {
  const { toResult } = defineTool({ name: "a", output: z.object({ n: z.number() }) });
  expectTypeOf(toResult({ n: 1 }).structuredContent.n).toBeNumber();
  // @ts-expect-error: n is a number
  toResult({ n: "" });
});

test("both revisions take the tool", () => {
  const { tool } = defineTool({ name: "a", icons: [{ src: "a:b", theme: "dark" }], output: z.object({}) });
  expectTypeOf(OldTool.create(tool)).toEqualTypeOf<OldTool>();
  expectTypeOf(NewTool.create(tool)).toEqualTypeOf<NewTool>();
});

test("a wrong definition does not compile", () => {
  // @ts-expect-error: Valibot's schemas need toStandardJsonSchema
  defineTool({ name: "a", input: v.object({}) });
  // @ts-expect-error: a misspelt field
  defineTool({ name: "a", descripton: "" });
});

test("records and literals are tools", () => {
  const result = {} as CallToolResult;
  expectTypeOf(compileTool({} as OldTool).checkResult(result).value).toEqualTypeOf<CallToolResult | undefined>();
  compileTool({} as NewTool);
  compileTool({ name: "a", title: "A", inputSchema: { type: "object" } });
  checkPortability({} as ListToolsResult, { hosts: ["openai"] });
});
