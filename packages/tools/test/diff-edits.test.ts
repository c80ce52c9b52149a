import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { diffTools } from "../src/index.js";

// A field of a tool: a Zod schema, or JSON as Pydantic and Go's generators write it.
const holding = (field, io, target = "draft-2020-12") => {
  if (field instanceof z.ZodType) return z.toJSONSchema(z.object({ field }), { io, target });
  const { $defs, ...schema } = field;
  return { type: "object", properties: { field: schema }, required: ["field"], ...($defs && { $defs }) };
};
const taking = (field, target?) => ({ name: "t", inputSchema: holding(field, "input", target) });
const giving = (field) => ({ name: "t", inputSchema: { type: "object" }, outputSchema: holding(field, "output") });
const verdictsOf = (changes) => [...new Set(changes.map(({ verdict }) => verdict))];
const ajv = new Ajv2020({
  strict: false,
  validateFormats: false,
  multipleOfPrecision: 9,
  messages: false,
  code: { optimize: false },
});

const [string, integer, number, nothing] = ["string", "integer", "number", "null"].map((type) => ({ type }));
const optional = (schema) => ({ anyOf: [schema, nothing], default: null });
const model = (properties, required = Object.keys(properties), more = {}) => ({
  type: "object",
  properties,
  required,
  ...more,
});
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const add = z.object({ op: z.literal("add"), text: z.string() });
const move = (to) => z.object({ op: z.literal("move"), to });
const tree = (value) => {
  const node = z.object({
    value,
    get children() {
      return z.array(node);
    },
  });
  return node;
};
const expression = (literal) => ({
  ...ref("Expression"),
  $defs: {
    Expression: {
      oneOf: [..."+-*/"]
        .map((op) => model({ op: { const: op }, left: ref("Expression"), right: ref("Expression") }))
        .concat(ref("Literal")),
    },
    Literal: model({ op: { const: "literal" }, value: literal }),
  },
});
const beside = (sibling, value) => z.object({ sibling, value });
const when = (then) =>
  model({ kind: { enum: ["file", "url"] }, path: string, mode: string }, ["kind"], {
    if: { properties: { kind: { const: "file" } } },
    then,
  });
const closedWithUnevaluated = (id) => ({
  allOf: [model({ id }), model({ name: string })],
  unevaluatedProperties: false,
});

