import { Tool } from "@mcp-schema/2026-07-28";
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
    "a format, which is not asserted",
    tool(object({ a: string })),
    tool(object({ a: { ...string, format: "uri" } })),
    ['compatible arguments.a: format "uri" was added'],
  ],
])("%s", (_name, before, after, expected) => {
  expect(told(before, after)).toEqual(expected);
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
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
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
