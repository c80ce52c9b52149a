// Checks that count: in one schema, or in the whole list.
import { isObject } from "@mcp-schema/core/internal";
import { at, breaches, type Check, hasType, onEach, optionalPropertiesOf, type Subject } from "./check.js";
import type { Members, Place } from "./subschemas.js";

const sum = <Item>(items: readonly Item[], count: (item: Item) => number): number =>
  items.reduce((total, item) => total + count(item), 0);
const keysIn = (value: unknown): string[] => (isObject(value) ? Object.keys(value) : []);
const enumIn = (schema: Members): unknown[] => (Array.isArray(schema.enum) ? schema.enum : []);
const charactersIn = (values: readonly unknown[]): number =>
  sum(values, (value) => (typeof value === "string" ? value.length : 0));

function inList(id: string, max: number, what: string, advice: string, count: (subject: Subject) => number): Check {
  return {
    id,
    ofList(subjects) {
      const total = sum(subjects, count);
      return breaches(total > max && at("", `the list has ${total} ${what}`, `Offer at most ${max}: ${advice}`));
    },
  };
}

function inSchema(id: string, max: number, what: string, advice: string, count: (schema: Members) => number): Check {
  return {
    id,
    ofTool({ input }) {
      const total = sum(input, ({ schema }) => count(schema));
      return breaches(
        total > max && at("/inputSchema", `the schema has ${total} ${what}`, `Keep to ${max}: ${advice}`),
      );
    },
  };
}

export const tooManyTools = (max: number): Check =>
  inList("too-many-tools", max, "tools", "merge some, or split the server", () => 1);

export const tooManyOptionalProperties = (max: number): Check =>
  inList("too-many-optional-properties", max, "optional properties", "make fewer tools strict", ({ input }) =>
    sum(input, (place) => optionalPropertiesOf(place).length),
  );

export const tooManyUnions = (max: number): Check =>
  inList("too-many-unions", max, "unions", "make fewer tools strict", ({ input }) =>
    sum(input, ({ schema }) => Number("anyOf" in schema || Array.isArray(schema.type))),
  );

export const tooManyProperties = (max: number): Check =>
  inSchema("too-many-properties", max, "properties", "split the tool", ({ properties }) => keysIn(properties).length);

const SHORTEN_ENUM = "make the longest enum a plain string and check it in the tool";

export const tooManyEnumValues = (max: number): Check =>
  inSchema("too-many-enum-values", max, "values in enums", SHORTEN_ENUM, (schema) => enumIn(schema).length);

export const tooManyCharacters = (max: number): Check =>
  inSchema("too-many-characters", max, "characters in names and listed values", SHORTEN_ENUM, (schema) =>
    charactersIn([
      ...[schema.properties, schema.$defs, schema.definitions].flatMap(keysIn),
      ...enumIn(schema),
      schema.const,
    ]),
  );

export const enumTooLong = (values: number, characters: number): Check =>
  onEach(
    "enum-too-long",
    ({ schema, pointer }) =>
      enumIn(schema).length > values &&
      charactersIn(enumIn(schema)) > characters &&
      at(
        `${pointer}/enum`,
        `an enum has over ${values} values and over ${characters} characters`,
        "Make it a plain string and check it in the tool",
      ),
  );

/** Each object and each array is a level. A definition starts again at the first. */
export const nestedTooDeeply = (max: number): Check => {
  const isLevel = (schema: Members): boolean => hasType(schema, "object") || hasType(schema, "array");
  const levelOf = ({ schema, parent, keyword }: Place): number =>
    Number(isLevel(schema)) + (!parent || keyword === "$defs" || keyword === "definitions" ? 0 : levelOf(parent));
  return onEach(
    "nested-too-deeply",
    (place) =>
      isLevel(place.schema) &&
      levelOf(place) === max + 1 &&
      at(place.pointer, `objects and arrays are nested over ${max} levels deep`, "Flatten them"),
  );
};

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
