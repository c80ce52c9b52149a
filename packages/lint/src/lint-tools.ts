import type { Revision } from "@mcp-schema/all";
import { invalidArgument } from "@mcp-schema/core/internal";
import { Field, repeats, show } from "./field.js";
import { createLinter } from "./linter.js";
import type { Finding, LinterOptions } from "./types.js";

const toolPointer = "/result/tools/0";

/** Checks tools as if a server had listed them. A finding's `index` is a tool's place, and its `pointer` lies in that tool. */
export function lintTools(
  revision: Revision,
  tools: readonly unknown[],
  options: Pick<LinterOptions, "off"> = {},
): Finding[] {
  if (!Array.isArray(tools)) throw invalidArgument(`lintTools takes a list of tools, not ${show(tools)}`);
  const linter = createLinter(revision, options);
  const isOn = ({ rule }: Finding): boolean => !options.off?.includes(rule);
  // One at a time, since the decoder and the linter both stop after so many faults in one message.
  const findings = tools.flatMap((tool, id) =>
    linter
      .push({ from: "server", message: { jsonrpc: "2.0", id, result: { tools: [tool] } }, inResponseTo: "tools/list" })
      .filter(({ pointer }) => pointer === "" || pointer.startsWith(toolPointer))
      .map((finding) => ({
        ...finding,
        rule: finding.rule === "result-matches-request" ? "schema" : finding.rule,
        pointer: finding.pointer.slice(toolPointer.length),
      })),
  );
  const names = new Field(tools).items().map((tool) => tool.get("name"));
  const repeated = repeats(names).map((name): Finding => {
    const message = `the name ${name.shown} is listed twice; give each its own name, since a client can use only one`;
    return { rule: "tool-name-unique", level: "should", index: Number(name.parent?.key), pointer: "/name", message };
  });
  return [...findings, ...repeated].filter(isOn).sort((a, b) => a.index - b.index);
}
