import { Tool } from "@mcp-schema/2026-07-28";
import { describe, expect, it } from "vitest";
import { checkPortability, hosts } from "../src/index.js";
import { limits } from "../src/portability/limits.js";
import { data, read } from "./shared-data.js";

const tool = (fields = {}) => ({ name: "t", inputSchema: { type: "object", properties: {} }, ...fields });
const root = (schema) => tool({ inputSchema: { type: "object", ...schema } });
const param = (schema) => root({ properties: { a: schema } });
const named = (name) => tool({ name });
const output = (outputSchema) => tool({ outputSchema });
const many = (length) => Array.from({ length }, (_, index) => named(`t${index}`));
const enumOf = (length) => ({ enum: Array.from({ length }, (_, index) => `v${index}`) });
const A = "/inputSchema/properties/a";

const combinator = (keyword, other) => [
  root({ [keyword]: [{}] }),
  `/inputSchema/${keyword}`,
  root({ ...other, properties: { [keyword]: { [keyword]: [{}] } } }),
];
const plainName = [named("a.b"), "/name", named("A-z_09")];
const nameLength = (max) => [named("n".repeat(max + 1)), "/name", named("n".repeat(max))];
const count = (max) => [many(max + 1), "", many(max)];
const tuple = [param({ items: [{}] }), `${A}/items`, param({ prefixItems: [{}], items: {} })];
const bareArray = [
  param({ anyOf: [{ type: ["array", "null"] }] }),
  `${A}/anyOf/0`,
  param({ type: "array", items: {}, default: { type: "array" } }),
];
const sized = (bytes) => param({ const: "é", title: "dropped", description: "d".repeat(bytes - 69) });

const objectNotClosed = [
  root({ additionalProperties: false, $defs: { a: { type: ["object"], additionalProperties: {} } } }),
  "/inputSchema/$defs/a",
  root({ additionalProperties: false }),
];
const lookaround = [param({ pattern: "\\\\(?<!a)" }), `${A}/pattern`, param({ pattern: "\\(?=[\\](?!](?<n>a)" })];
const rootNotObject = [root({ $ref: "#/$defs/a" }), "/inputSchema", root({})];
const typeMissing = [param({ enum: ["a"] }), A, param({ anyOf: [{ $ref: "#" }] })];
const booleanSchema = [param({ items: true }), `${A}/items`, param({ additionalProperties: false })];
const anyOfBesideType = [param({ type: "string", anyOf: [{}] }), A, param({ title: "", anyOf: [{}] })];
const refNotLocal = [param({ $ref: "#anchor" }), `${A}/$ref`, param({ $ref: "#/properties/%61" })];
const notDeclared = [
  root({ required: ["toString"] }),
  "/inputSchema/required/0",
  root({ properties: { a: {} }, required: ["a"] }),
];
const withProperties = (length, schema = {}) =>
  root({ properties: Object.fromEntries(Array.from({ length }, (_, index) => [`p${index}`, schema])) });
const nested = (levels) => (levels === 0 ? {} : { type: "array", items: nested(levels - 1) });
const longEnum = (length, characters) => ({ enum: enumOf(length).enum.map((value) => value.padEnd(characters)) });
const described = (target) =>
  root({ properties: { a: { $ref: "#/$defs/a", description: "A" } }, $defs: { a: target } });
const union = { type: ["string", "null"] };

