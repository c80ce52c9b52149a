import * as older from "@mcp-schema/2025-11-25";
import * as newer from "@mcp-schema/2026-07-28";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { expectTypeOf, test } from "vitest";
import { z } from "zod";
import { checkForm, compileForm, compilePrompt, compileTemplate, defineForm } from "../src/index.js";

type Answer = { email: string; guests: number } | undefined;

const zod = defineForm(z.object({ email: z.email(), guests: z.int().default(2) }));

test("an answer has the library's output type", () => {
  const ark = defineForm(type({ email: "string.email", guests: "number = 2" }));
  const valibot = defineForm(toStandardJsonSchema(v.object({ email: v.string(), guests: v.optional(v.number(), 2) })));
  expectTypeOf(zod.checkAnswer().value).toEqualTypeOf<Answer>();
  expectTypeOf(ark.checkAnswer().value).toEqualTypeOf<Answer>();
  expectTypeOf(valibot.checkAnswer().value).toEqualTypeOf<Answer>();
});

test("forms, answers and prompts pass to and from the records of both revisions", () => {
  const params = { message: "Book a table", requestedSchema: zod.requestedSchema };
  for (const record of [older.ElicitRequestFormParams.create(params), newer.ElicitRequestFormParams.create(params)]) {
    checkForm(record);
    const checked = compileForm(record.requestedSchema).checkAnswer();
    if (checked.ok) newer.ElicitResult.create({ action: "accept", content: checked.value });
  }
  const checked = compilePrompt(older.Prompt.create({ name: "p" })).checkArguments();
  expectTypeOf(checked.value?.code).toEqualTypeOf<string | undefined>();
});

test("a field's settings can be read before its kind is tested, and narrow with it", () => {
  for (const field of zod.fields) {
    expectTypeOf(field.minimum).toEqualTypeOf<number | undefined>();
    expectTypeOf(field.options?.length).toEqualTypeOf<number | undefined>();
    if (field.kind === "select") expectTypeOf(field.options.length).toEqualTypeOf<number>();
  }
});

test("a template expands the values of an interface, and what it has matched", () => {
  interface Note {
    id: number;
    tags?: string[];
  }
  const template = compileTemplate("notes://{id}{?tags*}");
  template.expand({ id: 1 } as Note);
  template.expand(template.match("notes://1"));
  // @ts-expect-error a list of lists has no expansion
  template.expand({ id: [[1]] });
});
