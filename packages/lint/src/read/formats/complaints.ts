import { REVISIONS } from "@mcp-schema/all";
import { quote } from "@mcp-schema/core";
import { type Field, parsed } from "../../field.js";
import { rules } from "../../rule-list.js";
import type { Level } from "../../types.js";
import type { Source } from "../text/source.js";
import { scanBrackets } from "../text/strings.js";
import type { Item } from "./item.js";
import { payloadItems } from "./payload.js";

/** The words of `JSON.parse` in Node, of which only some quote what the host read. */
export const NOT_JSON =
  /^(?:(?:Unexpected token '.{1,2}', )?(?:\.\.\.)?"(.{0,64}?)"(?:\.\.\.)? is not valid JSON|(?:Unexpected|Expected|Unterminated|Bad|No number) .{0,64}JSON (?:at position \d+|input))/;
/** The same in Bun, on which Claude Code runs. */
const NOT_JSON_IN_BUN = /^JSON Parse error: (?:[\w ]{1,32} ["'](.{1,64})["'])?/;

/**
 * The items for what a host says of a message that it did not log. The words are those of the official TypeScript
 * client, which most hosts use. `source` holds them alone.
 */
export function complaintItems(source: Source): Item[] {
  const text = source.text.replace(/^(?:\w*Error: |MCP error -\d+: )+/, "");
  const [notJson, quoted = "…"] = NOT_JSON.exec(text) ?? NOT_JSON_IN_BUN.exec(text) ?? [];
  // A web page is a reply over HTTP, often from a step of signing in.
  if (notJson) return quoted.startsWith("<") ? [] : payloadItems({ source, value: quoted }, { from: "server" });
  const [rule, level, message] = faultIn(text) ?? [];
  if (!rule || !level || !message) return [];
  const links = rules.find(({ id }) => id === rule)?.links;
  const link = REVISIONS.map((revision) => links?.[revision]).find(Boolean);
  return [{ rule, level, message, link, from: "server", source, at: { offset: 0, length: source.text.length } }];
}

function faultIn(text: string): [rule: string, level: Level, message: string] | undefined {
  const start = Math.max(text.search(/[[{]/), 0);
  const value = parsed(text.slice(start, start + (scanBrackets(text.slice(start), 0).end ?? 0)));
  if (text.startsWith("Received a progress notification for an unknown token")) {
    const token = value.at(["params", "progressToken"]);
    const message = `the host got progress under ${token.exists ? `the token ${token.shown}` : "a token"} that no open request had; use the request's token, and send no progress after the response`;
    return ["progress-token-known", "must", message];
  }
  if (text.startsWith("Received a response for an unknown message ID")) {
    const id = value.get("id");
    const lead = `the host got a response${id.exists ? ` with the id ${id.shown}` : ""} that no open request had`;
    // The client forgets a request that has timed out, so its result may be late and not wrong.
    return id.number !== undefined && value.has("result")
      ? ["response-id-matches-request", "should", `${lead}; it is a second response, or came after a timeout`]
      : ["response-id-matches-request", "must", `${lead}; answer each request once, and no notification`];
  }
  if (/^Tool \S+ has an output schema but did not return structured content/.test(text))
    return ["tool-output-present", "must", "the host got no structuredContent from a tool that has an output schema"];
  const [, mismatch] = /^Structured content does not match the tool's output schema: (.*)/.exec(text) ?? [];
  if (mismatch) return ["tool-output-matches-schema", "must", `the host refused structuredContent: ${quote(mismatch)}`];
  const issue = text.startsWith("[") ? firstIssue(value) : undefined;
  if (!issue) return undefined;
  const path = issue
    .get("path")
    .items()
    .map((key) => key.value);
  const place = path.length > 0 ? ` at ${quote(path.join("."))}` : "";
  return ["schema", "must", `the host refused a message${place}: ${issue.get("message").shown}`];
}

/** The client's schemas are Zod's, whose error is a list of issues. */
function firstIssue(issues: Field): Field | undefined {
  return issues.items().find((issue) => issue.has("code") && issue.has("path") && issue.has("message"));
}
