import fc from "fast-check";
import { expect, test } from "vitest";
import { compileTool, diffTools } from "../src/index.js";

const settings = { seed: Number(process.env.FUZZ_SEED ?? 14), numRuns: Number(process.env.FUZZ_RUNS ?? 50) };
const TIMEOUT = 60_000 + settings.numRuns * 100;

// Schemas and values draw on the same few numbers, texts and names, so that they meet at their edges.
const SCALARS = [null, true, false, -1, 0, 0.5, 1, 2, 3, 4, "", "a", "b", "ab", "aab", "1"];
const SMALL = [...SCALARS, [], [1], ["a"], {}, { a: 1 }, { a: "a" }, { b: 1 }];
const PARTS = [null, 0, 1, 0.5, "a", "b", [], {}];
const pairs = (make) => PARTS.flatMap((first) => PARTS.map((second) => make(first, second)));
const VALUES = [
  ...SCALARS,
  [],
  {},
  [1, 2, 3],
  { a: 1, b: 1, c: 1 },
  ...SMALL.flatMap((value) => [[value], { a: value }, { b: value }, { c: value }, { ab: value }]),
  ...pairs((first, second) => [first, second]),
  ...pairs((a, b) => ({ a, b })),
];

const one = fc.constantFrom;
const count = one(0, 1, 2);
const type = one("string", "number", "integer", "boolean", "null", "array", "object");
const name = one("a", "b");
const pattern = one("^a", "b$", "^[ab]+$", "^a*b?$", "\\d", "^.$");
const keyword = (key, value) => value.map((each) => ({ [key]: each }));
const merged = (parts) => Object.assign({}, ...parts);

const { schema, keywords } = fc.letrec((tie) => {
  const inner = tie("inner");
  const list = fc.array(tie("inPlace"), { minLength: 1, maxLength: 3 });
  const members = (keys) => fc.dictionary(keys, inner, { minKeys: 1, maxKeys: 2, noNullPrototype: true });
  const plain = fc.oneof(
    { weight: 4, arbitrary: keyword("type", fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 }))) },
    keyword("enum", fc.subarray(SMALL, { minLength: 1, maxLength: 4 })),
    keyword("const", one(...SMALL)),
    ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((key) => keyword(key, one(0, 0.5, 1, 3))),
    ...["Length", "Items", "Properties"].flatMap((size) => [
      keyword(`min${size}`, count),
      keyword(`max${size}`, count),
    ]),
    keyword("multipleOf", one(0.5, 1, 2)),
    keyword("pattern", pattern),
    keyword("uniqueItems", fc.boolean()),
    { weight: 2, arbitrary: keyword("required", fc.uniqueArray(name)) },
    fc.constant({ dependentRequired: { a: ["b"] } }),
  );
  const applied = fc.oneof(
    { weight: 4, arbitrary: keyword("properties", members(name)) },
    keyword("patternProperties", members(pattern)),
    ...["additionalProperties", "propertyNames", "items", "unevaluatedProperties", "unevaluatedItems"].map((key) =>
      keyword(key, inner),
    ),
    keyword("prefixItems", fc.array(inner, { minLength: 1, maxLength: 2 })),
    fc.record({ contains: inner, minContains: count, maxContains: count }, { requiredKeys: ["contains"] }),
    ...["anyOf", "oneOf", "allOf"].map((key) => keyword(key, list)),
    keyword("not", tie("inPlace")),
    keyword("dependentSchemas", keyword("a", tie("inPlace"))),
    fc
      .tuple(tie("inPlace"), one("then", "else"), tie("inPlace"))
      .map(([test, key, branch]) => ({ if: test, [key]: branch })),
  );
  const some = (each) => fc.array(each, { minLength: 1, maxLength: 3 }).map(merged);
  return {
    keywords: fc.oneof(plain, applied),
    schema: some(tie("keywords")),
    inPlace: fc.oneof({ maxDepth: 2, depthIdentifier: "schema" }, some(plain), tie("schema")),
    inner: fc.oneof({ weight: 6, arbitrary: tie("inPlace") }, fc.boolean(), fc.constant({ $ref: "#/$defs/self" })),
  };
});

/** Every object of a schema that is itself a schema. */
function subschemas(node) {
  if (typeof node !== "object") return [];
  const children = Object.entries<object>(node).flatMap(([key, value]) => {
    if (["enum", "const", "required", "type", "dependentRequired"].includes(key)) return [];
    return ["properties", "patternProperties", "dependentSchemas"].includes(key) ? Object.values(value) : value;
  });
  return [node, ...children.flatMap(subschemas)];
}

