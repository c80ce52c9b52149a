// Checks of the keywords in a schema.
import { quote } from "@mcp-schema/core";
import { childSchemas, isContainer, isObject, valueAt } from "@mcp-schema/core/internal";
import { dialectNamed } from "../schema/keywords.js";
import { show } from "../schema/wording.js";
import {
  among,
  at,
  type Breach,
  type Check,
  hasType,
  onEach,
  onRoot,
  optionalPropertiesOf,
  propertiesOf,
  usesOf,
} from "./check.js";
import { type Place, pointerOf } from "./subschemas.js";

export const rootCombinator = (...names: string[]): Check =>
  onRoot("root-combinator", (root) =>
    usesOf(
      among(names),
      root,
      () => 'List all fields in one "properties" and check the rule in the tool, or move it into a property',
    ),
  );

export const PROPERTY_NAME = "property-name-characters";

export const propertyNameCharacters = (allowed: RegExp, described: string): Check =>
  onRoot(PROPERTY_NAME, (root) =>
    propertiesOf(root).map(
      ([key, , pointer]) => !allowed.test(key) && at(pointer, `a parameter is named ${quote(key)}`, `Use ${described}`),
    ),
  );

export const booleanPropertySchema: Check = onRoot("boolean-property-schema", (root) =>
  propertiesOf(root).map(
    ([, value, pointer]) =>
      typeof value === "boolean" &&
      at(pointer, `a parameter's schema is ${value}`, value ? "Write {} or name a type" : "Leave the parameter out"),
  ),
);

export const objectWithoutProperties: Check = onRoot(
  "object-without-properties",
  ({ schema, pointer }) =>
    !("properties" in schema) && at(pointer, 'the root has no "properties"', 'Add "properties": {}'),
);

export const outputSchemaDialect: Check = onRoot(
  "output-schema-dialect",
  ({ schema: { $schema }, pointer }) =>
    typeof $schema === "string" &&
    dialectNamed($schema) !== "2020-12" &&
    at(
      `${pointer}/$schema`,
      `the output schema declares ${show($schema)}`,
      'Write it in 2020-12 and leave "$schema" out',
    ),
  "output",
);

export const outputClosedTuple: Check = onEach(
  "output-closed-tuple",
  ({ schema, pointer }) =>
    "prefixItems" in schema &&
    schema.items === false &&
    at(`${pointer}/items`, '"items": false stands beside "prefixItems"', 'Bound the length with "maxItems" instead'),
  "output",
);

export const tupleItems: Check = onEach(
  "tuple-items",
  ({ schema, pointer }) =>
    Array.isArray(schema.items) &&
    at(
      `${pointer}/items`,
      '"items" is a list',
      'Give "items" one schema, with "minItems" and "maxItems", or use an object',
    ),
);

const lacksItems = (pointer: string): Breach =>
  at(pointer, 'an array has no schema in "items"', 'Add one, such as "items": {"type": "string"}');

export const arrayWithoutItems: Check = onEach(
  "array-without-items",
  ({ schema, pointer }) => hasType(schema, "array") && !("items" in schema) && lacksItems(pointer),
);

/** For a host that knows no lists of types, takes `false` for absent, and does not look below some keywords. */
export const plainArrayWithoutItems = (...unseen: string[]): Check => {
  const isSeen = ({ keyword = "", parent }: Place): boolean => !parent || (!unseen.includes(keyword) && isSeen(parent));
  return onEach(
    arrayWithoutItems.id,
    (place) => place.schema.type === "array" && !place.schema.items && isSeen(place) && lacksItems(place.pointer),
  );
};

/** A pattern without its character classes and escapes, but for those that are no character: `\b`, `\1` and `\k`. */
const syntaxOf = (pattern: string): string => pattern.replace(/\\[^bBk1-9]/gs, "_").replace(/\[[^\]]*\]?/g, "_");

