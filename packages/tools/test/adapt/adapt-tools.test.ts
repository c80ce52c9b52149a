import { Tool } from "@mcp-schema/2026-07-28";
import { parseJson, stringify } from "@mcp-schema/core";
import { describe, expect, it } from "vitest";
import { adaptTools, checkPortability, hosts } from "../../src/index.js";
import { judge, refusals } from "./laws.js";

const text = { type: "string" };
const integer = { type: "integer" };
const object = (properties, required = [], rest = {}) => ({ type: "object", properties, required, ...rest });
const closed = (properties) => object(properties, Object.keys(properties), { additionalProperties: false });
const tool = (inputSchema, name = "t") => ({ name, inputSchema });
const named = (...names) => names.map((name) => tool(closed({}), name));
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const DRAFT_07 = "http://json-schema.org/draft-07/schema#";

function adapt(host, inputSchema, options) {
  const adapted = adaptTools([tool(inputSchema)], { host, ...options });
  expect(refusals(adapted.tools, host)).toEqual([]);
  return {
    schema: adapted.tools[0].inputSchema,
    changes: adapted.changes,
    there: (args) => adapted.toModel({ name: "t", arguments: args }).arguments,
    back: (args) => adapted.fromModel({ name: "t", arguments: args }),
  };
}

/** Each pair is the server's value and the model's. */
function expectPairs({ schema, there, back }, pairs) {
  const fits = judge(schema);
  for (const [value, written = value] of pairs) {
    expect(there(value)).toEqual(written);
    expect(fits(written)).toBe(true);
    expect(back(written).value.arguments).toEqual(value);
  }
}

