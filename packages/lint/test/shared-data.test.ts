import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { rules } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { lint, NEW, OLD } from "./support.js";

const folder = process.env.MCP_SCHEMA_DATA;
const read = (path) => readFileSync(join(folder, path), "utf8");
const readLines = (path) =>
  read(path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Advice that rests on the transcript ending where the connection did. */
const aboutTheEnd = ["initialize-answered", "server-declares-a-feature", "next-page-requested"];

/** Advice that is true of a case, although the catalogue does not know it. */
const adviceByCase = {
  "cursor-was-issued (2025-11-25): moved to another method": "next-page-requested",
  "tool-invalid-arguments-refused (2025-11-25): tool error": "tool-refused-arguments",
  "tool-invalid-arguments-refused (2026-07-28): tool error": "tool-refused-arguments",
};

/** A case may stop at `initialize`, and then looks the same as the log of a server that never answers. */
function stopsAtInitialize(messages) {
  return messages[0].message.method === "initialize" && messages.every(({ from }) => from === "client");
}

function recordings() {
  return readdirSync(join(folder, "traffic")).flatMap((version) =>
    readdirSync(join(folder, "traffic", version)).map((file) => ({
      name: `${version}/${file}`,
      revision: version === NEW ? NEW : OLD,
      lines: readLines(join("traffic", version, file)),
    })),
  );
}

describe.skipIf(!folder)("the data in MCP_SCHEMA_DATA", () => {
  it("has no rule that the linter lacks or places differently", () => {
    const catalogue = JSON.parse(read("rules/rules.json"));
    const catalogued = new Set(catalogue.map(({ id }) => id));
    const expected = catalogue.map(({ id, level, inferred, revisions, source, sources }) => {
      const pages = revisions.map((revision) => (sources?.[revision] ?? source).replace(".mdx", ""));
      return [id, inferred ? "should" : level, ...pages].join(" ");
    });
    const actual = rules
      .filter(({ id }) => catalogued.has(id))
      .map(({ id, level, links }) =>
        [id, level, ...Object.values(links).map((url) => url.split("/specification/")[1])].join(" "),
      );
    expect(actual.sort()).toEqual(expected.sort());
  });

  it("gives each case exactly the rules that it breaks", () => {
    const cases = readLines("rules/cases.jsonl");
    expect(cases.length).toBeGreaterThan(500);
    for (const { name, revision, rule, expect: verdict, messages, alsoBreaks = [], schemaValid = true } of cases) {
      const fired = new Set(lint(revision, messages).map((finding) => finding.rule));
      if (!schemaValid) {
        expect.soft(fired.size, name).toBeGreaterThan(0);
        fired.delete("schema");
      }
      const expected = verdict === "violation" ? [rule, ...alsoBreaks] : [];
      if (stopsAtInitialize(messages)) expected.push("initialize-answered");
      if (adviceByCase[name]) expected.push(adviceByCase[name]);
      expect.soft([...fired].sort(), name).toEqual(expected.sort());
    }
  });

  it("gives each known fault its right outcome", () => {
    for (const { name, revision, rule, expect: verdict, messages } of readLines("faults/lint.jsonl")) {
      const fired = lint(revision, messages).map((finding) => finding.rule);
      expect.soft(fired.includes(rule), name).toBe(verdict === "violation");
    }
  });

  it("raises only true musts on recorded traffic", () => {
    const musts = recordings().flatMap(({ name, revision, lines }) =>
      lint(revision, lines)
        .filter(({ level }) => level === "must")
        .map(({ index, rule }) => `${name} ${index} ${rule}`),
    );
    expect(musts.sort()).toEqual([
      // The client answers a task's elicitation without naming the task.
      "2025-11-25/everything-tasks.jsonl 25 task-related-meta-present",
      // A task-only tool is called plainly, and the server replies with isError instead of -32601.
      "2025-11-25/everything-tasks.jsonl 48 tool-task-required",
      "2025-11-25/everything-tasks.jsonl 49 tool-task-required-rejected",
      // Requests that were broken on purpose.
      "2026-07-28/http-rejections.jsonl 14 schema",
      "2026-07-28/http-rejections.jsonl 16 schema",
      "2026-07-28/http-rejections.jsonl 18 schema",
      "2026-07-28/http-rejections.jsonl 2 http-method-header-matches",
      "2026-07-28/http-rejections.jsonl 6 schema",
      "2026-07-28/http-rejections.jsonl 8 schema",
    ]);
  });

  it("finds nothing new in recorded traffic that starts late or ends early", () => {
    const added = [];
    for (const { name, revision, lines } of recordings()) {
      const inWhole = lint(revision, lines).map(({ index, rule }) => `${index} ${rule}`);
      for (let start = 1; start < lines.length; start++) {
        for (const end of new Set([start + 3, start + 5, lines.length].map((end) => Math.min(end, lines.length)))) {
          const inPart = lint(revision, lines.slice(start, end))
            .filter(({ rule }) => end >= lines.length || !aboutTheEnd.includes(rule))
            .map(({ index, rule }) => `${start + index} ${rule}`);
          for (const finding of inPart)
            if (!inWhole.includes(finding)) added.push(`${name} ${start}-${end}: ${finding}`);
        }
      }
    }
    expect(added).toEqual([]);
  });
});