export const patternLookaround: Check = onEach(
  "pattern-lookaround",
  ({ schema: { pattern }, pointer }) =>
    typeof pattern === "string" &&
    /\(\?<?[=!]/.test(syntaxOf(pattern)) &&
    at(
      `${pointer}/pattern`,
      "the pattern has a look-ahead or look-behind",
      "Write it without one, or check that part in the tool",
    ),
);

export const objectNotClosed: Check = onEach(
  "object-not-closed",
  ({ schema, pointer }) =>
    hasType(schema, "object") &&
    schema.additionalProperties !== false &&
    at(
      pointer,
      "an object is open",
      'Set "additionalProperties": false; write a map as an array of key and value objects',
    ),
);

export const propertyNotRequired: Check = onEach("property-not-required", (place) =>
  optionalPropertiesOf(place).map(([key, , pointer]) =>
    at(pointer, `the property ${quote(key)} is optional`, 'Add it to "required" and let it be null'),
  ),
);

const replacements: ReadonlyMap<string, string> = new Map([
  ["oneOf", 'Write "anyOf"'],
  ["allOf", "Merge its members into one schema"],
  ["const", 'Write an "enum" of one string'],
  ["$schema", "Leave it out"],
]);

const replacementFor = (name: string): string =>
  replacements.get(name) ?? "Leave it out, state the rule in the description and check it in the tool";

export const keywordUnsupported = (...names: string[]): Check => {
  const isRefused = among(names);
  return onEach("keyword-unsupported", (place) => usesOf(isRefused, place, replacementFor));
};

export const formatUnsupported = (...known: string[]): Check =>
  onEach(
    "format-unsupported",
    ({ schema, pointer }) =>
      "format" in schema &&
      !known.includes(schema.format as string) &&
      (!("type" in schema) || hasType(schema, "string")) &&
      at(
        `${pointer}/format`,
        `a string has the format ${show(schema.format)}`,
        `Name it in the description, or use one of ${known.join(", ")}`,
      ),
  );

export const typeArray: Check = onEach(
  "type-array",
  ({ schema, pointer }) =>
    Array.isArray(schema.type) && at(`${pointer}/type`, '"type" is a list', 'Name one type, or write "anyOf"'),
);

export const nonStringEnum: Check = onEach(
  "non-string-enum",
  ({ schema, pointer }) =>
    Array.isArray(schema.enum) &&
    schema.enum.some((value) => typeof value !== "string") &&
    at(`${pointer}/enum`, '"enum" has a value that is no string', "Use strings, or list the values in the description"),
);

export const nonScalarEnum: Check = onEach("non-scalar-enum", ({ schema, pointer }) =>
  ["enum", "const"].map(
    (keyword) =>
      (keyword === "enum" && Array.isArray(schema.enum) ? schema.enum : [schema[keyword]]).some(isContainer) &&
      at(`${pointer}/${keyword}`, `"${keyword}" has an object or an array`, "List the values in the description"),
  ),
);

export const patternTooComplex = (maxCount: number): Check =>
  onEach("pattern-too-complex", ({ schema: { pattern }, pointer }) => {
    const syntax = typeof pattern === "string" ? syntaxOf(pattern) : "";
    const counts = syntax.match(/(?<=[{,])\d+(?=[,}])/g) ?? [];
    return (
      (syntax.includes("\\") || counts.some((count) => Number(count) > maxCount)) &&
      at(
        `${pointer}/pattern`,
        `the pattern has a back-reference, a word boundary or a count over ${maxCount}`,
        "Write it without, or check that part in the tool",
      )
    );
  });

export const minItemsTooLarge = (max: number): Check =>
  onEach(
    "min-items-too-large",
    ({ schema: { minItems }, pointer }) =>
      typeof minItems === "number" &&
      minItems > max &&
      at(`${pointer}/minItems`, `"minItems" is over ${max}`, "State it in the description and check it in the tool"),
  );

/** For a host that takes only the keywords in `known`. */
export const keywordUnknown = (...known: string[]): Check => {
  const isKnown = among(known);
  return onEach("keyword-unknown", (place) => usesOf((name) => !isKnown(name), place, replacementFor));
};

export const rootNotObject: Check = onRoot(
  "root-not-object",
  ({ schema, pointer }) =>
    (schema.type !== "object" || "$ref" in schema) &&
    at(pointer, "the root is not written as an object", 'Give it "type": "object" and its own "properties"'),
);

export const typeMissing: Check = onEach(
  "type-missing",
  ({ schema, pointer }) =>
    !("type" in schema) &&
    ("properties" in schema || !["$ref", "anyOf", "oneOf", "allOf"].some((keyword) => keyword in schema)) &&
    at(pointer, 'a schema has no "type"', "Name one; for a value of any type, take JSON text in a string"),
);

export const enumWithoutType: Check = onEach(
  "enum-without-type",
  ({ schema, pointer }) =>
    "enum" in schema && !("type" in schema) && at(pointer, '"enum" has no "type" beside it', 'Add "type": "string"'),
);

/** `only` is the type beside which the host refuses it, if it takes it beside the others. */
export const anyOfBesideType = (only?: string): Check =>
  onEach(
    "any-of-beside-type",
    ({ schema, pointer }) =>
      Array.isArray(schema.anyOf) &&
      schema.anyOf.some(isObject) &&
      (only ? hasType(schema, only) : "type" in schema || "properties" in schema) &&
      at(pointer, '"anyOf" has "type" or "properties" beside it', "Move them into each of its members"),
  );

export const booleanSchema: Check = onEach("boolean-schema", (place) =>
  childSchemas(place.schema).map(
    ([child, keyword, key]) =>
      typeof child === "boolean" &&
      keyword !== "additionalProperties" &&
      at(pointerOf(place, keyword, key), `a schema is ${child}`, child ? "Name a type" : "Leave it out"),
  ),
);

export const nestedId: Check = onEach(
  "nested-id",
  (place) =>
    !!place.parent &&
    usesOf(
      (name) => name === "$id",
      place,
      () => 'Leave it out, and refer to it as "#/$defs/Name"',
    ),
);

export const requiredNotDeclared: Check = onEach(
  "required-not-declared",
  ({ schema: { required, properties }, pointer }) =>
    (Array.isArray(required) ? required : []).map(
      (name, index) =>
        typeof name === "string" &&
        valueAt(properties, [name]) === undefined &&
        at(
          `${pointer}/required/${index}`,
          `the required property ${quote(name)} is not declared`,
          'Add it to "properties"',
        ),
    ),
);

export const allOfNested: Check = onEach(
  "all-of-nested",
  ({ schema: { allOf }, pointer }) =>
    Array.isArray(allOf) &&
    allOf.length > 1 &&
    allOf.some((member) => isObject(member) && ["$ref", "anyOf", "allOf"].some((keyword) => keyword in member)) &&
    at(`${pointer}/allOf`, 'one of several members of "allOf" has "$ref", "anyOf" or "allOf"', replacementFor("allOf")),
);