describe("what a model writes", () => {
  it("keeps absent, null and empty apart", () => {
    const adapted = adapt(
      "openai-strict",
      object({ a: { ...text, description: "A" }, b: { type: ["string", "null"] } }),
    );
    expect(adapted.schema.properties.a).toEqual({ type: ["string", "null"], description: "A" });
    expect(adapted.schema.properties.b.description).toBe(
      'Null leaves it out; to send null itself, write {"value":null}.',
    );
    expectPairs(adapted, [
      [{}, { a: null, b: null }],
      [{ a: "", b: "" }],
      [{ b: null }, { a: null, b: { value: null } }],
    ]);
  });

  it.each(["openai-strict", "anthropic-strict", "gemini"])("has a map as a list for %s", (host) => {
    const adapted = adapt(host, closed({ m: { type: "object", additionalProperties: integer } }));
    expectPairs(adapted, [
      [{ m: {} }, { m: [] }],
      [parseJson('{"m":{"__proto__":1}}'), { m: [{ key: "__proto__", value: 1 }] }],
    ]);
    expect(
      adapted.back({
        m: [
          { key: "a", value: 1 },
          { key: "a", value: 2 },
        ],
      }).error.issues,
    ).toMatchObject([{ pointer: "/m/1/key" }]);
    expect(adapted.back({ m: [{ key: "a", value: "1" }] }).error.issues).toMatchObject([{ pointer: "/m/0/value" }]);
  });

  it("has described properties beside the declared ones in a list of their own", () => {
    expectPairs(adapt("anthropic-strict", object({ a: text }, [], { additionalProperties: integer })), [
      [{ a: "x" }],
      [
        { a: "x", b: 1 },
        { a: "x", other_properties: [{ key: "b", value: 1 }] },
      ],
    ]);
  });

  it("keeps a property that only a condition describes", () => {
    const inner = { ...object({ a: text }), if: { patternProperties: { "^x": true } }, unevaluatedProperties: false };
    const { there, back } = adapt("openai-strict", closed({ inner }));
    expect(back(there({ inner: { x1: 1 } })).value.arguments).toEqual({ inner: { x1: 1 } });
  });

  it("keeps an undeclared property that decides between the members of oneOf", () => {
    const { there, back } = adapt(
      "openai-strict",
      closed({ v: { oneOf: [object({ a: text }), closed({ a: text })] } }),
    );
    expect(back(there({ v: { a: "", z: 1 } })).value.arguments).toEqual({ v: { a: "", z: 1 } });
  });

  it("has JSON text only for the objects and lists of a free-form value", () => {
    const adapted = adapt("openai-strict", closed({ v: {} }));
    expectPairs(adapted, [[{ v: "[]" }], [{ v: null }], [{ v: [] }, { v: { json: "[]" } }]]);
    expect(adapted.back({ v: { json: "[" } }).error.issues).toMatchObject([{ pointer: "/v/json" }]);
  });

  it("keeps a tagged union, and joins one whose members overlap", () => {
    const tagged = { oneOf: ["a", "b"].map((kind) => object({ kind: { const: kind }, [kind]: text }, ["kind"])) };
    const overlapping = { anyOf: [object({ id: integer }, ["id"]), object({ url: text }, ["url"])] };
    const adapted = adapt("openai-strict", closed({ tagged, overlapping }));
    expect(adapted.schema.properties.tagged.anyOf).toHaveLength(2);
    expect(adapted.schema.properties.overlapping.description).toBe("Give at least one of: (1) id; (2) url.");
    expectPairs(adapted, [
      [
        { tagged: { kind: "b" }, overlapping: { id: 1, url: "" } },
        { tagged: { kind: "b", b: null }, overlapping: { id: 1, url: "" } },
      ],
    ]);
  });

  it("has one object for a union at the root", () => {
    const shapes = [
      object({ kind: { const: "dot" } }, ["kind"]),
      object({ kind: { const: "line" }, length: integer }, ["kind", "length"]),
    ];
    const { schema, back } = adapt("anthropic", { type: "object", oneOf: shapes });
    expect(schema).toEqual({
      ...object({ kind: { type: "string", enum: ["dot", "line"] }, length: integer }, ["kind"]),
      description: 'Give exactly one of: (1) kind = "dot"; (2) kind = "line", length.',
    });
    expect(back({ kind: "line" }).error.issues).toMatchObject([{ pointer: "/length", code: "missing" }]);
  });

  it("has a tuple as a list", () => {
    const pair = { type: "array", items: [text, integer], additionalItems: false };
    const draft07 = { $schema: DRAFT_07, ...closed({ pair }) };
    expect(adapt("anthropic", draft07).schema).toEqual(
      closed({ pair: { type: "array", prefixItems: [text, integer], items: false } }),
    );
    const strict = adapt("openai-strict", draft07);
    expect(strict.schema.properties.pair).toMatchObject({
      maxItems: 2,
      description: "Items in order: a string, an integer.",
    });
    expect(strict.back({ pair: [1, 1] }).error.issues).toMatchObject([{ pointer: "/pair/0" }]);
  });

  it("offers nothing for the member of a union that accepts nothing", () => {
    const nullish = { anyOf: [{ anyOf: [{ not: {} }, text] }, { type: "null" }] };
    const { schema } = adapt("openai-strict", object({ a: nullish, never: { not: {} } }, ["a"]));
    expect(schema.properties).toEqual({ a: { anyOf: [text, { type: "null" }] } });
  });

  it("has no list of other properties where every allowed name is declared", () => {
    const record = object({ a: integer }, ["a"], { propertyNames: { enum: ["a"] }, additionalProperties: integer });
    expect(adapt("openai-strict", closed({ record })).schema.properties.record).toEqual(closed({ a: integer }));
  });

  it("keeps other properties that have only a description", () => {
    const { there, back } = adapt(
      "openai-strict",
      object({ a: text }, [], { additionalProperties: { description: "A field" } }),
    );
    expect(back(there({ b: 1 })).value.arguments).toEqual({ b: 1 });
  });

  it.each([
    ["required", [object({ a: text }, ["a"]), object({ b: integer, c: text }, ["c"])], { a: "" }],
    [
      "optional",
      [object({ a: text, c: text }, ["a"]), object({ b: integer, c: text }, ["c"])],
      { a: "", b: "", c: "" },
    ],
  ])("keeps a call to one member of oneOf from matching a second, through a %s property", (_, oneOf, expected) => {
    const { there, back } = adapt("openai-strict", closed({ v: { oneOf } }));
    expect(back(there({ v: { a: "", b: "", c: "" } })).value.arguments).toEqual({ v: expected });
  });

  it("keeps an undeclared property further in that decides between the members of oneOf", () => {
    const oneOf = [object({ inner: object({ a: text }) }), object({ inner: object({ b: integer }) })];
    const { there, back } = adapt("openai-strict", closed({ v: { oneOf } }));
    expect(back(there({ v: { inner: { b: "" } } })).value.arguments).toEqual({ v: { inner: { b: "" } } });
  });

  it("keeps anyOf and oneOf of the same definitions apart", () => {
    const members = [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }];
    const { schema, there, back } = adapt("openai-strict", {
      ...closed({ any: { anyOf: members }, one: { oneOf: members, discriminator: { propertyName: "kind" } } }),
      $defs: { Cat: object({ lives: integer }), Dog: object({ bark: { type: ["string", "null"] } }) },
    });
    expect(Object.keys(schema.$defs)).toEqual(["Cat_or_Dog", "Cat_or_Dog_2"]);
    expect(JSON.stringify(schema)).not.toMatch(/discriminator|value_2/);
    const value = { any: {}, one: { lives: "" } };
    expect(back(there(value)).value.arguments).toEqual(value);
  });

  it("has null as nullable for Gemini", () => {
    const { properties } = adapt(
      "gemini",
      closed({ a: { anyOf: [text, { type: "null" }] }, b: { type: ["string", "integer", "null"] } }),
    ).schema;
    expect(properties).toEqual({
      a: { ...text, nullable: true },
      b: { anyOf: [{ ...text, nullable: true }, integer] },
    });
  });

  it("says conditions and rules on names in words", () => {
    const { schema } = adapt("gemini", {
      ...closed({
        unit: text,
        size: {},
        map: {
          type: "object",
          patternProperties: { "^x": { ...integer, minimum: 1 } },
          propertyNames: { maxLength: 3 },
        },
      }),
      if: object({ unit: { const: "m" } }),
      else: object({ size: { ...integer, description: "In feet" } }, ["size"]),
      not: { required: ["old"] },
    });
    expect(schema.description).toBe(
      'Not allowed: old is given. Unless unit is "m", size is given as an integer (In feet).',
    );
    expect(schema.properties.map.description).toBe("A property named like /^x/ must be an integer (At least 1).");
  });

  it("points at the key for a name that a map refuses", () => {
    const refusing = [
      { propertyNames: { pattern: "^a" } },
      { patternProperties: { "^a": integer }, additionalProperties: false },
    ];
    for (const rule of refusing) {
      const { back } = adapt("openai-strict", closed({ m: { type: "object", ...rule } }));
      expect(back({ m: [{ key: "b", value: 1 }] }).error.issues).toMatchObject([{ pointer: "/m/0/key" }]);
    }
  });

  it("keeps a parameter's name as its title where the new one does not spell it", () => {
    const { properties } = adapt("gemini", closed({ 名前: text, "file-path": text })).schema;
    expect(Object.values(properties)).toEqual([{ ...text, title: "名前" }, text]);
  });

  it("has JSON text only for the references that would explode, and says what they stand for", () => {
    const to = (level) => ({ $ref: `#/$defs/d${level}` });
    const $defs = Object.fromEntries(
      times(20, (level) => [
        `d${level}`,
        level < 19 ? closed({ a: to(level + 1), b: to(level + 1), c: to(level + 1) }) : text,
      ]),
    );
    const nest = (wrap, leaf) => times(12, () => 0).reduce(wrap, leaf);
    const { schema, there } = adapt(
      "gemini",
      object({ wide: to(0), deep: nest((a) => closed({ a }), text) }, [], { $defs }),
    );
    const deep = nest((a) => ({ a }), "");
    expect(there({ deep })).toEqual({ deep });
    expect(JSON.stringify(schema.properties.wide)).toMatch(/JSON text of an object .* #\/\$defs\/d\d+ is \{/);
  });

  it("takes an empty string for absent JSON text when it repairs", () => {
    const { back } = adapt("gemini", object({ next: { $ref: "#" } }), { repair: true });
    expect(back({ next: { next: "" } }).value.arguments).toEqual({ next: {} });
  });

  it("keeps recursion where the host has it, and otherwise ends it in JSON text", () => {
    const schema = {
      ...closed({ tree: { $ref: "#/$defs/Tree" } }),
      $defs: { Tree: object({ next: { $ref: "#/$defs/Tree" } }) },
    };
    const value = { tree: { next: { next: {} } } };
    expectPairs(adapt("openai-strict", schema), [[value, { tree: { next: { next: { next: null } } } }]]);
    const gemini = adapt("gemini", schema);
    expectPairs(gemini, [[value, { tree: { next: '{"next":{}}' } }]]);
    expect(gemini.back({ tree: { next: '{"next":1}' } }).error.issues).toMatchObject([
      { pointer: "/tree/next", message: expect.stringContaining("at /next: expected object") },
    ]);
  });

  it("describes and enforces a constraint that the host cannot carry, and only describes a format", () => {
    const properties = {
      n: { ...integer, maximum: 9, minimum: 1, description: "Count" },
      s: { ...text, pattern: "^(?!x)", format: "regex" },
    };
    const { schema, back, changes } = adapt("anthropic-strict", closed(properties));
    expect(schema.properties).toEqual({
      n: { ...integer, description: "Count. At least 1. At most 9." },
      s: { ...text, description: "Must match /^(?!x)/. Format: regex." },
    });
    expect(changes).toContainEqual(
      expect.objectContaining({ tool: "t", kind: "described", pointer: "/inputSchema/properties/n" }),
    );
    expect(back({ n: 1, s: "(" }).ok).toBe(true);
    expect(back({ n: 10, s: "x" }).error.issues).toMatchObject([{ pointer: "/n" }, { pointer: "/s" }]);
  });

  it("keeps the type of an enum that Gemini cannot list", () => {
    expect(adapt("gemini", closed({ n: { enum: [1, 2] }, s: { type: ["string", "null"] } })).schema.properties).toEqual(
      {
        n: { ...integer, description: "One of: 1, 2." },
        s: { ...text, nullable: true },
      },
    );
  });

  it("names the loss of properties that a schema invites", () => {
    const { changes } = adapt("openai-strict", object({ a: text }, [], { additionalProperties: true }));
    expect(changes.filter(({ kind }) => kind === "lost")).toMatchObject([
      { pointer: "/inputSchema/additionalProperties" },
    ]);
  });

  it("keeps the digits of big integers", () => {
    const schema = parseJson(
      '{"type":"object","properties":{"id":{"type":"integer","maximum":9223372036854775807},"e":{"enum":[9007199254740993]},"m":{"type":"object"}}}',
    );
    const args = '{"id":9007199254740993,"e":9007199254740993,"m":{"a":9007199254740995,"b":[9007199254740997]}}';
    for (const host of hosts) {
      const adapted = adaptTools([tool(schema)], { host });
      expect(stringify(adapted.tools)).toMatch(/9223372036854775807.*9007199254740993/);
      const written = stringify(adapted.toModel({ name: "t", arguments: parseJson(args) }).arguments);
      expect(stringify(adapted.fromModel({ name: "t", arguments: written }).value.arguments)).toBe(args);
    }
  });

  it("is mended on request", () => {
    const schema = object({ n: integer, inner: object({ a: text, b: integer }) });
    const written = { n: "1", inner: '{"a":null,"b":"2"}' };
    expect(adapt("openai-strict", schema).back(written).ok).toBe(false);
    expect(adapt("openai-strict", schema, { repair: true }).back(written).value).toEqual({
      name: "t",
      arguments: { n: 1, inner: { b: 2 } },
    });
  });
});