/** The second of each pair accepts strictly less, and declares the same properties. */
const NARROWINGS = {
  nullable: [z.string().nullable(), z.string()],
  "optional property": [z.object({ a: z.string().optional() }), z.object({ a: z.string() })],
  union: [z.union([z.string(), z.number(), z.boolean()]), z.union([z.string(), z.number()])],
  "union of lists": [z.union([z.array(z.string()), z.array(z.number())]), z.array(z.string())],
  "anything to a string": [z.unknown(), z.string()],
  "string to enum": [z.string(), z.enum(["a", "b"])],
  "enum to literal": [z.enum(["a", "b"]), z.literal("a")],
  "union of literals": [z.union([z.literal(1), z.literal(2), z.literal("x")]), z.literal([1, 2])],
  "boolean to literal": [z.boolean(), z.literal(true)],
  "range to literals": [z.int().min(1).max(3), z.literal([1, 2])],
  "number to integer": [z.number().min(0).max(1), z.int().min(0).max(1)],
  "exclusive bound": [z.number().nonnegative(), z.number().positive()],
  "fractional bound": [z.number().min(0.1).max(0.3), z.number().min(0.1).max(0.25)],
  "32 bits": [z.int(), z.int32()],
  "safe integer": [integer, z.int()],
  multiple: [z.int().multipleOf(5), z.int().multipleOf(10)],
  cents: [z.number(), z.number().multipleOf(0.01)],
  "decimal multiple": [z.number().multipleOf(0.01), z.number().multipleOf(0.1)],
  "not empty": [z.string(), z.string().min(1)],
  "long text": [z.string(), z.string().max(65_536)],
  "length under a pattern": [
    z
      .string()
      .regex(/^[a-z]+-\d+$/)
      .max(40),
    z
      .string()
      .regex(/^[a-z]+-\d+$/)
      .max(20),
  ],
  "pattern's class": [z.string().regex(/^[a-z0-9_-]+$/), z.string().regex(/^[a-z0-9-]+$/)],
  "pattern's count": [z.string().regex(/^[0-9a-f]{7,40}$/), z.string().regex(/^[0-9a-f]{40}$/)],
  prefix: [z.string().startsWith("gh"), z.string().startsWith("ghp_")],
  email: [z.string(), z.email()],
  uuid: [z.guid(), z.uuid()],
  "uuid version": [z.uuid(), z.uuidv4()],
  "time zone": [z.iso.datetime({ offset: true }), z.iso.datetime()],
  "date or time": [z.union([z.iso.date(), z.iso.datetime()]), z.iso.date()],
  "pattern to enum": [z.string().regex(/^[A-Z]{3}$/), z.enum(["EUR", "USD"])],
  "beside an email": [beside(z.email(), z.number()), beside(z.email(), z.int())],
  "beside a date": [beside(z.iso.datetime(), z.number()), beside(z.iso.datetime(), z.int())],
  "beside an address": [beside(z.ipv6(), z.number()), beside(z.ipv6(), z.int())],
  "list's length": [z.array(z.uuid()).max(100), z.array(z.uuid()).max(50)],
  "list's start": [z.array(z.string()), z.array(z.string()).min(1)],
  "list to tuple": [z.array(z.number()), z.tuple([z.number(), z.number()])],
  "tuple's item": [z.tuple([z.string(), z.number()]), z.tuple([z.string(), z.int()])],
  "tuple's rest": [z.tuple([z.string()], z.number()), z.tuple([z.string()])],
  "record's values": [z.record(z.string(), z.unknown()), z.record(z.string(), z.string())],
  "record's keys": [z.record(z.string(), z.number()), z.record(z.string().regex(/^[a-z]+$/), z.number())],
  "record's listed keys": [z.partialRecord(z.enum(["a", "b"]), z.number()), z.partialRecord(z.enum(["a"]), z.number())],
  catchall: [z.object({ a: z.string() }).catchall(z.number()), z.strictObject({ a: z.string() })],
  "variant's field": [
    z.discriminatedUnion("op", [add, move(z.number())]),
    z.discriminatedUnion("op", [add, move(z.int())]),
  ],
  variant: [z.discriminatedUnion("op", [add, move(z.int())]), z.discriminatedUnion("op", [add])],
  "untagged variant's field": [
    z.union([z.object({ id: z.number() }), z.object({ name: z.string() })]),
    z.union([z.object({ id: z.int() }), z.object({ name: z.string() })]),
  ],
  "recursive field": [tree(z.number()), tree(z.int())],
  "any JSON": [z.json(), z.union([z.string(), z.array(z.string())])],
  "Pydantic: optional": [optional(string), optional({ ...string, maxLength: 10 })],
  "Pydantic: enum": [
    { ...ref("E"), $defs: { E: { enum: ["a", "b"], type: "string" } } },
    { allOf: [ref("E")], $defs: { E: { enum: ["a"], type: "string" } } },
  ],
  "Pydantic: set's length": [
    { type: "array", items: string, uniqueItems: true },
    { type: "array", items: string, uniqueItems: true, maxItems: 100 },
  ],
  "Pydantic: set of integers": [
    { type: "array", items: integer, uniqueItems: true },
    { type: "array", items: integer, uniqueItems: true, maxItems: 100 },
  ],
  "Pydantic: dict's size": [
    { type: "object", additionalProperties: string },
    { type: "object", additionalProperties: string, maxProperties: 10 },
  ],
  "Pydantic: dict's keys": [
    { type: "object", patternProperties: { "^x-": number } },
    { type: "object", patternProperties: { "^x-": integer } },
  ],
  "Pydantic: expression": [expression(number), expression(integer)],
  "Go: pointer to slice": [
    { type: ["null", "array"], items: string },
    { type: "array", items: string },
  ],
  "Go: uint8": [
    { ...integer, minimum: 0, maximum: 65_535 },
    { ...integer, minimum: 0, maximum: 255 },
  ],
  "Go: closed with not": [model({ a: string }), model({ a: string }, ["a"], { additionalProperties: { not: {} } })],
  "titled choices": [
    {
      oneOf: [
        { const: "a", title: "A" },
        { const: "b", title: "B" },
      ],
    },
    { oneOf: [{ const: "a", title: "A" }] },
  ],
  "one of two": [
    model({ a: string, b: string }, []),
    model({ a: string, b: string }, [], { anyOf: [{ required: ["a"] }, { required: ["b"] }] }),
  ],
  "exactly one of two": [
    model({ a: string, b: string }, [], { anyOf: [{ required: ["a"] }, { required: ["b"] }] }),
    model({ a: string, b: string }, [], { oneOf: [{ required: ["a"] }, { required: ["b"] }] }),
  ],
  "not both": [
    model({ a: string, b: string }, []),
    model({ a: string, b: string }, [], { not: { required: ["a", "b"] } }),
  ],
  dependency: [
    model({ a: string, b: string }, []),
    model({ a: string, b: string }, [], { dependentRequired: { a: ["b"] } }),
  ],
  condition: [when({ required: ["path"] }), when({ required: ["path", "mode"] })],
  unevaluatedProperties: [closedWithUnevaluated(number), closedWithUnevaluated(integer)],
};

