import * as modern from "@mcp-schema/2026-07-28";
import { forVersion } from "@mcp-schema/all";
import * as apps from "@mcp-schema/ext-apps";
import * as events from "@mcp-schema/ext-events";
import * as skills from "@mcp-schema/ext-skills";
import * as tasks from "@mcp-schema/ext-tasks";
import { importExtension } from "@mcp-schema/generator";
import { assert, beforeAll, describe, expect, test } from "vitest";
import { Canonical } from "../src/canonical.js";
import { EXTENSIONS, hasData, readJson, readLines, resourcePath, schemaPath } from "../src/data.js";
import { Differential } from "../src/differential.js";
import { assertRoundTrip, recordsIn } from "../src/hydration.js";
import { isAtOrBelow } from "../src/json.js";
import { read } from "../src/oracle.js";
import { readTranscript } from "../src/traffic.js";

const packages = { apps, events, skills, tasks };
const rounds = Number(process.env.MCP_SCHEMA_ROUNDS ?? 1);

function safeDecode(extension, input, from, request) {
  const requestFor = (id) => (id === request?.id ? request : undefined);
  if (extension !== "apps")
    return modern.safeDecodeMessage(input, { from, requestFor, extensions: [packages[extension][extension]] });
  return apps.safeDecodeViewMessage(input, { from: from === "client" ? "view" : "host", requestFor });
}

// Shared between tests, since Ajv compiles each schema anew for each instance.
const canonicals = new Map();
const canonicalOf = (name) => canonicals.get(name) ?? canonicals.set(name, new Canonical(name)).get(name);

const forms = (message) => [JSON.stringify(message), new TextEncoder().encode(JSON.stringify(message)), message];

describe.skipIf(!hasData).each(Object.keys(EXTENSIONS))("%s against Ajv", { timeout: rounds * 120_000 }, (name) => {
  const exported = packages[name];
  const model = readJson(resourcePath(name, "model.json"));
  let canonical: Canonical;
  let differential: Differential;

  beforeAll(() => {
    canonical = canonicalOf(name);
    differential = new Differential(canonical, (definition) => exported[definition]);
    return () => console.info(name, differential.counts);
  });

  test("model.json is what the import gives", () => {
    expect(model).toEqual(importExtension(resourcePath(name), schemaPath(name)));
  });

  test("exports exactly the canonical definitions, and the revision's own for each copy", () => {
    const definitions = Object.keys(exported).filter((key) => exported[key]["~standard"]);
    expect(definitions.sort()).toEqual(canonical.names.toSorted());
    for (const copy of model.copies)
      expect(exported[copy]).toBe(forVersion(EXTENSIONS[name].revision).definition(copy));
  });

  test.each(Object.keys(model.definitions).map((key, index) => [key, index] as const))("%s", (definition, index) => {
    const before = { ...differential.counts };
    for (let round = 0; round < rounds; round++) differential.runRound(definition, round * 1000 + index);
    expect(differential.counts.valid).toBeGreaterThan(before.valid);
    expect(differential.counts.located).toBeGreaterThan(before.located);
  });
});

describe.skipIf(!hasData)("the extension cases", () => {
  const cases = readLines("extensions/cases.jsonl");

  test("are all there", () => {
    expect(cases).toHaveLength(30);
  });

  test.each(cases.filter(({ valid }) => valid))("accept $name", ({ extension, from, request, message, record }) => {
    for (const input of forms(message)) {
      const { value, error } = safeDecode(extension, input, from, request);
      expect(error).toBeUndefined();
      expect(value.result ?? value).toBeInstanceOf(packages[extension][record] ?? modern.definition(record));
      assertRoundTrip(value, message);
    }
  });

  test.each(cases.filter(({ valid }) => !valid))("refuse $name", ({ extension, from, request, message, pointer }) => {
    for (const input of forms(message)) {
      const { error } = safeDecode(extension, input, from, request);
      assert(error instanceof modern.MessageError);
      // A method in the wrong direction is refused as a whole.
      const pointers = error.cause.issues?.map((issue) => issue.pointer) ?? [""];
      expect(
        pointers.filter((each) => isAtOrBelow(each, pointer)),
        error.message,
      ).not.toEqual([]);
    }
  });
});

describe.skipIf(!hasData)("the extensions' recorded traffic", () => {
  const recording = (file) => readTranscript(`extensions/traffic/${file}.jsonl`);

  test.each([
    ["tasks", "tasks", "CreateTaskResult GetTaskResult UpdateTaskRequest CancelTaskResult"],
    ["tasks", "tasks-http", "CreateTaskResult GetTaskResult UpdateTaskResult CancelTaskRequest"],
    ["tasks", "tasks-listen", "SubscriptionsListenRequest"],
    ["tasks", "tasks-undeclared", "GetTaskRequest JSONRPCErrorResponse"],
    [
      "skills",
      "skills",
      "ListSkillsRequest ListSkillsResult GetSkillRequest GetSkillResult ReadResourceDirectoryRequest ReadResourceDirectoryResult",
    ],
    [
      "events",
      "events",
      "ListEventsResult PollEventsRequest PollEventsResult StreamEventsRequest EventsActiveNotification EventNotification",
    ],
    ["apps", "apps-view", "McpUiInitializeResult McpUiResourceTeardownResult CallToolResult ReadResourceResult"],
  ])("%s: %s decodes to concrete records and round-trips", (extension, file, expected) => {
    const canonical = canonicalOf(extension);
    const seen = new Set();
    for (const { from, message, request } of recording(file)) {
      for (const input of forms(message)) {
        const { value, error } = safeDecode(extension, input, from, request);
        expect(error).toBeUndefined();
        const [record, source] = message.result ? [value.result, message.result] : [value, message];
        expect(recordsIn(record, source)).toEqual(read(canonical, record.constructor.name, source).records);
        assertRoundTrip(value, message);
        seen.add(record.constructor.name);
      }
    }
    expect([...seen]).toEqual(expect.arrayContaining(expected.split(" ")));
  });

  test.each([
    ["apps-mcp", "2026-07-28"],
    ["apps-mcp-2025-11-25", "2025-11-25"],
  ])("%s has tools and resources whose _meta.ui reads, from records and from plain data", (file, revision) => {
    const seen = new Set();
    for (const { from, message, request } of recording(file)) {
      const decoded = forVersion(revision).decodeMessage(message, { from, requestFor: () => request });
      assertRoundTrip(decoded, message);
      for (const [key, uiOf] of Object.entries({
        tools: apps.toolUi,
        resources: apps.resourceUi,
        contents: apps.resourceUi,
      })) {
        for (const [index, plain] of (message.result?.[key] ?? []).entries()) {
          for (const item of [plain, decoded.result[key][index]]) assertRoundTrip(uiOf(item), plain._meta.ui);
          seen.add(key);
        }
      }
    }
    expect([...seen]).toEqual(expect.arrayContaining(["tools", "contents"]));
  });
});
