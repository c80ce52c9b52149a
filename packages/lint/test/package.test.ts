import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { forVersion, REVISIONS } from "@mcp-schema/all";
import { viewProtocol } from "@mcp-schema/ext-apps";
import * as events from "@mcp-schema/ext-events";
import * as skills from "@mcp-schema/ext-skills";
import { tasks } from "@mcp-schema/ext-tasks";
import { rules } from "@mcp-schema/lint";
import { expect, it } from "vitest";
import { rulesPage, rulesPagePath } from "../scripts/rules-page.js";
import { groups } from "../src/rule-list.js";

it("docs/library/rules.md is current; `pnpm --filter @mcp-schema/lint run write-rules` rewrites it", () => {
  expect(readFileSync(rulesPagePath, "utf8")).toBe(rulesPage());
});

it("lists each rule once, with a link for each of its revisions", () => {
  expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
  expect(rules.find(({ id }) => id === "progress-increases")).toEqual({
    id: "progress-increases",
    level: "must",
    summary: "`progress` goes up with every notification.",
    revisions: ["2025-11-25", "2026-07-28"],
    links: {
      "2025-11-25": "https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/progress#progress-flow",
      "2026-07-28": "https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/progress#progress-flow",
    },
  });
});

it("has no rule that waits for a topic that cannot occur", () => {
  const kinds = ["request", "notification", "result", "error", "response"];
  const schemas = REVISIONS.map((revision) => forVersion(revision));
  const methodTopics = [
    ...schemas.flatMap(({ methods }) => methods.map(({ method }) => method)),
    ...[
      tasks.requests,
      tasks.notifications,
      skills.skills.requests,
      events.events.requests,
      events.events.notifications,
      viewProtocol.methods,
    ].flatMap(Object.keys),
  ].flatMap((method) => kinds.map((kind) => `${kind} ${method}`));
  const topics = new Set([
    "message",
    "_meta",
    ...kinds,
    ...methodTopics,
    ...schemas.flatMap(({ definitionNames }) => definitionNames),
    ...[skills, events].flatMap(Object.keys),
  ]);
  const used = Object.values(groups).flatMap((group) => group.flatMap(({ on }) => Object.keys(on)));
  expect(used.filter((topic) => !topics.has(topic))).toEqual([]);
});

it("loads through require() and checks an embedded schema with eval forbidden", () => {
  const script = `
    const linter = require("@mcp-schema/lint").createLinter("2025-11-25");
    const requestedSchema = { type: "object", properties: { a: { type: "string", pattern: "^x" } } };
    linter.push({ from: "server", message: { jsonrpc: "2.0", id: 1, method: "elicitation/create", params: { message: "", requestedSchema } } });
    const [finding] = linter.push({ from: "client", message: { jsonrpc: "2.0", id: 1, result: { action: "accept", content: { a: "y" } } } });
    process.stdout.write(finding.rule);`;
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const flags = ["--disallow-code-generation-from-strings", "--input-type=commonjs"];
  expect(execFileSync(process.execPath, [...flags, "-e", script], { cwd, encoding: "utf8" })).toBe(
    "elicitation-content-matches-schema",
  );
});
