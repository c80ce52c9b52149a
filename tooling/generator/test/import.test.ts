import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { importModel } from "../src/index.js";
import { addRevision, object, ref, scratchRoot } from "./scratch.js";

const imported = (definitions, errata) => importModel(...addRevision(scratchRoot(), "2099-01-01", definitions, errata));

test("a schema that is not the pinned one is refused", () => {
  const [folder, schema] = addRevision(scratchRoot(), "2099-01-01", {});
  appendFileSync(schema, "\n");
  expect(() => importModel(folder, schema)).toThrow("but source.json pins");
});

test("an erratum applies only over the value that it expects", () => {
  const errata = [{ pointer: "/$defs/Heat/type", was: "integer", is: "number" }];
  expect(imported({ Heat: { type: "integer", description: "not kept" } }, errata).definitions).toEqual({
    Heat: { kind: "number" },
  });
  expect(() => imported({ Heat: { type: "string" } }, errata)).toThrow(
    '/$defs/Heat/type: the erratum expects "integer"',
  );
  expect(() => imported({}, errata)).toThrow("/$defs/Heat/type");
});

test.each([
  [object({ "a/b": { type: "string", pattern: "x" } }), "/properties/a~1b/pattern"],
  [{ oneOf: [] }, "/oneOf"],
  [{ type: "string", minimum: 1 }, "/minimum"],
  [{ ...ref("Kiln"), type: "object" }, "/type"],
  [ref("Absent"), "/$ref"],
  [{ type: "object", additionalProperties: false }, "/additionalProperties"],
  [{ type: "object", required: ["a"] }, "/required"],
  [{ type: "array", items: [] }, "/items"],
  [{ type: "integer", maximum: "1" }, ""],
  [object({ with: { type: "string" } }), "/properties/with"],
  [{ anyOf: [object({ a: {} }), object({ b: {} })] }, "/anyOf"],
])("%j fails with its pointer", (Kiln, pointer) => {
  expect(() => imported({ Kiln })).toThrow(`/$defs/Kiln${pointer}: `);
});
