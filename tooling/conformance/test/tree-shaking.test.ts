import { buildSync } from "esbuild";
import { expect, test } from "vitest";

/** The names of the definitions that a browser bundle of these exports holds. */
function bundled(names, from) {
  const stdin = { contents: `export { ${names} } from "@mcp-schema/${from}";`, resolveDir: import.meta.dirname };
  const [{ text }] = buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles;
  return [...text.matchAll(/\(\s*revision\d*,\s+"(\w+)"/g)].map(([, name]) => name).sort();
}

test.each([
  ["Task", "ext-tasks", ["Task", "TaskStatus"]],
  ["Role", "ext-tasks", ["Role"]],
  ["SkillResource", "ext-skills", ["SkillDigest", "SkillResource"]],
  ["EventOccurrence", "ext-events", ["EventCursor", "EventOccurrence", "MetaObject"]],
  ["extensionId", "ext-events", []],
  ["toolUi", "ext-apps", ["McpUiEntrypoint", "McpUiToolMeta", "McpUiToolVisibility"]],
  ["McpUiOpenLinkRequest", "ext-apps", ["McpUiOpenLinkRequest", "RequestId"]],
  ["extensionId, viewMimeType", "ext-apps", []],
])("%s of %s brings only the definitions that it uses", (names, from, definitions) => {
  expect(bundled(names, from)).toEqual(definitions);
});

test.each([
  ["tasks", "ext-tasks", "GetTaskResult", "ListPromptsResult"],
  ["skills", "ext-skills", "GetSkillResult", "ListPromptsResult"],
  ["events", "ext-events", "PollEventsResult", "WebhookBody"],
  ["decodeViewMessage", "ext-apps", "McpUiStyles", "ElicitRequest"],
])("%s of %s leaves out the rest of the revision", (names, from, needed, unneeded) => {
  const definitions = bundled(names, from);
  expect(definitions).toContain(needed);
  expect(definitions).not.toContain(unneeded);
});
