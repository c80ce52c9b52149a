import { groups, infoOf } from "../src/rule-list.js";
import type { RuleInfo } from "../src/types.js";

export const rulesPagePath: URL = new URL("../../../docs/library/rules.md", import.meta.url);

function row({ id, level, summary, links }: RuleInfo): string {
  const sources = Object.entries(links).map(([revision, url]) => `[${revision}](${url})`);
  return `| \`${id}\` | ${level} | ${summary} | ${sources.join(", ")} |`;
}

export function rulesPage(): string {
  const sections = Object.entries(groups).map(([heading, rules]) =>
    [
      `## ${heading}`,
      "",
      "| Rule | Level | What it asks | Source |",
      "| --- | --- | --- | --- |",
      ...rules.map(infoOf).map(row),
    ].join("\n"),
  );
  const introduction = [
    "<!-- Generated from packages/lint/src/rules by `pnpm --filter @mcp-schema/lint run write-rules`. Do not edit. -->",
    "# Lint rules",
    `The ${Object.values(groups).flat().length} rules of [the linter](linter.md). A rule applies to the revisions that it links to.`,
  ];
  return `${[...introduction, ...sections].join("\n\n")}\n`;
}
