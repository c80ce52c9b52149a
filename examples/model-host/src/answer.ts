import { adaptTools, toolError } from "@mcp-schema/tools";
import type { Client } from "@modelcontextprotocol/client";
import type { OpenAI } from "openai";

/** Lets a model answer a question with the tools of an MCP server. */
export async function answer(question: string, server: Client, openai: OpenAI, model: string): Promise<string> {
  const adapted = adaptTools(await server.listTools(), { host: "openai-strict" });
  let input: OpenAI.Responses.ResponseInput = [{ role: "user", content: question }];
  let previous_response_id: string | null = null;
  for (let turn = 0; turn < 10; turn++) {
    const response: OpenAI.Responses.Response = await openai.responses.create({
      model,
      input,
      previous_response_id,
      tools: adapted.declarations,
    });
    const calls = response.output.filter((item) => item.type === "function_call");
    if (calls.length === 0) return response.output_text;
    input = [];
    for (const call of calls) {
      const checked = adapted.fromModel(call);
      const result = checked.ok ? await server.callTool(checked.value) : toolError(checked.error);
      input.push({ type: "function_call_output", call_id: call.call_id, output: JSON.stringify(result.content) });
    }
    previous_response_id = response.id;
  }
  throw new Error("the model gave no answer in ten turns");
}