describe.each(Object.entries(NARROWINGS))("%s", (_name, [wide, narrow]) => {
  test("narrowing an input breaks, with a witness that Ajv confirms; widening does not", () => {
    const [before, after] = [taking(wide), taking(narrow)];
    const changes = diffTools([before], [after]).filter(({ verdict }) => verdict !== "compatible");
    expect(verdictsOf(changes)).toEqual(["breaking"]);
    for (const { witness } of changes) {
      expect([before, after].map((tool) => ajv.validate(tool.inputSchema, witness.arguments))).toEqual([true, false]);
    }
    expect(verdictsOf(diffTools([after], [before]))).toEqual(["compatible"]);
  });

  test("for an output it is the other way round", () => {
    const [before, after] = [giving(narrow), giving(wide)];
    const changes = diffTools([before], [after]).filter(({ verdict }) => verdict !== "compatible");
    expect(verdictsOf(changes)).toEqual(["breaking"]);
    for (const { witness } of changes) {
      expect([before, after].map((tool) => ajv.validate(tool.outputSchema, witness.structuredContent))).toEqual([
        false,
        true,
      ]);
    }
    expect(verdictsOf(diffTools([after], [before]))).toEqual(["compatible"]);
  });

  if (!(wide instanceof z.ZodType)) return;
  test("draft-07 against 2020-12 is no change", () => {
    expect(diffTools([taking(wide, "draft-7")], [taking(wide)])).toEqual([]);
  });
});

test.each(
  Object.entries({
    "a type list and anyOf": [
      { type: ["string", "null"], minLength: 1 },
      { anyOf: [nothing, { ...string, minLength: 1 }] },
    ],
    "a title": [string, { ...string, title: "Field" }],
    "a description beside a $ref": [
      { ...string, description: "A" },
      { ...ref("A"), description: "A", $defs: { A: string } },
    ],
    "an enum and constants": [{ enum: ["a", "b"] }, { oneOf: [{ const: "b" }, { const: "a" }] }],
    "bounds of an integer": [
      { ...integer, exclusiveMinimum: 0, exclusiveMaximum: 1000 },
      { ...integer, minimum: 1, maximum: 999 },
    ],
    "stated defaults": [
      { type: "object" },
      model({}, [], { additionalProperties: true, propertyNames: string, minProperties: 0 }),
    ],
    "two spellings of a pattern": [
      { ...string, pattern: "^\\d{2}$" },
      { ...string, pattern: "^[0-9][0-9]$", maxLength: 2 },
    ],
    "allOf and one object": [{ allOf: [model({ a: string }), model({ b: string })] }, model({ a: string, b: string })],
    "unevaluated and additional properties": [
      closedWithUnevaluated(number),
      model({ id: number, name: string }, undefined, { additionalProperties: false }),
    ],
    "two ways to end a tuple": [
      { type: "array", prefixItems: [string], items: false },
      { type: "array", prefixItems: [string], maxItems: 1 },
    ],
    "anyOf and oneOf with a tag": [z.union([add, move(z.int())]), z.discriminatedUnion("op", [move(z.int()), add])],
    "a recursion unrolled once": [tree(z.int()), z.object({ value: z.int(), children: z.array(tree(z.int())) })],
  }),
)("%s mean the same", (_name, [first, second]) => {
  expect(diffTools([taking(first)], [taking(second)])).toEqual([]);
  expect(diffTools([taking(second)], [taking(first)])).toEqual([]);
});