describe("least change", () => {
  it("leaves alone what lies beside the part that is refused", () => {
    const kept = { oneOf: [{ $ref: "#/$defs/A" }, { not: text }], "x-order": 1 };
    const $defs = { A: { ...text, description: "A" } };
    expect(adapt("openai", object({ kept, list: { type: "array" } }, [], { $defs })).schema).toEqual(
      object({ kept, list: { type: "array", items: {} } }, [], { $defs }),
    );
  });

  it("keeps a definition that is used twice", () => {
    const point = { ...closed({ x: integer }), description: "A point" };
    const $ref = "#/$defs/Point";
    const { schema } = adapt(
      "openai-strict",
      object({ from: { $ref }, to: { $ref, description: "To" } }, ["from"], { $defs: { Point: point } }),
    );
    expect(schema).toEqual({
      ...closed({ from: { $ref }, to: { anyOf: [{ $ref }, { type: "null" }], description: "To" } }),
      $defs: { Point: point },
    });
  });

  it("keeps both descriptions of a reference for Moonshot", () => {
    const $defs = { A: { ...text, description: "A" } };
    expect(adapt("moonshot", object({ a: { $ref: "#/$defs/A", description: "B" } }, [], { $defs })).schema).toEqual(
      object({ a: { description: "B", anyOf: [{ $ref: "#/$defs/A" }] } }, [], { $defs }),
    );
  });

  it("rewrites an output schema that is refused, or leaves it out", () => {
    const outputOf = (host, outputSchema) =>
      adaptTools([{ ...named("t")[0], outputSchema }], { host }).tools[0].outputSchema;
    const pair = { type: "array", prefixItems: [text], items: false };
    expect(
      outputOf("anthropic", {
        $schema: DRAFT_07,
        ...object({ pair: { type: "array", items: [text], additionalItems: false } }),
      }),
    ).toEqual(object({ pair }));
    expect(outputOf("cursor", object({ pair }))).toEqual(object({ pair: { ...pair, items: {}, maxItems: 1 } }));
    expect(outputOf("anthropic", { $schema: "http://json-schema.org/draft-04/schema#" })).toBeUndefined();
  });

  it("takes records, keeps other fields, and changes nothing that it is given", () => {
    const given = { ...tool(object({ a: text })), title: "T", description: "", annotations: { readOnlyHint: true } };
    const before = structuredClone(given);
    const { description, ...rest } = given;
    expect(adaptTools({ tools: [Tool.create(given)] }, { host: "bedrock" }).tools).toEqual([rest]);
    adaptTools([given], { host: "openai-strict" });
    expect(given).toEqual(before);
  });
});

