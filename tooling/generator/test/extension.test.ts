import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyErrata } from "../src/import/errata.js";
import { generate, importExtension, verify, writeExtensionModel, writeModel } from "../src/index.js";
import { addRevision, filesIn, object, ref, scratchRoot } from "./scratch.js";

const string = { type: "string" };
const BASE = {
  Cone: object({ heat: { type: "integer" } }),
  Request: object({ id: string, method: string }, { params: { type: "object" } }),
  Result: object({ resultType: string }),
};

/** Writes an extension of a made-up revision; gives the root and the arguments of an import. */
function addExtension($defs, facts = {}) {
  const root = scratchRoot();
  writeModel(...addRevision(root, "2099-01-01", BASE));
  const folder = join(root, "resources/extensions/glaze");
  mkdirSync(folder, { recursive: true });
  const files = {
    canonical: { $defs },
    source: { sha256: createHash("sha256").update(JSON.stringify({ $defs })).digest("hex") },
    errata: [],
    extension: { id: "x/glaze", version: "1", buildsOn: "2099-01-01", sends: { client: [], server: [] }, ...facts },
    summaries: Object.fromEntries(Object.keys($defs).flatMap((name) => (BASE[name] ? [] : [[name, "Text."]]))),
  };
  for (const [name, value] of Object.entries(files)) writeFileSync(join(folder, `${name}.json`), JSON.stringify(value));
  return [root, folder, join(folder, "canonical.json")];
}

const imported = (...args) => importExtension(...addExtension(...args).slice(1));
const DipRequest = { allOf: [ref("Request"), object({ method: { const: "glaze/dip" } })] };

test("a copy of the revision's definition is the revision's, and an inlined copy is a reference", () => {
  const Coat = object({ depth: string });
  const { definitions, copies } = imported({
    Cone: BASE.Cone,
    Coat,
    Pot: object({ coat: { description: "Its", ...Coat } }),
  });
  expect([Object.keys(definitions), copies]).toEqual([["Coat", "Pot"], ["Cone"]]);
  expect(definitions.Pot.fields[0].type).toEqual({ kind: "ref", name: "Coat" });
});

test("a union among the parts of a record becomes its variants", () => {
  const states = [
    object({ state: { const: "wet" }, pot: string }),
    object({ state: { const: "dry" }, pot: string, at: string }),
  ];
  const { fields, variants } = imported({ Dip: { allOf: [ref("Result"), { anyOf: states }] } }).definitions.Dip;
  expect(fields.map(({ name }) => name)).toEqual(["resultType", "state", "pot"]);
  expect(variants).toEqual({
    tag: "state",
    fields: { wet: [], dry: [{ name: "at", required: true, type: { kind: "string" } }] },
  });
});

test.each([
  [{ Cone: object({ heat: string }) }, {}, "/$defs/Cone: differs from 2099-01-01's"],
  [{ DipRequest }, {}, "does not say who sends glaze/dip"],
  [{}, { sends: { client: ["glaze/dip"], server: [] } }, "no definition has the method glaze/dip"],
  [{ Dip: { allOf: [ref("Cone"), object({ heat: string })] } }, {}, "the parts disagree on heat"],
  [{ Dip: { allOf: [ref("Cone"), { anyOf: [object({ a: string }), object({ b: string })] }] } }, {}, "has no tag"],
  [{ Dip: { type: "object", propertyNames: string } }, {}, "/$defs/Dip/propertyNames: "],
  [{ Dip: { not: string } }, {}, "/$defs/Dip/not: "],
])("%j with %j fails", (definitions, facts, message) => {
  expect(() => imported(definitions, facts)).toThrow(message);
});

test("generate writes the package's sources, and verify watches them", () => {
  const [root, ...args] = addExtension({ DipRequest }, { sends: { client: ["glaze/dip"], server: [] } });
  writeExtensionModel(...args);
  generate(root);
  const path = "packages/ext-glaze/src/generated/messages.ts";
  expect(filesIn(root)[path]).toMatch(
    /"glaze\/dip": \{\s+from: \["client"\],\s+record: DipRequest,\s+resultRecord: Result,/,
  );
  writeFileSync(join(root, path), "");
  expect(verify(root)).toEqual([path]);
});

test("a schema in the extension's own folder needs no pin, and may have a pattern and a least length", () => {
  const [, folder] = addExtension({});
  const Coats = { type: "array", items: { ...string, pattern: "^a", title: "an a" }, minItems: 1 };
  writeFileSync(join(folder, "schema.json"), JSON.stringify({ $defs: { Coats } }));
  expect(importExtension(folder, join(folder, "schema.json")).definitions).toEqual({
    Coats: { kind: "list", item: { kind: "string", pattern: "^a", title: "an a" }, minItems: 1 },
  });
});

test.each([
  [{ methods: { "glaze/drip": { nameParam: "a" } } }, "names glaze/drip, which is no method"],
  [{ errors: { cracked: "Coat" } }, "names Coat, which fixes no error code"],
])("generate refuses the facts %j", (facts, message) => {
  const [root, ...args] = addExtension({ Coat: object({ depth: string }) }, facts);
  writeExtensionModel(...args);
  expect(() => generate(root)).toThrow(message);
});

describe("an erratum", () => {
  const corrected = (erratum) => {
    const schema = { aX: { open: false, in: { open: false } }, bX: { open: true, list: [1, 2] }, c: {} };
    applyErrata(schema, [erratum]);
    return schema;
  };

  test("with a wildcard changes each place that matches, and no other", () => {
    const { aX, bX } = corrected({ pointer: "/**/open", was: false });
    expect([aX, bX.open]).toEqual([{ in: {} }, true]);
    expect(corrected({ pointer: "/*X", having: {}, is: 1 })).toEqual({ aX: 1, bX: 1, c: {} });
  });

  test("may know its place by a part, add a value, or add a base", () => {
    expect(corrected({ pointer: "/*", having: { list: [1] }, is: 1 })).toMatchObject({ aX: {}, bX: 1 });
    expect(corrected({ pointer: "/c/new", is: 1 }).c).toEqual({ new: 1 });
    expect(corrected({ pointer: "/c", was: {}, extends: "Cone" }).c).toEqual({ allOf: [ref("Cone"), {}] });
  });

  test.each([
    { pointer: "/**/open", was: 0 },
    { pointer: "/*", having: { list: [2] } },
    { pointer: "/c", is: 1 },
  ])("%j matches nothing, and fails", (erratum) => {
    expect(() => corrected(erratum)).toThrow(`${erratum.pointer}: the erratum expects`);
  });
});
