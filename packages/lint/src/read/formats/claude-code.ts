import { valueAt } from "@mcp-schema/core/internal";
import { partsOf, type Source } from "../text/source.js";
import { complaintItems } from "./complaints.js";
import type { Item } from "./item.js";
import type { LogEvent, LogFormat } from "./log-format.js";

/** As `claude --debug` prints it. */
const PREFIX = /^[^[{"]{0,64}\[(?:DEBUG|ERROR|WARN)\] MCP server "[^"]{1,200}":? /;
/** The log also has the server's standard error, whose words are no complaint of the host's. */
const LEAD =
  /^(?:Connection (?:error|failed(?: after \w+)?)|Ignoring non-JSON line on stdout|Failed to fetch \w+|Tool '[^']{0,200}' failed after [\w ]{1,16}): /;

export const claudeCode: LogFormat = {
  whyNothing: "Claude Code logs no messages, and this log has no complaint that shows a fault of the server",
  parse(line: string): LogEvent | undefined {
    const prefix = PREFIX.exec(line)?.[0];
    if (prefix === undefined) return undefined;
    const lead = LEAD.exec(line.slice(prefix.length))?.[0];
    if (!lead) return { server: "", kind: "status" };
    return { server: "", kind: "complaint", start: prefix.length + lead.length, end: line.length };
  },
};

/** Whether a value is an entry of a file in Claude Code's `mcp-logs-…` folders or, as in earlier versions, a list of them. */
export function isClaudeCodeLog(value: unknown): boolean {
  const entry = Array.isArray(value) ? value[0] : value;
  const has = (key: string): boolean => valueAt(entry, [key]) !== undefined;
  return has("timestamp") && has("sessionId") && (has("cwd") || keyOfText(entry) !== undefined) && !has("message");
}

export function claudeCodeItems(source: Source, value: unknown): Item[] {
  const entries = [value].flat();
  const pointers = entries.map((entry, index) => `${Array.isArray(value) ? `/${index}` : ""}/${keyOfText(entry)}`);
  return partsOf(source, pointers).flatMap((place, index) => {
    const text = String(valueAt(entries[index], [keyOfText(entries[index]) ?? ""]));
    const lead = LEAD.exec(text)?.[0];
    return lead ? complaintItems({ ...place, text: text.slice(lead.length), isDecoded: true }) : [];
  });
}

function keyOfText(entry: unknown): string | undefined {
  return ["debug", "error"].find((key) => typeof valueAt(entry, [key]) === "string");
}
