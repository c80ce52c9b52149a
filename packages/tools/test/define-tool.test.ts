import { Tool as OldTool } from "@mcp-schema/2025-11-25";
import { Tool as NewTool } from "@mcp-schema/2026-07-28";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { defineTool } from "../src/index.js";

const faults = ({ error }) => error?.issues.map(({ pointer, code }) => `${pointer} ${code}`).sort();
const refusal = (message) =>
  expect.objectContaining({ code: "invalid_argument", message: expect.stringMatching(message) });
const expectBothTake = ({ tool }) => {
  for (const Tool of [OldTool, NewTool]) expect(Tool.create(tool).toJSON()).toStrictEqual(tool);
};
const handmade = (schema) => ({ "~standard": { jsonSchema: { input: () => schema, output: () => schema } } });

describe.each(
  Object.entries({
    Zod: {
      input: z.strictObject({ city: z.string(), days: z.int().min(1).default(3) }),
      output: z.object({ celsius: z.number() }),
      union: z.union([z.object({ id: z.number() }), z.object({ name: z.string() })]),
      list: z.array(z.string()),
    },
    Valibot: {
      input: toStandardJsonSchema(
        v.strictObject({ city: v.string(), days: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), 3) }),
      ),
      output: toStandardJsonSchema(v.object({ celsius: v.number() })),
      union: toStandardJsonSchema(v.union([v.object({ id: v.number() }), v.object({ name: v.string() })])),
      list: toStandardJsonSchema(v.array(v.string())),
    },
    ArkType: {
      input: type({ "+": "reject", city: "string", days: "number.integer >= 1 = 3" }),
      output: type({ celsius: "number" }),
      union: type({ id: "number" }).or({ name: "string" }),
      list: type("string[]"),
    },
  }),
)("with %s", (_, { input, output, union, list }) => {
  const weather = defineTool({ name: "weather", title: undefined, annotations: { readOnlyHint: true }, input, output });

  it("gives a tool that both revisions take", () => {
    expect(weather.tool).toMatchObject({
      name: "weather",
      annotations: { readOnlyHint: true },
      inputSchema: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
      outputSchema: { type: "object", required: ["celsius"] },
    });
    expectBothTake(weather);
  });

  it("fills in defaults, also for frozen arguments", () => {
    expect(weather.checkArguments(Object.freeze({ city: "Oslo" }))).toEqual({
      ok: true,
      value: { city: "Oslo", days: 3 },
    });
  });

  it("reports each fault once", () => {
    expect(faults(weather.checkArguments({ city: 1, days: 0, x: 1 }))).toEqual([
      "/city wrong_type",
      "/days out_of_range",
      "/x wrong_value",
    ]);
    expect(faults(weather.checkArguments())).toEqual(["/city missing"]);
    expect(faults(weather.checkArguments([]))).toEqual([" wrong_type"]);
  });

  it("checks results", () => {
    expect(weather.checkResult({ structuredContent: { celsius: 1 } }).ok).toBe(true);
    expect(faults(weather.checkResult({ structuredContent: {} }))).toEqual(["/structuredContent/celsius missing"]);
  });

  it("takes a union of objects, and refuses what is no object", () => {
    expectBothTake(defineTool({ name: "a", input: union, output: union }));
    expect(() => defineTool({ name: "a", input: list })).toThrow(refusal(/`input` must describe an object/));
    expect(() => defineTool({ name: "a", output: list })).toThrow(refusal(/`output` must describe an object/));
  });
});

