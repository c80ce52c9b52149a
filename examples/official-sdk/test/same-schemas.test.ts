import { createJsonSchemaValidator } from "@mcp-schema/tools";
import { AjvJsonSchemaValidator as Version2 } from "@modelcontextprotocol/client/validators/ajv";
import { AjvJsonSchemaValidator as Version1 } from "@modelcontextprotocol/sdk/validation/ajv";
import { describe, expect, it } from "vitest";

const text = { type: "string" };
const draft2019 = { $schema: "https://json-schema.org/draft/2019-09/schema" };
const tuple = { items: [text, { $ref: "#/items/0" }], additionalItems: false };
const tree = { properties: { child: { $recursiveRef: "#" } } };
const declaring = ($schema) => [$schema, { $schema, ...tuple }, ["a", "b"], ["a", 1]];

const inVersion1 = [
  declaring("http://json-schema.org/draft-04/schema#"),
  declaring("http://json-schema.org/draft-06/schema#"),
  declaring("https://json-schema.org/draft-07/schema"),
  declaring("https://json-schema.org/draft/07/schema"),
  declaring("http://json-schema.org/schema#"),
  ["a tuple without $schema", tuple, ["a", "b"], ["a", "b", "c"]],
  ["dependencies", { dependencies: { a: ["b"], b: { required: ["c"] } } }, { b: 1, c: 1 }, { a: 1, c: 1 }],
  ["an $id that is a fragment", { items: { $ref: "#a" }, definitions: { a: { $id: "#a", ...text } } }, ["a"], [1]],
  ["an $id that is a pointer", { items: { $id: "#/items", ...text } }, ["a"], [1]],
  ["nullable", { $ref: "#/components/a", components: { a: { ...text, nullable: true } } }, null, 1],
  ["malformed annotations", { ...text, description: null, examples: "a", deprecated: "yes" }, "a", 1],
  ["repeated names", { type: ["object", "object"], required: ["a", "a"] }, { a: 1 }, {}],
  ["unused definitions", { $ref: "#/$defs/a", $defs: { a: text, b: { $ref: "#/no" }, c: { type: "no" } } }, "a", 1],
];

const inVersion2 = [
  declaring(draft2019.$schema),
  ["2019-09's unevaluatedItems", { ...draft2019, items: [text], unevaluatedItems: false }, ["a"], ["a", 1]],
  ["$recursiveRef", { ...draft2019, type: "object", ...tree }, { child: {} }, { child: 1 }],
  [
    "$recursiveAnchor",
    {
      ...draft2019,
      $id: "https://example.com/named",
      $recursiveAnchor: true,
      $ref: "tree",
      required: ["name"],
      $defs: { tree: { $id: "tree", $recursiveAnchor: true, ...tree } },
    },
    { name: 1, child: { name: 2 } },
    { name: 1, child: {} },
  ],
];

describe.each([
  ["1.x", Version1, inVersion1],
  ["2.x", Version2, inVersion2],
])("gives the verdicts of the SDK's own validator, %s", (_, Theirs, cases) => {
  it.each(cases)("on %s", (_, schema, valid, invalid) => {
    for (const validator of [new Theirs(), createJsonSchemaValidator()]) {
      const validate = validator.getValidator(schema);
      expect([validate(valid).errorMessage, validate(invalid).valid]).toEqual([undefined, false]);
    }
  });
});

it.each([
  [{ $schema: "https://example.com/dialect" }, "/$schema"],
  [{ $ref: "#/$defs/a", $defs: { a: { type: "no" } } }, "/$defs/a/type"],
])("%j fails every value, with the place of its fault", (schema, pointer) => {
  expect(createJsonSchemaValidator().getValidator(schema)("a").errorMessage).toContain(`cannot be used: ${pointer}`);
});
