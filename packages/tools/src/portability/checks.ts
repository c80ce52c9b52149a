// What a limit can look for. Each check says where it is broken and what to write instead.
import { quote } from "@mcp-schema/core";
import { childPointer, isObject } from "@mcp-schema/core/internal";
import { dialectNamed } from "../schema/keywords.js";
import { show } from "../schema/wording.js";
import type { Members, Place } from "./subschemas.js";

export interface Subject {
  readonly tool: Members;
  /** The subschemas of `inputSchema` and of `outputSchema`, the root first. */
  readonly input: readonly Place[];
  readonly output: readonly Place[];
}

export interface Breach {
  readonly pointer: string;
  readonly problem: string;
  readonly advice: string;
}

export interface Check {
  readonly id: string;
  ofTool?(subject: Subject): Breach[];
  ofList?(tools: readonly unknown[]): Breach[];
}

type Found = Breach | false | readonly (Breach | false)[];

const at = (pointer: string, problem: string, advice: string): Breach => ({ pointer, problem, advice });
const breaches = (found: Found): Breach[] => [found].flat().filter((breach) => breach !== false);
const hasType = ({ type }: Members, name: string): boolean => [type].flat().includes(name);
const propertiesOf = ({ schema, pointer }: Place): [key: string, value: unknown, pointer: string][] =>
  Object.entries(isObject(schema.properties) ? schema.properties : {}).map(([key, value]) => [
    key,
    value,
    childPointer(`${pointer}/properties`, key),
  ]);

function onText(id: string, field: string, look: (text: string, pointer: string) => Found): Check {
  return {
    id,
    ofTool: ({ tool }) => (typeof tool[field] === "string" ? breaches(look(tool[field], `/${field}`)) : []),
  };
}

function onEach(id: string, look: (place: Place) => Found, side: "input" | "output" = "input"): Check {
  return { id, ofTool: (subject) => subject[side].flatMap((place) => breaches(look(place))) };
}

function onRoot(id: string, look: (place: Place) => Found, side: "input" | "output" = "input"): Check {
  return onEach(id, (place) => !place.parent && look(place), side);
}

function usesOf(names: readonly string[], { schema, pointer }: Place, advice: (name: string) => string): Breach[] {
  const where = pointer === "/inputSchema" ? " at the root" : "";
  const used = names.filter((name) => Object.hasOwn(schema, name));
  return used.map((name) => at(`${pointer}/${name}`, `the schema has "${name}"${where}`, advice(name)));
}

function tooLong(id: string, field: string, max: number, advice: string): Check {
  return onText(id, field, (text, pointer) => {
    const isOver = text.length > 2 * max || [...text].length > max;
    return isOver && at(pointer, `the ${field} has over ${max} characters`, advice);
  });
}

export const tooManyTools = (max: number): Check => ({
  id: "too-many-tools",
  ofList: ({ length }) =>
    breaches(
      length > max && at("", `the list has ${length} tools`, `Offer at most ${max}: merge some, or split the server`),
    ),
});

export const nameTooLong = (max: number): Check =>
  tooLong("name-too-long", "name", max, "Shorten it, with room for a prefix that a client may add");

export const nameCharacters = (allowed: RegExp, described: string): Check =>
  onText(
    "name-characters",
    "name",
    (name, pointer) =>
      !allowed.test(name) &&
      at(pointer, `the name ${quote(name)} has a character that is not taken`, `Use only ${described}`),
  );

export const descriptionTooLong = (max: number): Check =>
  tooLong(
    "description-too-long",
    "description",
    max,
    "Shorten it, and move details to the properties that they are about",
  );

export const descriptionEmpty: Check = onText(
  "description-empty",
  "description",
  (text, pointer) => text === "" && at(pointer, "the description is empty", "Write one, or leave the field out"),
);

export const rootCombinator = (...names: string[]): Check =>
  onRoot("root-combinator", (root) =>
    usesOf(
      names,
      root,
      () => 'List all fields in one "properties" and check the rule in the tool, or move it into a property',
    ),
  );

export const propertyNameCharacters = (allowed: RegExp, described: string): Check =>
  onRoot("property-name-characters", (root) =>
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

export const patternLookaround: Check = onEach(
  "pattern-lookaround",
  ({ schema: { pattern }, pointer }) =>
    typeof pattern === "string" &&
    /\(\?<?[=!]/.test(pattern.replace(/\\./gs, "_").replace(/\[[^\]]*\]?/g, "_")) &&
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

export const propertyNotRequired: Check = onEach("property-not-required", (place) => {
  const required = new Set(Array.isArray(place.schema.required) ? place.schema.required : []);
  return propertiesOf(place).map(
    ([key, , pointer]) =>
      !required.has(key) &&
      at(pointer, `the property ${quote(key)} is optional`, 'Add it to "required" and let it be null'),
  );
});

const replacements: Readonly<Record<string, string>> = {
  oneOf: 'Write "anyOf"',
  allOf: "Merge its members into one schema",
  const: 'Write an "enum" of one string',
  $schema: "Leave it out",
};

export const keywordUnsupported = (...names: string[]): Check =>
  onEach("keyword-unsupported", (place) =>
    usesOf(
      names,
      place,
      (name) => replacements[name] ?? "Leave it out, state the rule in the description and check it in the tool",
    ),
  );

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

export const refWithSiblings: Check = onEach(
  "ref-with-siblings",
  ({ schema, pointer, parent }) =>
    !!parent &&
    "$ref" in schema &&
    Object.keys(schema).length > 1 &&
    at(
      pointer,
      '"$ref" has other keywords beside it',
      "Move them into the definition, or write the definition out here",
    ),
);

export const refUnsupported: Check = onEach("ref-unsupported", (place) =>
  usesOf(["$ref", "$defs"], place, () => "Write each definition out where it is used"),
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

export const tooManyEnumValues = (max: number): Check => ({
  id: "too-many-enum-values",
  ofTool({ input }) {
    const count = input.reduce((sum, { schema }) => sum + (Array.isArray(schema.enum) ? schema.enum.length : 0), 0);
    const advice = `Keep to ${max}: make the longest a plain string and check it in the tool`;
    return breaches(count > max && at("/inputSchema", `the enums have ${count} values together`, advice));
  },
});

/** Counts compact UTF-8 JSON of the keywords in `kept`, with a `const` as an `enum`. */
export const schemaTooLarge = (maxBytes: number, kept: readonly string[]): Check => ({
  id: "schema-too-large",
  ofTool({ input }) {
    const schemas = new Set<unknown>(input.map(({ schema }) => schema));
    const text = JSON.stringify(input[0]?.schema, (_, value) => {
      if (!schemas.has(value)) return value;
      const members = Object.entries("const" in value ? { ...value, enum: [value.const] } : value);
      return Object.fromEntries(members.filter(([keyword]) => kept.includes(keyword)));
    });
    const bytes = new TextEncoder().encode(text).length;
    const advice = `Keep to ${maxBytes}: shorten the descriptions, or split the tool`;
    return breaches(bytes > maxBytes && at("/inputSchema", `the schema counts as ${bytes} bytes`, advice));
  },
});
