import { type CallToolResult, Tool } from "@mcp-schema/2025-11-25";
import { ElicitRequest, ElicitResult } from "@mcp-schema/2026-07-28";
import { failure, type ToolHandler, textResult } from "./toolbox.js";

const takesText = { type: "object", properties: { text: { type: "string" } }, required: ["text"] } as const;

const echo: ToolHandler = {
  tool: Tool.create({ name: "echo", description: "Answers with the text that it is given.", inputSchema: takesText }),
  call: ({ text }) => (typeof text === "string" ? textResult(text) : failure("text must be a string")),
};

const countWords: ToolHandler = {
  tool: Tool.create({
    name: "count_words",
    description: "Counts the words and lines of a text.",
    inputSchema: takesText,
    outputSchema: {
      type: "object",
      properties: { words: { type: "integer" }, lines: { type: "integer" } },
      required: ["words", "lines"],
    },
  }),
  call({ text }) {
    if (typeof text !== "string") return failure("text must be a string");
    const counts = { words: text.match(/\S+/g)?.length ?? 0, lines: text.match(/[^\n]+\n?|\n/g)?.length ?? 0 };
    return textResult(JSON.stringify(counts)).with({ structuredContent: counts });
  },
};

export const askName = ElicitRequest.create({
  params: {
    message: "Whom should I greet?",
    requestedSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
  },
});

const greet: ToolHandler = {
  tool: Tool.create({
    name: "greet",
    description: "Greets someone, and asks the user for a name if it is given none.",
    inputSchema: { type: "object", properties: { name: { type: "string" } } },
  }),
  questions: ({ name }) => (name === undefined ? { name: askName } : {}),
  call: ({ name }, answers) => greeting(name ?? acceptedName(answers.name)),
};

export function acceptedName(answer: unknown): unknown {
  return answer instanceof ElicitResult && answer.action === "accept" ? answer.content?.name : undefined;
}

export function greeting(name: unknown): CallToolResult {
  return typeof name === "string" ? textResult(`Hello, ${name}!`) : failure("no name was given as a string");
}

export const tools: readonly ToolHandler[] = [echo, countWords, greet];
