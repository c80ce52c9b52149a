import { parseJson } from "@mcp-schema/core";
import { embeddedSchema } from "../embedded/embedded-schema.js";
import { canonical, type Fault, type Field, repeats, show } from "../field.js";
import type { Line } from "../line.js";
import { type Check, in2026, inBoth, type Rule } from "../rule.js";
import { isFirstPage } from "../state/listing.js";
import type { Call } from "../state/requests.js";

/** The listed tool or prompt that a request names. */
export function listedFor(call: Call | undefined): Field | undefined {
  return call?.listing?.find(call.params.get("name"));
}

/** Whether a request names a tool or prompt that a complete, current listing lacks. */
export function isUnlisted(call: Call | undefined): boolean {
  return !!call?.listing?.complete && call.params.get("name").string !== undefined && !listedFor(call);
}

export function uniqueNames(key: "tools" | "prompts"): Check {
  return (result, line, { session }) => {
    const { latest } = session[key];
    const earlierPages = latest?.isContinuedBy(line) ? latest : undefined;
    const names = result
      .get(key)
      .items()
      .map((item) => item.get("name"));
    const repeated = new Set([...names.filter((name) => earlierPages?.find(name)), ...repeats(names)]);
    return [...repeated].map((name) => name.fault(`the name ${name.shown} is listed twice`));
  };
}

/** Where the `structuredContent` of a successful result breaks the tool's `outputSchema`. */
export function outputMismatch(result: Field, tool: Field | undefined, line: Line): Fault | undefined {
  const content = result.get("structuredContent");
  if (!content.exists || failed(result)) return undefined;
  const mismatch = embeddedSchema(tool?.get("outputSchema"))?.mismatch(content, line);
  return mismatch?.at.fault(`by the tool's "outputSchema", this ${mismatch.problem}`);
}

function failed(result: Field): boolean {
  return result.get("isError").value === true;
}

function parsesTo(text: string, expected: string): boolean {
  try {
    return canonical(parseJson(text)) === expected;
  } catch {
    return false;
  }
}

export const toolRules: readonly Rule[] = [
  {
    id: "tool-name-length",
    level: "should",
    summary: "Tool names are from 1 to 128 characters long.",
    sources: inBoth("server/tools#tool-names"),
    on: {
      Tool: (tool) => {
        const name = tool.get("name");
        return !/^.{1,128}$/su.test(name.string ?? "x") && name.fault("the name is not 1 to 128 characters long");
      },
    },
  },
  {
    id: "tool-name-characters",
    level: "should",
    summary: "Tool names are made of `A-Z`, `a-z`, `0-9`, `_`, `-` and `.`.",
    sources: inBoth("server/tools#tool-names"),
    on: {
      Tool: (tool) => {
        const name = tool.get("name");
        const character = /[^\w.-]/u.exec(name.string ?? "")?.[0];
        return character !== undefined && name.fault(`the name ${name.shown} contains ${show(character)}`);
      },
    },
  },
  {
    id: "tool-name-unique",
    level: "should",
    summary: "A tool's name appears once across the pages of a listing.",
    sources: inBoth("server/tools#tool-names"),
    on: { ListToolsResult: uniqueNames("tools") },
  },
  {
    id: "tool-order-stable",
    level: "should",
    summary: "The same tools are always listed in the same order.",
    sources: in2026("server/tools#capabilities"),
    on: {
      ListToolsResult: (result, line, { session: { tools } }) => {
        const earlierPages = tools.latest?.isContinuedBy(line) ? tools.latest : undefined;
        const isWhole = (earlierPages?.fromFirstPage ?? isFirstPage(line)) && !result.has("nextCursor");
        if (!isWhole || !tools.lastComplete?.complete) return undefined;
        const page = result.get("tools");
        const now = new Set([
          ...(earlierPages?.items.keys() ?? []),
          ...page.items().map((tool) => tool.get("name").string),
        ]);
        const before = [...tools.lastComplete.items.keys()];
        const sameTools = now.size === before.length && before.every((name) => now.has(name));
        const reordered = sameTools && [...now].some((name, index) => name !== before[index]);
        return reordered && page.fault("the same tools were listed in another order before");
      },
    },
  },
  {
    id: "structured-content-mirrored",
    level: "should",
    summary: "For older clients, a text block holds the JSON of `structuredContent`.",
    sources: inBoth("server/tools#structured-content"),
    on: {
      CallToolResult: (result) => {
        const structured = result.get("structuredContent");
        if (!structured.exists) return undefined;
        const expected = canonical(structured.value);
        const blocks = result.get("content").items();
        const texts = blocks.filter((block) => block.get("type").value === "text");
        const mirrored = texts.some((block) => parsesTo(block.get("text").string ?? "", expected));
        return !mirrored && structured.fault("no text block holds the same JSON");
      },
    },
  },
  {
    id: "tool-output-present",
    level: "must",
    summary: "With an `outputSchema`, every successful call has `structuredContent`.",
    sources: inBoth("server/tools#output-schema"),
    on: {
      CallToolResult: (result, { origin }) =>
        listedFor(origin)?.get("outputSchema").isObject &&
        !failed(result) &&
        !result.has("structuredContent") &&
        result.fault('the tool has an "outputSchema", but there is no "structuredContent"'),
    },
  },
  {
    id: "tool-output-matches-schema",
    level: "must",
    summary: "A successful call's `structuredContent` fits the tool's `outputSchema`.",
    sources: inBoth("server/tools#output-schema"),
    on: { CallToolResult: (result, line) => outputMismatch(result, listedFor(line.origin), line) },
  },
  {
    id: "tool-invalid-arguments-refused",
    level: "should",
    summary: "Arguments that do not fit the tool's `inputSchema` lead to an error of either kind.",
    sources: inBoth("server/tools#security-considerations"),
    on: {
      CallToolResult: (result, line) => {
        const schema = embeddedSchema(listedFor(line.origin)?.get("inputSchema"));
        const input = line.origin?.params.get("arguments");
        if (!schema || !input || failed(result)) return undefined;
        const mismatch = schema.mismatch(input, line, result);
        return mismatch && result.fault(`the call succeeded although ${show(mismatch.at.pointer)} ${mismatch.problem}`);
      },
    },
  },
  {
    id: "unknown-tool-is-protocol-error",
    level: "should",
    summary: "A call to a tool that does not exist gets a JSON-RPC error rather than `isError`.",
    sources: inBoth("server/tools#error-handling"),
    on: {
      CallToolResult: (result, { origin }) =>
        failed(result) &&
        isUnlisted(origin) &&
        result
          .get("isError")
          .fault(`the tool ${origin?.params.get("name").shown} is not listed, which calls for a JSON-RPC error`),
    },
  },
];