describe("names", () => {
  const namesOf = (names, options = { host: "openai" }) =>
    adaptTools(named(...names), options).tools.map(({ name }) => name);

  it("stay natural, unique and independent of the order", () => {
    const names = ["files.read", "a.b", "a/b", "a_b", "café", "検索", "n".repeat(70), "n".repeat(71)];
    const fitted = namesOf(names);
    expect(fitted).toMatchObject({ 0: "files_read", 1: expect.stringMatching(/^a_b_\w{6}$/), 3: "a_b", 4: "cafe" });
    expect(new Set(fitted).size).toBe(names.length);
    expect(namesOf(names.toReversed()).reverse()).toEqual(fitted);
    const adapted = adaptTools(named(...names), { host: "openai" });
    expect(fitted.map((name) => adapted.fromModel({ name }).value.name)).toEqual(names);
    expect(names.map((name) => adapted.toModel({ name }).name)).toEqual(fitted);
  });

  it("differ for tools that share one, and fit beside the server's", () => {
    expect(new Set(namesOf(["a", "a", "a"])).size).toBe(3);
    expect(namesOf(["1st"], { host: "gemini" })).toEqual(["_1st"]);
    expect(namesOf(["n".repeat(30)], { host: "cursor", serverName: "s".repeat(40) })[0]).toHaveLength(19);
  });

  it("of parameters map both ways, and issues use the model's", () => {
    const adapted = adapt(
      "anthropic",
      object({ "page[size]": integer }, ["page[size]"], { additionalProperties: text }),
    );
    expectPairs(adapted, [
      [{ "page[size]": 1 }, { page_size: 1 }],
      [
        { "page[size]": 1, page_size: "x" },
        { page_size: 1, "page_size~": "x" },
      ],
    ]);
    expect(adapted.back({}).error.issues).toMatchObject([
      { pointer: "/page_size", message: expect.stringContaining('"page_size"') },
    ]);
  });
});