describe("defineTool", () => {
  it("applies what JSON Schema cannot say", () => {
    const input = z.object({
      n: z.number(),
      word: z
        .string()
        .refine((word) => word !== "no", "say yes")
        .transform((word) => word.length),
    });
    const { checkArguments } = defineTool({ name: "a", input });
    expect(checkArguments({ n: 1, word: "yes" }).value).toEqual({ n: 1, word: 3 });
    expect(checkArguments({ word: "no" }).error.issues).toMatchObject([
      { pointer: "/n" },
      { pointer: "/word", message: "say yes" },
    ]);
  });

  it.each([
    ["Zod", z.object({ to: z.email("Give a work email"), n: z.number("Give a count"), m: z.number() })],
    [
      "Valibot",
      toStandardJsonSchema(
        v.object({ to: v.pipe(v.string(), v.email("Give a work email")), n: v.number("Give a count"), m: v.number() }),
      ),
    ],
    [
      "ArkType",
      type({
        to: type("string.email").configure({ message: "Give a work email" }),
        n: type("number").configure({ message: "Give a count" }),
        m: "number",
      }),
    ],
  ])("reports the author's messages from %s, and ours where there is none", (_, schema) => {
    const { checkArguments, checkResult } = defineTool({ name: "a", input: schema, output: schema });
    const value = { to: "x", n: "", m: "" };
    for (const { error } of [checkArguments(value), checkResult({ structuredContent: value })]) {
      expect(error.issues.map(({ code, message }) => `${code}: ${message}`).sort()).toEqual([
        "wrong_type: Give a count",
        'wrong_type: expected number, got ""',
        "wrong_value: Give a work email",
      ]);
    }
  });

  it("applies the refinements of output, to a result as it is after transforms", () => {
    const length = z
      .string()
      .transform((text) => text.length)
      .pipe(z.number());
    const output = z.object({ even: z.number().refine((n) => n % 2 === 0, "must be even"), length });
    const { checkResult, toResult } = defineTool({ name: "a", output });
    expect(toResult({ even: 2, length: 1 }).structuredContent).toEqual({ even: 2, length: 1 });
    expect(() => toResult({ even: 1, length: 1 })).toThrow("/structuredContent/even: must be even");
    expect(faults(checkResult({ structuredContent: { even: 2, length: "a" } }))).toEqual([
      "/structuredContent/length wrong_type",
    ]);
    expect(checkResult({ isError: true, structuredContent: { even: 1 } }).ok).toBe(true);
  });

  it.each([
    [
      "Valibot",
      toStandardJsonSchema(
        v.object({
          n: v.pipe(
            v.number(),
            v.check((n) => n % 2 === 0),
          ),
        }),
      ),
    ],
    ["ArkType", type({ n: type("number").narrow((n) => n % 2 === 0) })],
  ])("applies a refinement of %s, on either side", (_, schema) => {
    const { checkArguments, checkResult } = defineTool({ name: "a", input: schema, output: schema });
    expect([2, 1].map((n) => faults(checkArguments({ n })))).toEqual([undefined, ["/n wrong_value"]]);
    expect([2, 1].map((n) => checkResult({ structuredContent: { n } }).ok)).toEqual([true, false]);
  });

  it("runs Valibot's trim", () => {
    const input = toStandardJsonSchema(v.object({ city: v.pipe(v.string(), v.trim()) }));
    expect(defineTool({ name: "a", input }).checkArguments({ city: " Oslo" }).value).toEqual({ city: "Oslo" });
  });

  it.each(["Invalid email: use your work address", "Too short: three letters"])("keeps the message %s", (message) => {
    const { checkArguments } = defineTool({ name: "a", input: z.object({ to: z.email(message) }) });
    expect(checkArguments({ to: "a" }).error.message).toBe(`/to: ${message}`);
  });

  it("takes the text that an output schema makes of a Date", () => {
    const output = z.object({ at: z.date().transform(String).pipe(z.string()) });
    const { checkResult } = defineTool({ name: "a", output });
    expect(["noon", 12].map((at) => checkResult({ structuredContent: { at } }).ok)).toEqual([true, false]);
  });

  it("repairs arguments, and then runs the library's schema", () => {
    const input = z.object({ n: z.number().refine((n) => n > 0, "too few"), days: z.number().default(3) });
    const { repairArguments } = defineTool({ name: "a", input });
    expect(repairArguments({ n: "1" })).toMatchObject({ value: { n: 1, days: 3 }, changes: [{ pointer: "/n" }] });
    expect(repairArguments({ n: "0" }).error.message).toBe("/n: too few");
  });

  it("runs the library's look-aheads on results", () => {
    const { checkResult, unchecked } = defineTool({ name: "a", output: z.object({ to: z.string().regex(/^(?!x)/) }) });
    expect(unchecked).toEqual([]);
    expect(faults(checkResult({ structuredContent: { to: "x" } }))).toEqual(["/structuredContent/to wrong_value"]);
  });

  it("takes a recursive schema, no schema, and one that only converts", () => {
    const tree = z.object({ children: z.array(z.lazy(() => tree)) });
    expectBothTake(defineTool({ name: "a", input: tree }));
    expect(defineTool({ name: "a" }).checkArguments()).toEqual({ ok: true, value: {} });
    const booleans = defineTool({
      name: "a",
      input: handmade({ type: "object", properties: { yes: true, no: false } }),
    });
    expectBothTake(booleans);
    expect(faults(booleans.checkArguments({ yes: 1, no: 1 }))).toEqual(["/no wrong_value"]);
  });

  it.each([
    [{ input: z.object({}) }, /name/],
    [{ name: "a", input: v.object({}) }, /toStandardJsonSchema/],
    [{ name: "a", input: { city: z.string() } }, /must implement Standard JSON Schema/],
    [{ name: "a", input: z.object({ at: z.date() }) }, /has no JSON Schema: Date/],
    [{ name: "a", inputSchema: { type: "object" } }, /use compileTool/],
  ])("says what is wrong with definition %#", (definition, message) => {
    expect(() => defineTool(definition)).toThrow(refusal(message));
  });

  it("refuses to check with an asynchronous schema", () => {
    const { checkArguments } = defineTool({ name: "a", input: z.object({}).refine(async () => true) });
    expect(() => checkArguments({})).toThrow(refusal(/asynchronous/));
  });
});
