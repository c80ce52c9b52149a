import { Prompt } from "@mcp-schema/2026-07-28";
import { expect, test } from "vitest";
import { compilePrompt } from "../src/index.js";

const review = compilePrompt(
  Prompt.create({ name: "review", arguments: [{ name: "code", required: true }, { name: "tone" }] }),
);

test("takes the required arguments, and any other that is a string", () => {
  const args = { code: "", other: "x", tone: undefined };
  expect(review.checkArguments(args)).toEqual({ ok: true, value: args });
  expect(compilePrompt({ name: "plain" }).checkArguments()).toEqual({ ok: true, value: {} });
});

test("names what is missing, and what is no string", () => {
  expect(review.checkArguments({ "a/b": 1 }).error.issues).toEqual([
    { pointer: "/code", code: "missing", message: 'the required argument "code" is missing' },
    { pointer: "/a~1b", code: "wrong_type", message: "expected string, got 1" },
  ]);
  expect(review.checkArguments([]).error.message).toBe("expected object, got an array");
});

test("finds no argument in what an object inherits, and gives ten issues at most", () => {
  const names = ["constructor", ..."abcdefghijkl"];
  const prompt = compilePrompt({ name: "p", arguments: names.map((name) => ({ name, required: true })) });
  const pointers = prompt.checkArguments({}).error.issues.map(({ pointer }) => pointer);
  expect(pointers).toEqual(names.slice(0, 10).map((name) => `/${name}`));
});

test.each([
  [{}, "/arguments"],
  [["code"], "/arguments/0"],
  [[{ name: "a" }, {}], "/arguments/1/name"],
  [[{ name: "a", required: "yes" }], "/arguments/0/required"],
])("refuses the arguments %j at %s", (declared, pointer) => {
  expect(() => compilePrompt({ name: "p", arguments: declared })).toThrow(
    expect.objectContaining({ code: "unusable_schema", pointer }),
  );
});
