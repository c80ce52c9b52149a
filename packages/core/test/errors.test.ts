import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import * as core from "@mcp-schema/core";
import { expect, test } from "vitest";

const file = pathToFileURL(createRequire(import.meta.url).resolve("@mcp-schema/core/codegen"));
const otherCopy = await import(`${file}?another-copy`);

const make = (errors) => [
  new errors.JsonError("syntax", ""),
  new errors.ValidationError([]),
  new errors.UnavailableError(""),
  new errors.UnknownFieldError("", ""),
  new errors.UnsupportedRevisionError("", []),
  new errors.MessageError(-32600, new errors.UnavailableError(""), { answerable: true }),
];

test("instanceof holds across copies, for the right subclass only", () => {
  expect(otherCopy.JsonError).not.toBe(core.JsonError);
  const classes = make(core).map((error) => error.constructor);
  for (const error of [...make(core), ...make(otherCopy)]) {
    expect(classes.filter((each) => error instanceof each).map((each) => each.errorName)).toEqual([error.name]);
    expect(error instanceof core.McpSchemaError && error instanceof Error).toBe(true);
  }
  for (const value of [new Error(), { name: "JsonError" }, null, undefined, 1])
    expect(value instanceof core.McpSchemaError).toBe(false);
});

test("a user's subclass matches only its own instances", () => {
  class Mine extends core.UnavailableError {}
  expect([new Mine("") instanceof Mine, new Mine("") instanceof otherCopy.UnavailableError]).toEqual([true, true]);
  expect(new core.UnavailableError("") instanceof Mine).toBe(false);
});

test("codes are stable", () => {
  expect(make(core).map((error) => error.code)).toEqual([
    "invalid_json",
    "invalid_value",
    "unavailable",
    "unknown_field",
    "unsupported_revision",
    "invalid_message",
  ]);
});

test("digits cross copies", () => {
  expect(core.stringify(otherCopy.parseJson("[9007199254740993]"))).toBe("[9007199254740993]");
});
