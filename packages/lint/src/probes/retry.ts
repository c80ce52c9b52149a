import { forVersion } from "@mcp-schema/all";
import { McpSchemaError } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { type Answer, needsInput } from "./answers.js";

/**
 * The params that repeat a request and decline all that its answer asks. Undefined if the answer is final, asks for what
 * cannot be declined, or is not valid, which the rules report.
 */
export function decliningRetry(request: unknown, answer: Answer): object | undefined {
  const questions = Object.entries(valueAt(answer.result, ["inputRequests"]) ?? {});
  if (!needsInput(answer) || questions.some(([, each]) => valueAt(each, ["method"]) !== "elicitation/create"))
    return undefined;
  const inputResponses = Object.fromEntries(questions.map(([key]) => [key, { action: "decline" }]));
  const toRetry = forVersion("2026-07-28").toRetry as (...args: unknown[]) => unknown;
  try {
    return valueAt(toRetry(request, answer.result, { id: "retry", inputResponses }), ["params"]) as object;
  } catch (error) {
    if (error instanceof McpSchemaError) return undefined;
    throw error;
  }
}