describe("declarations", () => {
  const schema = closed({ a: text });
  const declared = (host, inputSchema = schema) =>
    adaptTools([{ ...tool(inputSchema), description: "D", title: "T" }], { host }).declarations;
  const common = { name: "t", description: "D" };

  it.each([
    ["openai", [{ type: "function", ...common, parameters: schema, strict: false }]],
    ["openai-strict", [{ type: "function", ...common, parameters: schema, strict: true }]],
    ["anthropic", [{ ...common, input_schema: schema }]],
    ["anthropic-strict", [{ ...common, input_schema: schema, strict: true }]],
    ["gemini", [{ ...common, parameters: object({ a: text }, ["a"]) }]],
    ["bedrock", [{ toolSpec: { ...common, inputSchema: { json: schema } } }]],
    ["moonshot", [{ type: "function", function: { ...common, parameters: schema } }]],
    ["vscode", undefined],
    ["cursor", undefined],
  ])("are those of %s", (host, expected) => expect(declared(host)).toEqual(expected));

  it("say null as Gemini does", () => {
    const [{ parameters }] = declared("gemini", object({ a: { description: "A", anyOf: [text, { type: "null" }] } }));
    expect(parameters.properties.a).toEqual({ ...text, description: "A", nullable: true });
  });

  it("are strict for Claude while the request has room", () => {
    const optional = (count) => object(Object.fromEntries(times(count, (index) => [`p${index}`, text])));
    const tools = [20, 5, 4, ...times(20, () => 0)].map((count, index) => tool(optional(count), `t${index}`));
    const adapted = adaptTools(tools, { host: "anthropic-strict" });
    expect(adapted.declarations.map(({ strict }) => strict === true)).toEqual([
      true,
      false,
      ...times(19, () => true),
      false,
      false,
    ]);
    expect(adapted.tools[1]).toEqual(tools[1]);
    expect(adapted.changes.filter(({ kind }) => kind === "not-strict").map((change) => change.tool)).toEqual([
      "t1",
      "t21",
      "t22",
    ]);
    expect(
      checkPortability(
        adapted.tools.filter((_, index) => adapted.declarations[index].strict),
        { hosts: ["anthropic-strict"] },
      ),
    ).toEqual([]);
  });
});

