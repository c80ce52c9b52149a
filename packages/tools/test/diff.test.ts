import { Tool } from "@mcp-schema/2026-07-28";
import { parseJson, stringify } from "@mcp-schema/core";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { diffTools } from "../src/index.js";
import { data, filesIn, read } from "./shared-data.js";

const string = { type: "string" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const tool = (inputSchema = object({}), more = {}) => ({ name: "t", inputSchema, ...more });
const giving = (outputSchema) => tool(undefined, { outputSchema });
const told = (before, after) => diffTools([before], [after]).map(({ verdict, message }) => `${verdict} ${message}`);
const verdicts = (before, after) => [...new Set(diffTools([before], [after]).map(({ verdict }) => verdict))];

test("a change has its tool, pointer, verdict, message and witness", () => {
  const limited = (maximum) => tool(object({ limit: { type: "integer", maximum } }));
  expect(diffTools([limited(100), { ...tool(), name: "old" }], [{ ...tool(), name: "new" }, limited(50)])).toEqual([
    {
      tool: "t",
      pointer: "/inputSchema/properties/limit/maximum",
      verdict: "breaking",
      message: "arguments.limit: maximum changed from 100 to 50",
      witness: { arguments: { limit: 51 } },
    },
    { tool: "old", pointer: "", verdict: "breaking", message: "the tool was removed" },
    { tool: "new", pointer: "", verdict: "compatible", message: "the tool was added" },
  ]);
});

test.each(["oneOf", "anyOf"])("a long %s of titled constants is decided", (keyword) => {
  const zones = (length) => Array.from({ length }, (_, index) => ({ const: `zone ${index}`, title: `${index}` }));
  const offering = (length) => tool(object({ zone: { type: "string", [keyword]: zones(length) } }));
  expect(diffTools([offering(600)], [offering(599)])).toMatchObject([
    { verdict: "breaking", witness: { arguments: { zone: "zone 599" } } },
  ]);
});

test("records and list results are taken, and anything else is refused", () => {
  const plain = tool(object({ a: string }), { annotations: { readOnlyHint: true } });
  expect(diffTools({ tools: [Tool.create(plain)] }, [plain])).toEqual([]);
  for (const list of [undefined, {}, [null], [{}]])
    expect(() => diffTools(list, [])).toThrow(expect.objectContaining({ code: "invalid_argument" }));
});

test.each([
  ["an optional input added", tool(), tool(object({ a: string })), ["compatible arguments.a: was added"]],
  ["an input dropped from an open object", tool(object({ a: string })), tool(), ["breaking arguments.a: was removed"]],
  [
    "an input dropped from a condition",
    tool(object({}, { dependentSchemas: { a: { properties: { b: string } } } })),
    tool(),
    ["breaking arguments.b: was removed"],
  ],
  [
    "an input that a map's callers may already send",
    tool(object({}, { additionalProperties: string })),
    tool(object({ a: { type: "number" } }, { additionalProperties: string })),
    ["breaking arguments.a: was added"],
  ],
  [
    "an input named like a member of every object",
    tool(),
    tool(JSON.parse('{"properties":{"__proto__":{"type":"string"}},"required":["__proto__"]}')),
    ["breaking arguments.__proto__: was added and is required"],
  ],
  [
    "a renamed choice",
    tool(object({ a: { enum: ["x", "y"] } })),
    tool(object({ a: { enum: ["x", "z"] } })),
    ['breaking arguments.a: no longer allows "y"', 'compatible arguments.a: now allows "z"'],
  ],
  [
    "a property added to an open output",
    giving(object({})),
    giving(object({ a: string }, { required: ["a"] })),
    ["compatible structuredContent.a: was added and is required"],
  ],
  [
    "a property added to a closed output",
    giving(object({}, { additionalProperties: false })),
    giving(object({ a: string }, { additionalProperties: false })),
    ["breaking structuredContent.a: was added"],
  ],
  ["an output schema added", tool(), giving(object({})), ["compatible outputSchema was added"]],
  ["an output schema removed", giving(object({})), giving(null), ["breaking outputSchema was removed"]],
  [
    "a hint",
    tool(undefined, { annotations: { readOnlyHint: true } }),
    tool(undefined, { annotations: { readOnlyHint: false } }),
    ["compatible annotations.readOnlyHint changed from true to false"],
  ],
  [
    "a task that becomes required",
    tool(undefined, { execution: { taskSupport: "optional" } }),
    tool(undefined, { execution: { taskSupport: "required" } }),
    ['unknown execution.taskSupport changed from "optional" to "required"'],
  ],
  [
    "a format that the server may assert",
    tool(object({ a: string })),
    tool(object({ a: { ...string, format: "uri" } })),
    ['unknown arguments.a: format "uri" was added (a peer that asserts formats may refuse more)'],
  ],
  [
    "a format that is taken away",
    tool(object({ a: { ...string, format: "uri" } })),
    tool(object({ a: string })),
    ['compatible arguments.a: format "uri" was removed'],
  ],
  [
    "a format that only says how to show a value",
    tool(object({ a: string })),
    tool(object({ a: { ...string, format: "password" } })),
    ['compatible arguments.a: format "password" was added'],
  ],
  [
    "a tool that is hidden from the model",
    tool(),
    tool(undefined, { _meta: { ui: { visibility: ["app"] } } }),
    ['unknown _meta {"ui":{"visibility":["app"]}} was added'],
  ],
  [
    "a tool that is shown to apps too",
    tool(undefined, { _meta: { ui: { visibility: ["model"] } } }),
    tool(undefined, { _meta: { ui: {} } }),
    ['compatible _meta.ui changed from {"visibility":["model"]} to {}'],
  ],
])("%s", (_name, before, after, expected) => {
  expect(told(before, after)).toEqual(expected);
});

describe("an optional property that is added", () => {
  const withStatus = (schema) => ({ ...schema, properties: { ...schema.properties, status: { type: "integer" } } });
  const nested = (filter) => tool(object({ filter }));

  test.each([
    ["any value", {}],
    ["any object", { type: "object" }],
    ["an object with an empty list of properties", object({})],
    ["a map of anything", { type: "object", additionalProperties: true }],
    ["an object that invites other properties", object({ a: string }, { additionalProperties: {} })],
    ["an object whose example has it", object({ a: string }, { examples: [{ status: "open" }] })],
  ])("breaks %s below the root", (_name, schema) => {
    const changes = diffTools([nested(schema)], [nested(withStatus(schema))]);
    expect(changes).toMatchObject([{ verdict: "breaking", witness: { arguments: { filter: { status: "a" } } } }]);
  });

  test.each([
    ["compatible", { type: "object" }],
    ["compatible", object({ a: string }, { additionalProperties: true })],
    ["breaking", { type: "object", additionalProperties: true }],
    ["breaking", object({ a: string }, { additionalProperties: { description: "Any filter" } })],
  ])("is %s at the root %j", (verdict, schema) => {
    expect(verdicts(tool(schema), tool(withStatus(schema)))).toEqual([verdict]);
  });

  test("is compatible in a nested object that declares its properties", () => {
    expect(verdicts(nested(object({ a: string })), nested(withStatus(object({ a: string }))))).toEqual(["compatible"]);
  });
});

test("a later schema that is wrong in itself is breaking, and mending it is not", () => {
  for (const a of [{ $ref: "#/$defs/gone" }, { type: "text" }]) {
    expect(verdicts(tool(), tool(object({ a })))).toEqual(["breaking"]);
    expect(verdicts(tool(object({ a })), tool())).toEqual(["unknown"]);
  }
});

describe("integers beyond 2^53 count by their digits", () => {
  // Both round to the same number.
  const [low, high] = ["1234567890123456789", "1234567890123456790"];
  const taking = (id) => parseJson(`{"name":"t","inputSchema":{"type":"object","properties":{"id":${id}}}}`);

  test.each([
    [`{"const":${low}}`, `{"const":${high}}`, low],
    [`{"enum":[${low},${high}]}`, `{"enum":[${low}]}`, high],
    [`{"const":[${low}]}`, `{"const":[${high}]}`, `[${low}]`],
    [`{"type":"integer","maximum":${high}}`, `{"type":"integer","maximum":${low}}`, high],
    [`{"type":"integer","minimum":${low}}`, `{"type":"integer","exclusiveMinimum":${low}}`, low],
    [`{"type":"array","items":{"minimum":${low}}}`, `{"type":"array","items":{"minimum":${high}}}`, `[${low}]`],
  ])("%s to %s", (before, after, witness) => {
    const breaking = diffTools([taking(before)], [taking(after)]).filter(({ verdict }) => verdict !== "compatible");
    expect(breaking.map((change) => stringify(change.witness))).toEqual([`{"arguments":{"id":${witness}}}`]);
    expect(breaking[0].message).toContain(witness.match(/\d+/)[0]);
  });

  test("a wider bound and another default are told, and are compatible", () => {
    expect(told(taking(`{"maximum":${low},"default":${low}}`), taking(`{"maximum":${high},"default":${low}}`))).toEqual(
      [`compatible arguments.id: maximum changed from ${low} to ${high}`],
    );
    expect(told(taking(`{"default":${low}}`), taking(`{"default":${high}}`))).toEqual([
      `compatible arguments.id: default changed from ${low} to ${high}`,
    ]);
  });
});

describe("what cannot be decided is unknown", () => {
  test("a schema that cannot be used, unless it stayed as it was", () => {
    const remote = tool(object({ a: { $ref: "https://example.com/a.json" } }));
    expect(told(tool(), remote)).toEqual([expect.stringMatching(/^unknown the later inputSchema cannot be used/)]);
    expect(told(remote, structuredClone(remote))).toEqual([]);
  });

  test("different tools of one name", () => {
    expect(diffTools([tool()], [tool(), tool(object({ a: string }))])).toMatchObject([{ verdict: "unknown" }]);
  });

  test("a pattern that is not run", () => {
    const [before, after] = [string, { ...string, pattern: "(?i)b" }].map((a) => tool(object({ a })));
    expect(told(before, after)).toEqual([expect.stringMatching(/^unknown .*properties\/a\/pattern is not run/)]);
    const twice = tool(object({ a: { ...string, pattern: "^(.)\\1$" } }));
    expect(diffTools([before], [twice])).toMatchObject([{ witness: { arguments: { a: "a" } } }]);
  });

  test("contains, unless an example shows a break", () => {
    const list = (more) => tool(object({ a: { type: "array", ...more } }));
    expect(verdicts(list({}), list({ contains: string }))).toEqual(["breaking"]);
    expect(verdicts(list({ contains: { const: "a" } }), list({ contains: string }))).toContain("unknown");
  });
});

// Each would run for years without the bound on steps, so that ending at all is the test.
describe("hostile schemas end, and never as compatible", { timeout: 120_000 }, () => {
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const chain = (count, link, leaf) => ({
    $ref: "#/$defs/0",
    $defs: { ...times(count, (index) => link({ $ref: `#/$defs/${index + 1}` })), [count]: leaf },
  });
  const HOSTILE = {
    "unions that multiply": (leaf) =>
      object(
        { leaf },
        { allOf: times(40, (index) => ({ anyOf: [{ required: [`a${index}`] }, { required: [`b${index}`] }] })) },
      ),
    "a smallest value that doubles": (leaf) =>
      chain(60, (next) => object({ a: next, b: next }, { required: ["a", "b"] }), leaf),
    "a long chain of references": (leaf) => chain(1000, (next) => object({ next }), leaf),
    "patterns of names that multiply": (leaf) =>
      object({ leaf }, { patternProperties: Object.fromEntries(times(40, (index) => [`x${index}y`, string])) }),
    "a pattern with very many states": (leaf) => object({ leaf, text: { pattern: `a[ab]{${leaf.type.length * 4}}$` } }),
    "a vast smallest list": (leaf) =>
      object(
        { leaf, list: { type: "array", minItems: 1e5, items: { type: "array", minItems: 1e5 } } },
        { required: ["list"] },
      ),
  };
  test.each(Object.entries(HOSTILE))("%s", (_name, make) => {
    const found = verdicts(tool(make({ type: "number" })), tool(make({ type: "integer" })));
    expect(found.filter((verdict) => verdict !== "compatible")).not.toEqual([]);
  });
});

describe.skipIf(!data)("the shared sets", { timeout: 120_000 }, () => {
  const ajv = new Ajv2020({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    messages: false,
    code: { optimize: false },
  });
  function confirm(changes, before, after) {
    expect(changes.filter(({ verdict }) => verdict === "unknown")).toEqual([]);
    for (const { tool: name, verdict, message, witness } of changes) {
      // No value can show these: the tool or its output schema is gone, or an open object takes the property still.
      if (verdict === "breaking" && !witness) expect(message).toMatch(/was removed$/);
      if (!witness) continue;
      const [field, value] =
        "arguments" in witness ? ["inputSchema", witness.arguments] : ["outputSchema", witness.structuredContent];
      const accepted = [before, after].map((tools) =>
        ajv.validate(tools.find((each) => each.name === name)[field], value),
      );
      expect(accepted).toEqual(field === "inputSchema" ? [true, false] : [false, true]);
    }
  }

  test("each labelled change gets its verdict", () => {
    for (const line of read("changes.jsonl").trim().split("\n")) {
      const { name, before, after, breaking, witness } = JSON.parse(line);
      const changes = diffTools(before, after);
      const found = [changes.some(({ verdict }) => verdict === "breaking"), changes.some((change) => change.witness)];
      expect(found, name).toEqual([breaking, witness !== undefined]);
      confirm(changes, before, after);
    }
  });

  test("each change between versions of a real list is decided, in both directions", () => {
    const lists = filesIn("lists")
      .sort()
      .map((file) => JSON.parse(read(file)).tools);
    for (const [index, before] of lists.entries()) {
      const after = lists[index ^ 1];
      const changes = diffTools(before, after);
      expect(changes.some(({ witness }) => witness)).toBe(true);
      confirm(changes, before, after);
    }
  });
});

test("a schema that recurs under a double negation does not overflow the stack", () => {
  const holding = (inner) =>
    giving({
      ...object({ value: { $ref: "#/$defs/self" } }, { required: ["value"] }),
      $defs: { self: { properties: { a: string }, not: { not: inner } } },
    });
  const changes = diffTools([holding({ required: [], items: { $ref: "#/$defs/self" } })], [holding({ required: [] })]);
  expect(changes.map(({ verdict }) => verdict)).toContain("unknown");
});

describe("a recursive union whose members are reordered", () => {
  const self = { $ref: "#/$defs/self" };
  const holding = (definition) => tool(object({ value: self }, { $defs: { self: definition } }));

  describe.each(["unevaluatedItems", "contains"])("with %s", (keyword) => {
    const members = [
      { properties: { b: { [keyword]: self } }, required: ["a"] },
      { unevaluatedItems: true },
      object({ a: { [keyword]: self } }),
    ];
    const reordered = [...members].reverse();

    test.each(["anyOf", "oneOf"])("has no change in its %s", (union) => {
      expect(told(holding({ [union]: members }), holding({ [union]: reordered }))).toEqual([]);
    });

    test("loses no property when something else changes too", () => {
      const after = holding({ anyOf: reordered, description: "A tree" });
      expect(verdicts(holding({ anyOf: members }), after)).not.toContain("breaking");
    });
  });
});