/** For each limit: what breaks it, where, and the nearest thing that does not. */
const cases = {
  "anthropic root-combinator": combinator("oneOf", { not: {} }),
  "anthropic name-characters": plainName,
  "anthropic name-too-long": nameLength(64),
  "anthropic property-name-characters": [
    root({ properties: { "a/b": {} } }),
    `${A}~1b`,
    root({ properties: { "a.b": { properties: { "c[]": {} } } } }),
  ],
  "anthropic tuple-items": tuple,
  "anthropic boolean-property-schema": [param(true), A, param({ properties: { b: true } })],
  "anthropic output-schema-dialect": [
    output({ $schema: "http://json-schema.org/draft-07/schema#" }),
    "/outputSchema/$schema",
    output({ $schema: "https://json-schema.org/draft/2020-12/schema" }),
  ],
  "anthropic description-too-long": [
    tool({ description: "d".repeat(2049) }),
    "/description",
    tool({ description: "d".repeat(2048) }),
  ],
  "anthropic-strict root-not-object": rootNotObject,
  "anthropic-strict object-not-closed": objectNotClosed,
  "anthropic-strict type-missing": typeMissing,
  "anthropic-strict boolean-schema": booleanSchema,
  "anthropic-strict any-of-beside-type": anyOfBesideType,
  "anthropic-strict keyword-unsupported": [param({ minimum: 1 }), `${A}/minimum`, param({ allOf: [{}], default: 1 })],
  "anthropic-strict min-items-too-large": [param({ minItems: 2 }), `${A}/minItems`, param({ minItems: 1 })],
  "anthropic-strict non-scalar-enum": [param({ const: [] }), `${A}/const`, param({ enum: [1, null] })],
  "anthropic-strict format-unsupported": [param({ format: "regex" }), `${A}/format`, param({ format: "uri" })],
  "anthropic-strict pattern-lookaround": lookaround,
  "anthropic-strict pattern-too-complex": [
    param({ pattern: "a{1,101}" }),
    `${A}/pattern`,
    param({ pattern: "\\\\b[\\b]\\d{1,100}" }),
  ],
  "anthropic-strict ref-not-local": refNotLocal,
  "anthropic-strict recursion": [
    param({ items: { $ref: "#/properties/a" } }),
    `${A}/items/$ref`,
    root({ $ref: "#/$defs/a", $defs: { a: { items: { $ref: "#/$defs/b" } }, b: {}, unused: { $ref: "#" } } }),
  ],
  "anthropic-strict all-of-nested": [
    param({ allOf: [{}, { $ref: "#" }] }),
    `${A}/allOf`,
    param({ allOf: [{ $ref: "#" }] }),
  ],
  "anthropic-strict too-many-tools": count(20),
  "anthropic-strict too-many-optional-properties": [[withProperties(12), withProperties(13)], "", withProperties(24)],
  "anthropic-strict too-many-unions": [
    [withProperties(16, union), param({ anyOf: [] })],
    "",
    withProperties(16, union),
  ],
  "openai-strict root-not-object": rootNotObject,
  "openai-strict any-of-beside-type": [param({ type: "object", anyOf: [{}] }), A, anyOfBesideType[0]],
  "openai-strict boolean-schema": booleanSchema,
  "openai-strict required-not-declared": notDeclared,
  "openai-strict nested-id": [param({ $id: "a" }), `${A}/$id`, root({ $id: "a" })],
  "openai-strict ref-not-local": refNotLocal,
  "openai-strict type-missing": typeMissing,
  "openai-strict too-many-properties": [withProperties(5001), "/inputSchema", withProperties(5000)],
  "openai-strict nested-too-deeply": [param(nested(12)), A + "/items".repeat(9), param(nested(9))],
  "openai-strict too-many-characters": [param(longEnum(2, 60_000)), "/inputSchema", param(longEnum(1, 119_999))],
  "openai-strict enum-too-long": [param(longEnum(251, 60)), `${A}/enum`, param(longEnum(250, 61))],
  "gemini keyword-unknown": [param({ "x/y": 1 }), `${A}/x~1y`, param({ nullable: true, const: 1 })],
  "gemini enum-without-type": [param(enumOf(1)), A, param({ type: "string", ...enumOf(1) })],
  "gemini any-of-beside-type": anyOfBesideType,
  "gemini boolean-schema": booleanSchema,
  "gemini tuple-items": tuple,
  "gemini property-name-characters": [root({ properties: { "a-b": {} } }), `${A}-b`, root({ properties: { _a1: {} } })],
  "gemini name-too-long": nameLength(128),
  "moonshot ref-described-twice": [described({ description: "B" }), A, described({ title: "B" })],
  "vscode required-not-declared": notDeclared,
  "cursor name-too-long-with-server": nameLength(59 - "server".length),
  "openai root-combinator": combinator("enum", { if: {} }),
  "openai array-without-items": bareArray,
  "openai object-without-properties": [root({}), "/inputSchema", param({ type: "object" })],
  "openai tuple-items": tuple,
  "openai pattern-lookaround": lookaround,
  "openai name-characters": plainName,
  "openai name-too-long": nameLength(64),
  "openai too-many-tools": count(128),
  "openai schema-too-large": [sized(5001), "/inputSchema", sized(5000)],
  "openai-strict object-not-closed": objectNotClosed,
  "openai-strict property-not-required": [param({}), A, root({ properties: { a: { type: "null" } }, required: ["a"] })],
  "openai-strict keyword-unsupported": [param({ not: {} }), `${A}/not`, param({ anyOf: [{}] })],
  "openai-strict format-unsupported": [
    param({ format: "uri" }),
    `${A}/format`,
    param({ format: "uuid", items: { type: "integer", format: "int32" } }),
  ],
  "openai-strict ref-with-siblings": [
    param({ $ref: "#", title: "" }),
    A,
    root({ $ref: "#/properties/a", properties: { a: { $ref: "#" } } }),
  ],
  "openai-strict too-many-enum-values": [
    param({ anyOf: [enumOf(500), enumOf(501)] }),
    "/inputSchema",
    param(enumOf(1000)),
  ],
  "gemini ref-unsupported": [param({ $ref: "#" }), `${A}/$ref`, root({ properties: { $ref: {} } })],
  "gemini type-array": [param({ type: ["string"] }), `${A}/type`, param({ anyOf: [{ type: "null" }] })],
  "gemini non-string-enum": [param({ enum: ["a", null] }), `${A}/enum`, param(enumOf(2))],
  "gemini array-without-items": bareArray,
  "gemini keyword-unsupported": [param({ const: null }), `${A}/const`, param({ examples: [{ const: 1 }] })],
  "gemini name-characters": [named("1a"), "/name", named("_a.b:c-1")],
  "gemini too-many-tools": count(512),
  "bedrock name-characters": plainName,
  "bedrock name-too-long": nameLength(64),
  "bedrock description-empty": [tool({ description: "" }), "/description", tool()],
  "bedrock root-combinator": combinator("allOf", { not: {} }),
  "vscode array-without-items": [
    param({ type: "array", prefixItems: [{}], items: false }),
    A,
    param({ type: ["array"], $defs: { b: { not: { type: "array" } } } }),
  ],
  "vscode root-combinator": combinator("else", { enum: [{}] }),
  "vscode name-characters": plainName,
  "vscode too-many-tools": count(128),
  "cursor name-too-long": nameLength(58),
  "cursor output-closed-tuple": [
    output({ prefixItems: [{}], items: false }),
    "/outputSchema/items",
    param({ prefixItems: [{}], items: false }),
  ],
};