describe("bad input", () => {
  it.each([
    [{ name: "other" }],
    [{ name: "constructor" }],
    [undefined],
    [{ name: "t", arguments: "{" }],
    [{ name: "t", arguments: "[]" }],
    [{ name: "t", arguments: { a: Number.NaN } }],
  ])("fails the call %j", (call) =>
    expect(adaptTools(named("t"), { host: "openai-strict" }).fromModel(call).ok).toBe(false),
  );

  it("offers what can be read of an unusable schema", () => {
    const properties = {
      a: { ...text, required: true },
      b: { $ref: "https://example.com/b", description: "B" },
      c: "string",
    };
    const { schema, changes, back } = adapt("anthropic", object(properties, ["a"]));
    expect(schema).toEqual(object({ a: text, b: { description: "B" }, c: {} }, ["a"]));
    expect(changes.map(({ kind }) => kind)).toEqual(["unusable", "unusable", "unusable"]);
    expect([back({ a: "", b: 1 }).ok, back({ a: 1 }).ok]).toEqual([true, false]);
  });

  it.each(hosts)("never costs %s the list", (host) => {
    const cyclic = object({});
    cyclic.properties.a = cyclic;
    const schemas = [
      undefined,
      true,
      [],
      cyclic,
      { $ref: "#" },
      { type: "string" },
      { not: {} },
      { type: 1, properties: 1 },
      { default: 1n },
    ];
    const tools = [
      null,
      1,
      { name: 1, description: 1, _meta: cyclic, title: () => {} },
      ...schemas.map((schema) => tool(schema)),
    ];
    const adapted = adaptTools(tools, { host });
    expect(new Set(adapted.tools.map(({ name }) => name)).size).toBe(tools.length);
    expect(adapted.tools.map(({ inputSchema }) => inputSchema.type)).toEqual(tools.map(() => "object"));
    expect(refusals(adapted.tools, host)).toEqual([]);
  });

  it("refuses an unknown host, and what is no list", () => {
    for (const call of [
      () => adaptTools([], { host: "gpt" }),
      () => adaptTools([]),
      () => adaptTools({}, { host: "openai" }),
    ]) {
      expect(call).toThrow(expect.objectContaining({ code: "invalid_argument" }));
    }
  });
});

describe("a stranger's schema", () => {
  const chain = (length, link) => ({
    ...object({ a: { $ref: "#/$defs/d0" }, list: { type: "array" } }),
    $defs: Object.fromEntries(
      times(length + 1, (index) => [`d${index}`, index < length ? link({ $ref: `#/$defs/d${index + 1}` }) : text]),
    ),
  });
  const nest = (depth, inner, wrap) => (depth === 0 ? inner : wrap(nest(depth - 1, inner, wrap)));
  const inA = (a) => ({ a });
  const cases = {
    "references that double": [chain(40, (next) => object({ a: next, b: next })), nest(41, "x", inA)],
    "unions that double": [chain(40, (next) => ({ anyOf: [next, { ...next }] })), {}],
    "a long chain of references": [chain(500, (next) => object({ a: next })), nest(100, {}, inA)],
    "unions that multiply": [
      {
        type: "object",
        allOf: times(40, (index) => ({
          anyOf: ["a", "b"].map((key) => object({ [key + index]: text }, [key + index])),
        })),
      },
      Object.fromEntries(times(40, (index) => [`a${index}`, ""])),
    ],
    "deep nesting": [nest(30, text, (a) => object({ a })), nest(30, "x", inA)],
    "many properties": [object(Object.fromEntries(times(5001, (index) => [`p${index}`, text]))), { p5000: "" }],
    "long enums": [object({ a: { enum: times(600, String) }, b: { enum: times(600, String) } }), { a: "599", b: "0" }],
  };

  it.each(Object.keys(cases))("stays small and loses nothing: %s", { timeout: 60_000 }, (name) => {
    const [schema, value] = cases[name];
    for (const host of ["openai-strict", "gemini", "openai"]) {
      const { schema: offered, there, back } = adapt(host, schema);
      expect(JSON.stringify(offered).length).toBeLessThan(150_000 + 4 * JSON.stringify(schema).length);
      expect(back(there(value)).value.arguments).toEqual(value);
    }
  });
});
