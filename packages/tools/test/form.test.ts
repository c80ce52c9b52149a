import * as older from "@mcp-schema/2025-11-25";
import * as newer from "@mcp-schema/2026-07-28";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { checkForm, compileForm, defineForm } from "../src/index.js";

const formOf = (properties, more) => ({ type: "object", properties, ...more });
const unusableAt = (pointer) => expect.objectContaining({ code: "unusable_schema", pointer });
const pointersOf = (checked) => checked.error?.issues.map(({ pointer }) => pointer) ?? [];
const option = (value, title = value) => ({ value, title });
const red = { const: "r", title: "Red" };

describe("compileForm", () => {
  test.each([
    [
      { type: "string", title: "T", description: "D", format: "email", minLength: 3, maxLength: 9, default: "a@b.c" },
      { kind: "text", title: "T", description: "D", format: "email", minLength: 3, maxLength: 9, default: "a@b.c" },
    ],
    [
      { type: "number", minimum: 0, maximum: 1.5, default: 0 },
      { kind: "number", minimum: 0, maximum: 1.5, default: 0 },
    ],
    [
      { type: "integer", exclusiveMinimum: 0 },
      { kind: "integer", minimum: 1 },
    ],
    [
      { type: "boolean", default: false },
      { kind: "boolean", default: false },
    ],
    [
      { type: "string", enum: ["r"], default: "r" },
      { kind: "select", options: [option("r")], default: "r" },
    ],
    [
      { type: "string", oneOf: [red] },
      { kind: "select", options: [option("r", "Red")] },
    ],
    [
      { type: "string", enum: ["r", "g"], enumNames: ["Red"] },
      { kind: "select", options: [option("r", "Red"), option("g")] },
    ],
    [
      { type: "array", items: { type: "string", enum: ["r"] }, minItems: 1, maxItems: 2, default: ["r"] },
      { kind: "multiselect", options: [option("r")], minItems: 1, maxItems: 2, default: ["r"] },
    ],
    [
      { type: "array", items: { anyOf: [red] } },
      { kind: "multiselect", options: [option("r", "Red")] },
    ],
    [
      { anyOf: [{ type: "string" }, { type: "null" }], default: null, title: "T" },
      { kind: "text", title: "T" },
    ],
  ])("reads %j", (schema, field) => {
    const form = compileForm(formOf({ a: schema }));
    expect(form.fields).toStrictEqual([{ name: "a", required: false, ...field }]);
  });

  test.each([
    ["email", "ann@example.com", "not an email"],
    ["uri", "https://example.com/a", "example.com"],
    ["date", "2028-02-29", "2027-02-29"],
    ["date-time", "2027-01-01T10:00:00Z", "2027-01-01 at ten"],
  ])("asserts the format %s", (format, good, bad) => {
    const form = compileForm(formOf({ a: { type: "string", format } }));
    expect([good, bad].map((a) => pointersOf(form.checkAnswer({ a })))).toEqual([[], ["/a"]]);
  });

  test("takes the schema inside a record", () => {
    const requestedSchema = formOf({ a: { type: "string", oneOf: [red] } });
    const params = newer.ElicitRequestFormParams.create({ message: "", requestedSchema });
    expect(compileForm(params.requestedSchema).fields).toEqual(compileForm(requestedSchema).fields);
  });

  test("checks an answer, and fills in no default", () => {
    const form = compileForm(
      formOf({ a: { type: "string", oneOf: [red] }, n: { type: "integer", default: 2 } }, { required: ["a"] }),
    );
    expect(form.fields.map(({ required }) => required)).toEqual([true, false]);
    expect(form.checkAnswer({ a: "r", n: undefined })).toEqual({ ok: true, value: { a: "r" } });
    expect(pointersOf(form.checkAnswer())).toEqual(["/a"]);
    expect(pointersOf(form.checkAnswer({ a: "Red", n: 1.5 }))).toEqual(["/a", "/n"]);
    expect(pointersOf(form.checkAnswer({ a: "r", other: { nested: 1 }, more: "x" }))).toEqual(["/other"]);
    expect(pointersOf(form.checkAnswer(null))).toEqual([""]);
  });

  test.each([
    [{ type: "string" }, ""],
    [formOf({ "a/b": { type: "object" } }), "/properties/a~1b"],
    [formOf({ a: { type: "array", items: { type: "string" } } }), "/properties/a"],
    [formOf({ a: { type: "string", enum: [] } }), "/properties/a"],
    [formOf({ a: {} }), "/properties/a"],
    [formOf({ a: { type: "string", minLength: "3" } }), "/properties/a/minLength"],
    [formOf({ a: { type: "string", title: 3 } }), "/properties/a/title"],
  ])("refuses %j at its pointer", (schema, pointer) => {
    expect(() => compileForm(schema)).toThrow(unusableAt(pointer));
  });

  test("refuses a small schema whose references make a vast form", () => {
    const names = Array.from({ length: 2000 }, (_, index) => `n${index}`);
    const fields = Object.fromEntries(names.map((name) => [name, { $ref: "#/$defs/long" }]));
    expect(() => compileForm(formOf(fields, { $defs: { long: { enum: names } } }))).toThrow("too large");
  });
});

