import { ElicitRequest, ElicitResult } from "@mcp-schema/2026-07-28";
import { defineForm, defineTool, toolError } from "@mcp-schema/tools";
import { z } from "zod";
import { type ToolHandler, type ToolOutput, textResult } from "./handler.js";

const takesText = z.object({ text: z.string() });

const echo: ToolHandler<{ text: string }> = {
  contract: defineTool({ name: "echo", description: "Answers with the text that it is given.", input: takesText }),
  call: ({ text }) => textResult(text),
};

const countWords: ToolHandler<{ text: string }> = {
  contract: defineTool({
    name: "count_words",
    description: "Counts the words and lines of a text.",
    input: takesText,
    output: z.object({ words: z.int(), lines: z.int() }),
  }),
  call({ text }) {
    const counts = { words: text.match(/\S+/g)?.length ?? 0, lines: text.match(/[^\n]+\n?|\n/g)?.length ?? 0 };
    return this.contract.toResult(counts);
  },
};

const { requestedSchema, checkAnswer } = defineForm(z.object({ name: z.string() }));
export const askName = ElicitRequest.create({ params: { message: "Whom should I greet?", requestedSchema } });

export function greetFrom(answer: unknown): ToolOutput {
  if (!(answer instanceof ElicitResult) || answer.action !== "accept") return toolError("No name was given.");
  const checked = checkAnswer(answer.content);
  return checked.ok ? textResult(`Hello, ${checked.value.name}!`) : toolError(checked.error);
}

const greet: ToolHandler<{ name?: string | undefined }> = {
  contract: defineTool({
    name: "greet",
    description: "Greets someone, and asks the user for a name if it is given none.",
    input: z.object({ name: z.string().optional() }),
  }),
  questions: ({ name }) => (name === undefined ? { name: askName } : {}),
  call: ({ name }, answers) => (name === undefined ? greetFrom(answers.name) : textResult(`Hello, ${name}!`)),
};

export const tools: readonly ToolHandler[] = [echo, countWords, greet];
