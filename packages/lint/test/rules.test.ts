import { rules } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { officialExtensions } from "../src/extensions/index.js";
import { adviceCases } from "./cases/advice.js";
import { connectionCases } from "./cases/connection.js";
import { emptyCases } from "./cases/empty.js";
import { featureCases } from "./cases/features.js";
import { httpCases } from "./cases/http.js";
import { messageCases } from "./cases/messages.js";
import { dialects } from "./cases/table.js";
import { taskCases } from "./cases/tasks.js";
import { lint } from "./support.js";

const cases = [
  ...messageCases,
  ...connectionCases,
  ...featureCases,
  ...taskCases,
  ...httpCases,
  ...emptyCases,
  ...adviceCases,
];

it("has a breaking and a clean case for every rule that no other file tests", () => {
  const ofExtensions = officialExtensions.flatMap(({ rules, channel }) => [...rules, ...(channel?.rules ?? [])]);
  const elsewhere = ["message-checked", ...ofExtensions.map(({ id }) => id)];
  const covered = cases.filter(({ breaking, clean }) => breaking.length > 0 && clean.length > 0).map(({ id }) => id);
  expect(new Set([...covered, ...elsewhere])).toEqual(new Set(rules.map(({ id }) => id)));
});

describe.each(Object.values(dialects))("in $revision", (dialect) => {
  const { revision } = dialect;
  const own = cases.filter(({ id }) => rules.find((rule) => rule.id === id)?.revisions.includes(revision));

  it.each(own)("$id", ({ id, at, build, breaking, clean }) => {
    const [, line, tail] = /^(?:(\d+) )?(.*)$/.exec(at);
    for (const [position, value] of breaking.entries()) {
      const lines = build(value, dialect);
      const found = lint(revision, lines)
        .filter(({ rule }) => rule === id)
        .map(({ index, pointer }) => [index, tail ? pointer.slice(-tail.length) : pointer]);
      expect.soft(found, `breaking value ${position}`).toEqual([[Number(line ?? lines.length - 1), tail]]);
    }
    for (const [position, value] of clean.entries()) {
      const found = lint(revision, build(value, dialect)).map(({ rule }) => rule);
      expect.soft(found, `clean value ${position}`).not.toContain(id);
    }
  });
});