const found = (tools, host, id) =>
  checkPortability([tools].flat(), { hosts: [host], serverName: "server" }).filter((finding) => finding.id === id);

describe("checkPortability", () => {
  it.each(limits.map((limit) => [`${limit.host} ${limit.check.id}`, limit]))("knows %s", (name, limit) => {
    const [breaking, pointer, clean] = cases[name];
    const { host, check, level } = limit;
    expect(found(breaking, host, check.id)).toMatchObject([
      { host, level, pointer, source: expect.stringMatching(/^https:/), date: expect.stringMatching(/^\d{4}-\d\d$/) },
    ]);
    expect(found(clean, host, check.id)).toEqual([]);
  });

  it("has a limit for each case", () => expect(limits).toHaveLength(Object.keys(cases).length));

  it("names the tool, the effect and the remedy", () => {
    const tools = [tool(), Tool.create({ ...param({ type: "array" }), name: "tag" })];
    expect(checkPortability({ tools }, { hosts: ["vscode", "vscode"] })).toMatchObject([
      {
        tool: "tag",
        index: 1,
        message:
          'an array has no schema in "items", so VS Code refuses the tool. Add one, such as "items": {"type": "string"}',
      },
    ]);
  });

  it("asks every host by default, and none for an empty list of them", () => {
    const tools = [named(`${"n".repeat(64)} `), described({ description: "B" })];
    expect([...new Set(checkPortability(tools).map(({ host }) => host))].sort()).toEqual(hosts.toSorted());
    expect(checkPortability(tools, { hosts: [] })).toEqual([]);
  });

  it("holds strict mode to what the plain API refuses, but not to what it alters", () => {
    expect(found(named("a.b"), "openai-strict", "name-characters")).toMatchObject([{ host: "openai-strict" }]);
    expect(found(sized(6000), "openai-strict", "schema-too-large")).toEqual([]);
  });

  it("passes over what is not a tool or a schema", () => {
    const tools = [
      null,
      1,
      {},
      { name: 1, inputSchema: [] },
      root({ properties: 1, anyOf: [1], required: 1, enum: 1 }),
    ];
    expect(checkPortability(tools, { hosts: ["gemini", "cursor", "vscode"] })).toMatchObject([
      { id: "root-combinator" },
    ]);
  });

  it("passes over a $schema that is no string", () => {
    const tool = { name: "t", inputSchema: {}, outputSchema: { $schema: { toString: 1 } } };
    expect(checkPortability([tool], { hosts: ["anthropic"] })).toEqual([]);
  });

  it.each([[["chatgpt"]], [["constructor"]], ["openai"]])("refuses the hosts %j and lists the known ones", (names) => {
    expect(() => checkPortability([], { hosts: names })).toThrow(
      expect.objectContaining({ code: "invalid_argument", message: expect.stringContaining(hosts.join(", ")) }),
    );
  });
});

describe.skipIf(!data)("outside data", () => {
  it("has the same limits", () => {
    const rows = read("hosts.tsv")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split("\t").toSpliced(3, 1));
    expect(limits.map(({ check, host, level, source }) => [check.id, host, level, source])).toEqual(
      expect.arrayContaining(rows),
    );
  });

  it("gets each verdict", () => {
    for (const line of read("portability.jsonl").trim().split("\n")) {
      const { name, host, tool, id, expect: verdict } = JSON.parse(line);
      expect(found(tool, host, id).length > 0 ? "finding" : "clean", name).toBe(verdict);
    }
  });
});