/** A schema and the same after one edit, somewhere inside, in either order. */
const edits = fc.tuple(schema, fc.nat(), keywords, fc.boolean()).map(([first, place, added, isUndone]) => {
  const second = JSON.parse(JSON.stringify(first));
  const nodes = subschemas(second);
  Object.assign(nodes[place % nodes.length], added);
  return isUndone ? [second, first] : [first, second];
});

const holding = (self) => ({
  type: "object",
  properties: { value: { $ref: "#/$defs/self" } },
  required: ["value"],
  $defs: { self },
});
const giving = (self) => ({ name: "t", inputSchema: { type: "object" }, outputSchema: holding(self) });
const taking = (self) => ({ name: "t", inputSchema: holding(self) });
const gives = (tool) => {
  const contract = compileTool(tool);
  return (structuredContent) => contract.checkResult({ content: [], structuredContent }).ok;
};
const takes = (tool) => {
  const contract = compileTool(tool);
  return (value) => contract.checkArguments(value).ok;
};

test("no output that the earlier schema refuses gets past a compatible verdict, and each witness is true", {
  timeout: TIMEOUT,
}, () => {
  const seen = { breaking: 0, unknown: 0, compatible: 0 };
  fc.assert(
    fc.property(fc.oneof(edits, edits, fc.tuple(schema, schema)), (schemas) => {
      const [before, after] = schemas.map(giving);
      const [was, is] = [gives(before), gives(after)];
      const changes = diffTools([before], [after]);
      for (const { verdict, witness } of changes) {
        expect(witness !== undefined).toBe(verdict === "breaking");
        if (witness) expect([was(witness.structuredContent), is(witness.structuredContent)]).toEqual([false, true]);
      }
      const worst =
        ["breaking", "unknown"].find((each) => changes.some(({ verdict }) => verdict === each)) ?? "compatible";
      seen[worst]++;
      if (worst === "compatible") expect(VALUES.filter((value) => is({ value }) && !was({ value }))).toEqual([]);
      if (changes.length === 0) expect(VALUES.filter((value) => is({ value }) !== was({ value }))).toEqual([]);
    }),
    settings,
  );
  expect(Math.min(seen.breaking, seen.compatible)).toBeGreaterThan(settings.numRuns / 5);
  expect(seen.unknown).toBeLessThan(settings.numRuns / 10);
});

test("arguments that a compatible change refuses hold a property that was not declared", { timeout: TIMEOUT }, () => {
  const isFlat = (value) => !JSON.stringify(value).slice(1).includes('{"');
  const declaring = (self) => ({ ...self, properties: { a: true, b: true, ...self.properties } });
  fc.assert(
    fc.property(edits, (schemas) => {
      const [before, after] = schemas.map(declaring).map(taking);
      const [was, is] = [takes(before), takes(after)];
      const changes = diffTools([before], [after]);
      for (const { witness } of changes) {
        if (witness) expect([was(witness.arguments), is(witness.arguments)]).toEqual([true, false]);
      }
      if (changes.some(({ verdict }) => verdict !== "compatible")) return;
      expect(VALUES.filter((value) => isFlat(value) && was({ value }) && !is({ value }))).toEqual([]);
    }),
    settings,
  );
});

/** The schema behind a `$ref`, with its keys reversed, and the lists under `keywords` too. */
function rewritten(self, keywords: string[]) {
  const reversed = (node, key = "") => {
    if (typeof node !== "object" || node === null || key === "const") return node;
    if (!Array.isArray(node)) {
      return Object.fromEntries(
        Object.entries(node)
          .map(([name, value]) => [name, reversed(value, name)])
          .reverse(),
      );
    }
    const items = key === "enum" ? [...node] : node.map((item) => reversed(item));
    return keywords.includes(key) ? items.reverse() : items;
  };
  const inputSchema = holding({ $ref: "#/$defs/moved" });
  inputSchema.$defs.moved = reversed(self);
  return { name: "t", inputSchema };
}

test("a $ref and another order of keys and sets are no change; another order of a union breaks nothing", {
  timeout: TIMEOUT,
}, () => {
  fc.assert(
    fc.property(schema, (self) => {
      expect(diffTools([taking(self)], [rewritten(self, ["enum", "required", "type"])])).toEqual([]);
      const changes = diffTools([taking(self)], [rewritten(self, ["anyOf", "oneOf", "allOf"])]);
      expect(changes.filter(({ verdict }) => verdict === "breaking")).toEqual([]);
    }),
    settings,
  );
});
