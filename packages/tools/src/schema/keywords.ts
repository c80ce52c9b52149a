import { isObject } from "@mcp-schema/core/internal";

export type Dialect = "2020-12" | "draft-07";

/** The dialect that a `$schema` names, if it is one of the two. */
export function dialectNamed(uri: string): Dialect | undefined {
  if (/^https?:\/\/json-schema\.org\/draft\/2020-12\/schema#?$/.test(uri)) return "2020-12";
  return /^https?:\/\/json-schema\.org\/draft-07\/schema#?$/.test(uri) ? "draft-07" : undefined;
}

/** The name for the one dynamic anchor of 2019-09, which has none: a dynamic reference to "#" looks for it. */
export const ROOT_ANCHOR = "_recursiveAnchor";

/** What a dialect's meta-schema asks of one keyword's value. */
export interface Keyword {
  readonly expected: string;
  accepts(value: unknown): boolean;
}

const typeNames: readonly unknown[] = ["array", "boolean", "integer", "null", "number", "object", "string"];
const isString = (value: unknown): value is string => typeof value === "string";
const isTypeName = (value: unknown): boolean => typeNames.includes(value);
const isFilledList = (value: unknown): boolean => Array.isArray(value) && value.length > 0;
const isSetOf = (value: unknown, accepts: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(accepts) && new Set(value).size === value.length;
const isNameSet = (value: unknown): boolean => isSetOf(value, isString);

export const isSchema = (value: unknown): value is Record<string, unknown> | boolean =>
  isObject(value) || typeof value === "boolean";

const text: Keyword = { expected: "a string", accepts: isString };
const flag: Keyword = { expected: "a boolean", accepts: (value) => typeof value === "boolean" };
const bound: Keyword = { expected: "a number", accepts: (value) => typeof value === "number" };
const list: Keyword = { expected: "a list", accepts: Array.isArray };
const count: Keyword = {
  expected: "an integer from 0 up",
  accepts: (value) => Number.isInteger(value) && (value as number) >= 0,
};
const anchor: Keyword = {
  expected: "a plain name",
  accepts: (value) => isString(value) && /^[A-Za-z_][\w.-]*$/.test(value),
};
const schema: Keyword = { expected: "a schema", accepts: isSchema };
const schemaList: Keyword = { expected: "a list of one or more schemas", accepts: isFilledList };
const schemaMap: Keyword = { expected: "an object of schemas", accepts: isObject };

function all(names: string, keyword: Keyword): [string, Keyword][] {
  return names.split(" ").map((name) => [name, keyword]);
}

const shared: [string, Keyword][] = [
  ...all("$schema $ref $comment title description pattern format contentEncoding contentMediaType", text),
  ...all("readOnly uniqueItems", flag),
  ...all("minimum maximum exclusiveMinimum exclusiveMaximum", bound),
  ...all("minLength maxLength minItems maxItems minProperties maxProperties", count),
  ...all("enum examples", list),
  ...all("additionalProperties contains propertyNames not if then else", schema),
  ...all("allOf anyOf oneOf", schemaList),
  ...all("definitions properties patternProperties", schemaMap),
  ["const", { expected: "a value", accepts: () => true }],
  ["multipleOf", { expected: "a number above 0", accepts: (value) => typeof value === "number" && value > 0 }],
  ["required", { expected: "a list of distinct strings", accepts: isNameSet }],
  [
    "type",
    {
      expected: 'a type such as "string", or a list of distinct ones,',
      accepts: (value) => isTypeName(value) || (isFilledList(value) && isSetOf(value, isTypeName)),
    },
  ],
  [
    "dependencies",
    {
      expected: "an object of schemas or of lists of distinct strings",
      accepts: (value) => isObject(value) && Object.values(value).filter(Array.isArray).every(isNameSet),
    },
  ],
];

export const keywords: Readonly<Record<Dialect, ReadonlyMap<string, Keyword>>> = {
  "2020-12": new Map([
    ...shared,
    ...all("$dynamicRef", text),
    ...all("$anchor $dynamicAnchor", anchor),
    ...all("deprecated writeOnly", flag),
    ...all("minContains maxContains", count),
    ...all("items unevaluatedItems unevaluatedProperties contentSchema", schema),
    ...all("prefixItems", schemaList),
    ...all("$defs dependentSchemas", schemaMap),
    ["$id", { expected: "a URI without a fragment", accepts: (value) => isString(value) && /^[^#]*#?$/.test(value) }],
    [
      "dependentRequired",
      {
        expected: "an object of lists of distinct strings",
        accepts: (value) => isObject(value) && Object.values(value).every(isNameSet),
      },
    ],
  ]),
  "draft-07": new Map([
    ...shared,
    ["$id", text],
    ["additionalItems", schema],
    [
      "items",
      {
        expected: "a schema or a list of one or more",
        accepts: (value) => isSchema(value) || isFilledList(value),
      },
    ],
  ]),
};
