import type { Anthropic } from "@anthropic-ai/sdk";
import type { FunctionCall, FunctionDeclaration } from "@google/genai";
import type { ListToolsResult } from "@mcp-schema/2026-07-28";
import type { OpenAI } from "openai";
import { expectTypeOf, test } from "vitest";
import { adaptTools, type Host } from "../../src/index.js";

declare const list: ListToolsResult;

test("declarations are what each vendor's SDK takes", () => {
  adaptTools(list, { host: "openai" }).declarations satisfies OpenAI.Responses.Tool[];
  adaptTools(list, { host: "openai-strict" }).declarations satisfies OpenAI.Responses.FunctionTool[];
  adaptTools(list, { host: "moonshot" }).declarations satisfies OpenAI.ChatCompletionTool[];
  adaptTools(list, { host: "anthropic" }).declarations satisfies Anthropic.Tool[];
  adaptTools(list, { host: "anthropic-strict" }).declarations satisfies Anthropic.Tool[];
  adaptTools(list, { host: "gemini" }).declarations satisfies FunctionDeclaration[];
  // @ts-expect-error Anthropic's are not OpenAI's.
  adaptTools(list, { host: "anthropic" }).declarations satisfies OpenAI.Responses.Tool[];
  expectTypeOf(adaptTools(list, { host: "cursor" }).declarations).toEqualTypeOf<undefined>();
  expectTypeOf(adaptTools(list, { host: "cursor" as Host }).declarations).toBeNullable();
});

test("fromModel takes each vendor's call", () => {
  const { fromModel } = adaptTools(list, { host: "openai" });
  expectTypeOf(fromModel).toBeCallableWith({} as OpenAI.Responses.ResponseFunctionToolCall);
  const [use, call] = [{} as Anthropic.ToolUseBlock, {} as FunctionCall];
  expectTypeOf(fromModel).toBeCallableWith({ name: use.name, arguments: use.input });
  expectTypeOf(fromModel).toBeCallableWith({ name: call.name, arguments: call.args });
});
