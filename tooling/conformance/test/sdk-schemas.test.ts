// Skills and events have no canonical JSON Schema, so the official SDK's Zod schemas are the independent check.
import { pointerTo } from "@mcp-schema/core/internal";
import * as events from "@mcp-schema/ext-events";
import * as skills from "@mcp-schema/ext-skills";
import * as sdkEvents from "@modelcontextprotocol/core/ext/events";
import * as sdkSkills from "@modelcontextprotocol/core/ext/skills";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Canonical } from "../src/canonical.js";
import { hasData } from "../src/data.js";
import { withoutStacks } from "../src/differential.js";
import { pointersIn, replaceAt } from "../src/json.js";
import { REPLACEMENTS } from "../src/mutations.js";
import { Values } from "../src/values.js";

const rounds = Number(process.env.MCP_SCHEMA_ROUNDS ?? 1);

/** The SDK's names, where they are not ours. */
const SDK_NAMES = { SkillResource: "SkillResourceEntry" };

/** The SDK's schemas for what we spell out in place, or take from the revision. */
const SDK_ONLY =
  /^(SkillFrontmatter|SkillResources|SkillCacheScope|DirectoryResource|List(Skills|Events)RequestParams)Schema$/;

/** Where one side refuses a value that the other accepts. docs/library/{skills,events}.md give the reasons. */
const DIFFERENCES = {
  skills: [/^the SDK refuses ReadResourceDirectoryResult\/(ttlMs|cacheScope): missing$/],
  events: [
    /^we refuse (WebhookDelivery|SubscribeEventsRequestParams\/delivery)\/secret: wrong_value$/,
    /^we refuse (\w+NotificationParams|StreamEventsResult)\/_meta(: missing|\/io.modelcontextprotocol~1subscriptionId: \w+)$/,
  ],
};

/** The revision's own parts. The SDK checks these elsewhere, and we hold them to the revision's schema. */
const OF_THE_REVISION = [
  /^we refuse \w+(Result|RequestParams)\/resultType: /,
  /RequestParams\/_meta: missing$/,
  /(RequestParams\/_meta\/|Result\/_meta\/io.modelcontextprotocol~1serverInfo)/,
  /ReadResourceDirectoryResult\/resources\/\d+\/(annotations|icons|size)/,
];

/** Each place at which only one side finds a fault. */
function disagreements(definition, schema, value) {
  const ours = withoutStacks(() => definition.safeFromValue(value));
  const theirs = withoutStacks(() => schema.safeParse(value, { reportInput: true }));
  if (ours.ok === theirs.success) return [];
  if (!ours.ok) return ours.error.issues.map(({ pointer, code }) => ["we refuse", pointer, code]);
  return theirs.error.issues.map(({ path, code, input }) => [
    "the SDK refuses",
    pointerTo(path),
    input === undefined ? "missing" : code,
  ]);
}

function* mutationsOf(value) {
  yield value;
  for (const pointer of pointersIn(value)) {
    if (/\/_meta\/.*\//.test(pointer)) continue;
    for (const replacement of REPLACEMENTS) yield replaceAt(value, pointer, replacement) ?? null;
  }
}

describe.skipIf(!hasData).each([
  ["skills", skills, sdkSkills],
  ["events", events, sdkEvents],
])("%s against the official SDK", (extension, ours, sdk) => {
  const sdkName = (name) => `${SDK_NAMES[name] ?? name}Schema`;
  const names = Object.keys(ours).filter((name) => sdk[sdkName(name)]);

  test("every schema of the SDK has a definition with all of its fields", () => {
    const expected = Object.keys(sdk).filter((name) => name.endsWith("Schema") && !SDK_ONLY.test(name));
    expect(names.map(sdkName).sort()).toEqual(expected.sort());
    const canonical = new Canonical(extension);
    for (const name of names) {
      const fields = [...canonical.fieldsOf({ $ref: name }).keys()].filter((key) => key !== "resultType");
      expect(fields.sort(), name).toEqual(Object.keys(sdk[sdkName(name)].shape ?? {}).sort());
    }
  });

  test("verdicts differ in the listed places, and nowhere else", { timeout: rounds * 120_000 }, () => {
    const values = new Values(new Canonical(extension));
    const found = new Set();
    let count = 0;
    for (const [seed, name] of names.entries()) {
      const complete = fc.sample(values.complete(name), { seed, numRuns: 2 * rounds });
      const generated = fc.sample(values.any(name), { seed, numRuns: 50 * rounds });
      for (const value of [...generated, ...complete.flatMap((each) => [...mutationsOf(each)])]) {
        count++;
        for (const [who, pointer, code] of disagreements(ours[name], sdk[sdkName(name)], value))
          found.add(`${who} ${name}${pointer}: ${code}`);
      }
    }
    console.info(extension, { values: count });
    const own = [...found].filter((text) => !OF_THE_REVISION.some((pattern) => pattern.test(text)));
    expect(own.filter((text) => !DIFFERENCES[extension].some((pattern) => pattern.test(text)))).toEqual([]);
    expect(DIFFERENCES[extension].filter((pattern) => !own.some((text) => pattern.test(text)))).toEqual([]);
  });
});
