import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { rules } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { lint, NEW, OLD } from "../support.js";
import { findings, gap } from "./table.js";

const folder = process.env.MCP_SCHEMA_DATA && join(process.env.MCP_SCHEMA_DATA, "extensions");
const read = (path) => readFileSync(join(folder, path), "utf8");
const readLines = (path) =>
  read(path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const recordings = () =>
  readdirSync(join(folder, "traffic")).map((name) => ({
    name,
    revision: name.includes(OLD) ? OLD : NEW,
    lines: readLines(join("traffic", name)),
  }));

describe.skipIf(!folder)("the extensions' data in MCP_SCHEMA_DATA", () => {
  it("has no rule that the linter lacks or places differently", () => {
    const listed = [...read("README.md").matchAll(/`([a-z-]+)` \| (must|should) /g)].map(([, id, level]) => ({
      id,
      level,
    }));
    expect(listed).toHaveLength(24);
    expect(rules).toEqual(expect.arrayContaining(listed.map((rule) => expect.objectContaining(rule))));
  });

  it("has a finding at each faulty case's pointer, and no must in a sound one", () => {
    for (const { name, revision, from, request, message, valid, pointer } of readLines("cases.jsonl")) {
      const asked = request ? [{ from: from === "client" ? "server" : "client", message: request }] : [];
      const found = lint(revision, [...asked, { from, message }]);
      if (valid)
        expect
          .soft(
            found.filter(({ level }) => level === "must"),
            name,
          )
          .toEqual([]);
      else
        expect
          .soft(
            found.filter((finding) => finding.pointer.startsWith(pointer)),
            name,
          )
          .not.toEqual([]);
    }
  });

  it("raises only true findings on recorded traffic", () => {
    const found = recordings().flatMap(({ name, revision, lines }) =>
      findings(revision, lines).map((each) => `${name} ${each}`),
    );
    // A request that was broken on purpose.
    expect(found).toEqual(["tasks-undeclared.jsonl 4 removed-method /method"]);
  });

  it("breaks no rule of an extension in a recording that starts late or has a gap", () => {
    for (const { name, revision, lines } of recordings()) {
      for (let place = 1; place < lines.length; place++) {
        const found = [lines.slice(place), lines.with(place, gap)].flatMap((part) => findings(revision, part));
        expect
          .soft(
            found.filter((finding) => / (tasks|apps|skills|events)-/.test(finding)),
            `${name} ${place}`,
          )
          .toEqual([]);
      }
    }
  });
});
