import { checkPortability, type PortabilityFinding } from "@mcp-schema/tools";
import { cached } from "../embedded-schema.js";
import type { Field } from "../field.js";
import { type Check, maxFindingsPerRuleAndLine, type Rule } from "../rule.js";

const source = "server/tools#tool";
/** These hosts cover every limit below. If several have a limit, the finding names the first. */
const hosts = ["vscode", "anthropic", "openai"];
const findingsByTool = new WeakMap<Field, readonly PortabilityFinding[]>();

/** Each place at which a host refuses the tool for this limit of `checkPortability`. */
function refusedFor(limit: string): Record<string, Check> {
  return {
    Tool: (tool) => {
      const findings = cached(findingsByTool, tool, () => checkPortability([tool.value], { hosts }));
      const places = new Set<string>();
      return findings
        .filter(({ id, level }) => id === limit && level === "refused")
        .slice(0, maxFindingsPerRuleAndLine)
        .filter(({ pointer }) => places.size < places.add(pointer).size)
        .map(({ pointer, message }) => tool.resolve(pointer).fault(message));
    },
  };
}

/** The two legal shapes of a schema that most hosts refuse. `checkPortability` has each host's other limits. */
export const hostAdvice: readonly Rule[] = [
  {
    id: "tool-array-has-items",
    level: "should",
    summary: "An array in an `inputSchema` has `items`; VS Code and model APIs refuse other tools.",
    source,
    on: refusedFor("array-without-items"),
  },
  {
    id: "tool-schema-root-plain",
    level: "should",
    summary: "An `inputSchema` has no `anyOf`, `oneOf`, `allOf`, `not` or `enum` at its root; model APIs refuse these.",
    source,
    on: refusedFor("root-combinator"),
  },
];
