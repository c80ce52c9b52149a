import { canonical } from "@mcp-schema/core/internal";
import { mismatchesOf } from "../embedded-schema.js";
import { type Fault, type Field, parsed, repeats, show } from "../field.js";
import type { Line } from "../line.js";
import type { Check, Rule } from "../rule.js";
import { keyOf } from "../size.js";
import { isFirstPage } from "../state/catalogue.js";
import { goingBy, isUnlisted, listedFor } from "./listed.js";

export function uniqueNames(key: "tools" | "prompts"): Check {
  return (result, line, { session }) => {
    const earlierPages = session[key].continuedBy(line);
    const names = result
      .get(key)
      .items()
      .map((item) => item.get("name"));
    const repeated = new Set([...names.filter((name) => earlierPages?.find(name)), ...repeats(names)]);
    return [...repeated].map((name) =>
      name.fault(`the name ${name.shown} is listed twice; give each its own name, since a client can use only one`),
    );
  };
}

/** Where the `structuredContent` of a successful result breaks the tool's `outputSchema`. */
export function outputMismatch(result: Field, tool: Field | undefined, line: Line): Fault | undefined {
  const content = result.get("structuredContent");
  if (!content.exists || failed(result)) return undefined;
  const [mismatch] = mismatchesOf(content, tool?.get("outputSchema"), line);
  return mismatch?.at.fault(`this breaks the tool's "outputSchema": ${mismatch.problem}`);
}

export function failed(result: Field): boolean {
  return result.get("isError").value === true;
}

/** A check of a tool's result against what was listed of that tool. */
export function againstListing(check: (result: Field, line: Line) => Fault | false | undefined): Record<string, Check> {
  return { CallToolResult: (result, line) => goingBy(line.origin?.listing, check(result, line)) };
}

/** The values that a text block may repeat. Where only an object is allowed, servers wrap any other in a lone `result`. */
function mirrorable(structured: Field, { traits }: Line): unknown[] {
  const isWrapper = !traits.anyStructuredContent && structured.has("result") && structured.members().length === 1;
  return isWrapper ? [structured.value, structured.get("result").value] : [structured.value];
}

export const toolRules: readonly Rule[] = [
  {
    id: "tool-name-length",
    level: "should",
    summary: "Tool names are from 1 to 128 characters long.",
    source: "server/tools#tool-names",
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
    source: "server/tools#tool-names",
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
    source: "server/tools#tool-names",
    on: { ListToolsResult: uniqueNames("tools") },
  },
  {
    id: "tool-order-stable",
    level: "should",
    summary: "The same tools are always listed in the same order.",
    source: "server/tools#capabilities",
    needs: "cacheHints",
    on: {
      ListToolsResult: (result, line, { session: { tools } }) => {
        const earlierPages = tools.continuedBy(line);
        const isWhole = (earlierPages?.fromFirstPage ?? isFirstPage(line)) && !result.has("nextCursor");
        if (!isWhole || !tools.lastComplete?.complete) return undefined;
        const page = result.get("tools");
        const now = new Set([
          ...(earlierPages?.items.keys() ?? []),
          ...page.items().map((tool) => keyOf(tool.get("name").string)),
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
    source: "server/tools#structured-content",
    on: {
      CallToolResult: (result, line) => {
        const structured = result.get("structuredContent");
        if (!structured.exists) return undefined;
        const values = mirrorable(structured, line);
        const expected = values.map(canonical);
        const blocks = result.get("content").items();
        const texts = blocks.filter((block) => block.get("type").value === "text");
        const mirrored = texts.some((block) => {
          const text = block.get("text").string ?? "";
          // A wrapped string is repeated as it is.
          return text === values[1] || expected.includes(canonical(parsed(text).value));
        });
        return (
          !mirrored &&
          structured.fault('no text block holds the same JSON; add one for clients that read only "content"')
        );
      },
    },
  },
  {
    id: "tool-output-present",
    level: "must",
    summary: "With an `outputSchema`, every successful call has `structuredContent`.",
    source: "server/tools#output-schema",
    on: againstListing(
      (result, { origin }) =>
        listedFor(origin)?.get("outputSchema").isObject &&
        !failed(result) &&
        !result.has("structuredContent") &&
        result.fault(
          'the tool has an "outputSchema", but there is no "structuredContent"; return the result there too',
        ),
    ),
  },
  {
    id: "tool-output-matches-schema",
    level: "must",
    summary: "A successful call's `structuredContent` fits the tool's `outputSchema`.",
    source: "server/tools#output-schema",
    on: againstListing((result, line) => outputMismatch(result, listedFor(line.origin), line)),
  },
  {
    id: "tool-invalid-arguments-refused",
    level: "should",
    summary: "Arguments that do not fit the tool's `inputSchema` lead to an error of either kind.",
    source: "server/tools#security-considerations",
    on: againstListing((result, line) => {
      const input = line.origin?.params.get("arguments");
      if (!input || failed(result)) return undefined;
      const [mismatch] = mismatchesOf(input, listedFor(line.origin)?.get("inputSchema"), line, { noteAt: result });
      if (!mismatch) return undefined;
      const { at, problem } = mismatch;
      return result.fault(
        `the call succeeded although ${show(at.pointer)} breaks the "inputSchema": ${problem}; have the tool check its arguments, or correct the schema`,
      );
    }),
  },
  {
    id: "unknown-tool-is-protocol-error",
    level: "should",
    summary: "A call to a tool that does not exist gets a JSON-RPC error rather than `isError`.",
    source: "server/tools#error-handling",
    on: againstListing(
      (result, { origin }) =>
        failed(result) &&
        isUnlisted(origin) &&
        result
          .get("isError")
          .fault(`the tool ${origin?.params.get("name").shown} is not listed, which calls for a JSON-RPC error`),
    ),
  },
];