describe("defineForm", () => {
  const booking = {
    zod: z.object({
      email: z.email(),
      guests: z.int().min(1).default(2),
      note: z.string().nullish(),
      seat: z.enum(["in", "out"]),
    }),
    valibot: toStandardJsonSchema(
      v.object({
        email: v.pipe(v.string(), v.email()),
        guests: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), 2),
        note: v.nullish(v.string()),
        seat: v.picklist(["in", "out"]),
      }),
    ),
    arktype: type({
      email: "string.email",
      guests: "number.integer >= 1 = 2",
      "note?": "string | null",
      seat: "'in' | 'out'",
    }),
  };

  function expectValid(requestedSchema) {
    const params = { message: "Tell me", requestedSchema };
    expect([older, newer].map(({ ElicitRequestFormParams }) => ElicitRequestFormParams.isValid(params))).toEqual([
      true,
      true,
    ]);
    expect(checkForm(params)).toEqual([]);
  }

  test("shows every kind of default of ArkType's", () => {
    const { fields } = defineForm(
      type({
        late: "boolean = false",
        seat: "'in' | 'out' = 'in'",
        extras: ["('wine' | 'cake')[]", "=", () => ["cake"]],
        guests: ["string.numeric.parse", "=", "2"],
      }),
    );
    const defaults = Object.fromEntries(fields.map((field) => [field.name, field.default]));
    expect(defaults).toEqual({ late: false, seat: "in", extras: ["cake"], guests: "2" });
  });

  test("takes steps of Valibot's that JSON Schema cannot say, and runs them", () => {
    const isFree = (name) => name !== "root";
    const name = v.pipe(v.string(), v.trim(), v.toLowerCase(), v.maxLength(9), v.check(isFree, "taken"));
    const form = defineForm(toStandardJsonSchema(v.object({ name })));
    expect(form.requestedSchema.properties).toEqual({ name: { type: "string", maxLength: 9 } });
    expect(form.checkAnswer({ name: " Ann " })).toEqual({ ok: true, value: { name: "ann" } });
    expect(form.checkAnswer({ name: "Root" }).error.message).toBe("/name: taken");
  });

  test.each([
    ["Zod's date", z.object({ at: z.date() })],
    ["Zod's bigint", z.object({ at: z.bigint() })],
    ["Zod's set", z.object({ at: z.set(z.enum(["a"])) })],
    ["Valibot's date", toStandardJsonSchema(v.object({ at: v.date() }))],
    ["ArkType's date", type({ at: "Date" })],
    ["ArkType's date with a default", type({ at: ["Date", "=", () => new Date()] })],
    ["ArkType's bigint with a default", type({ at: "bigint = 1n" })],
  ])("refuses %s at its pointer", (_, schema) => {
    expect(() => defineForm(schema)).toThrow(unusableAt("/properties/at"));
  });

  test.each(Object.entries(booking))("makes the same form from %s", (_, schema) => {
    const form = defineForm(schema);
    expect(form.requestedSchema).toEqual({
      type: "object",
      properties: {
        email: { type: "string", format: "email" },
        guests: { type: "integer", minimum: 1, default: 2 },
        note: { type: "string" },
        seat: { type: "string", enum: ["in", "out"] },
      },
      required: ["email", "seat"],
    });
    expectValid(form.requestedSchema);
    const answer = { email: "ann@example.com", seat: "in" };
    expect(form.checkAnswer(answer).value).toEqual({ ...answer, guests: 2 });
    expect(pointersOf(form.checkAnswer({ ...answer, email: "not an email" }))).toEqual(["/email"]);
    expect(pointersOf(form.checkAnswer())).toEqual(["/email", "/seat"]);
  });

  const colour = z.enum(["r", "g"]).meta({ id: "Colour", title: "Colour" });
  const titled = z.union([z.literal("r").meta({ title: "Red" }), z.literal("g")]);
  const titles = [red, { const: "g", title: "g" }];

  test.each([
    [
      "a reference",
      colour.optional().describe("D"),
      { type: "string", enum: ["r", "g"], title: "Colour", description: "D" },
    ],
    [
      "a list of references",
      z.array(colour).min(1),
      { type: "array", items: { type: "string", enum: ["r", "g"] }, minItems: 1 },
    ],
    ["titled literals", titled.nullish(), { type: "string", oneOf: titles }],
    ["a list of titled literals", z.array(titled), { type: "array", items: { anyOf: titles } }],
    ["a literal", z.literal("r"), { type: "string", enum: ["r"] }],
    ["a box to tick", z.literal(true), { type: "boolean" }],
    ["patterns and another format", z.uuid().regex(/^a/).max(40), { type: "string", maxLength: 40 }],
    ["a default of null", z.string().nullable().default(null), { type: "string" }],
    ["exclusive bounds", z.int().positive().lt(10), { type: "integer", minimum: 1, maximum: 9 }],
    ["a choice of numbers", z.literal([1, 2, 3]), { type: "number", minimum: 1, maximum: 3 }],
  ])("rewrites %s", (_, schema, written) => {
    const form = defineForm(z.object({ a: schema }));
    expect(form.requestedSchema.properties.a).toStrictEqual(written);
    expectValid(form.requestedSchema);
    expect(compileForm(form.requestedSchema).fields).toEqual(form.fields);
  });

  test("still holds an answer to what the form cannot say", () => {
    const form = defineForm(
      z.object({ code: z.string().regex(/^\d+$/), share: z.number().positive() }).meta({ id: "Root" }),
    );
    expect(pointersOf(form.checkAnswer({ code: "x", share: 0 }))).toEqual(["/code", "/share"]);
  });

  test.each([
    ["a nested object", z.object({ a: z.object({ b: z.string() }) }), "/properties/a"],
    ["a list of free text", z.object({ a: z.array(z.string()) }), "/properties/a"],
    ["a tuple", z.object({ a: z.tuple([colour]) }), "/properties/a"],
    ["two types", z.object({ a: z.union([z.string(), z.number()]) }), "/properties/a"],
    ["a string", z.string(), ""],
    ["a map", z.record(z.string(), z.string()), ""],
    ["a union of objects", z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]), ""],
  ])("refuses %s", (_, schema, pointer) => {
    expect(() => defineForm(schema)).toThrow(unusableAt(pointer));
  });
});

test("checkForm finds what the specification advises against", () => {
  const properties = {
    empty: { type: "array", items: { anyOf: [] } },
    untitled: { type: "string", oneOf: [{ const: "r" }] },
    numbers: { type: "integer", enum: [1] },
    linked: { type: "string", oneOf: [{ const: "r", title: "https://example.com" }], not: {} },
  };
  const findings = checkForm({ message: "See http://example.com", requestedSchema: formOf(properties, { if: {} }) });
  expect(findings.map(({ kind, pointer }) => `${kind} ${pointer}`)).toEqual([
    "choices /requestedSchema/properties/empty",
    "choices /requestedSchema/properties/untitled",
    "choices /requestedSchema/properties/numbers",
    "keyword /requestedSchema/if",
    "keyword /requestedSchema/properties/linked/not",
    "link /message",
    "link /requestedSchema/properties/linked/oneOf/0/title",
  ]);
  expect(checkForm({ requestedSchema: { properties: { a: null } } })).toEqual([]);
});
