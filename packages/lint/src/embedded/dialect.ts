import { type Fault, type Field, repeats } from "../field.js";

export type Dialect = "2020-12" | "draft-07";

/** Undefined for a dialect that the linter does not know. */
export function dialectOf(schema: Field, inherited: Dialect = "2020-12"): Dialect | undefined {
  const declared = schema.get("$schema").string;
  if (declared === undefined) return inherited;
  if (/^https?:\/\/json-schema\.org\/draft\/2020-12\/schema#?$/.test(declared)) return "2020-12";
  return /^https?:\/\/json-schema\.org\/draft-07\/schema#?$/.test(declared) ? "draft-07" : undefined;
}

/** What a dialect's meta-schema asks of one keyword's value. */
interface Keyword {
  readonly expected: string;
  accepts(field: Field): boolean;
  subschemas?(field: Field): Field[];
}

const typeNames: readonly unknown[] = ["array", "boolean", "integer", "null", "number", "object", "string"];
const isList = (field: Field): boolean => Array.isArray(field.value);
const isSchema = (field: Field): boolean => field.isObject || typeof field.value === "boolean";
const isSetOf = (field: Field, accepts: (item: Field) => boolean): boolean =>
  isList(field) && field.items().every(accepts) && repeats(field.items()).length === 0;
const isNameSet = (field: Field): boolean => isSetOf(field, (item) => item.string !== undefined);
const isTypeName = (field: Field): boolean => typeNames.includes(field.value);

const text: Keyword = { expected: "a string", accepts: (field) => field.string !== undefined };
const flag: Keyword = { expected: "a boolean", accepts: (field) => typeof field.value === "boolean" };
const bound: Keyword = { expected: "a number", accepts: (field) => field.number !== undefined };
const list: Keyword = { expected: "a list", accepts: isList };
const count: Keyword = {
  expected: "an integer from 0 up",
  accepts: ({ number }) => number !== undefined && Number.isInteger(number) && number >= 0,
};
const anchor: Keyword = { expected: "a plain name", accepts: (field) => /^[A-Za-z_][\w.-]*$/.test(field.string ?? "") };
const schema: Keyword = { expected: "a schema", accepts: isSchema, subschemas: (field) => [field] };
const schemaList: Keyword = {
  expected: "a list of one or more schemas",
  accepts: (field) => field.items().length > 0,
  subschemas: (field) => field.items(),
};
const schemaMap: Keyword = {
  expected: "an object of schemas",
  accepts: (field) => field.isObject,
  subschemas: (field) => field.members(),
};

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
  ["multipleOf", { expected: "a number above 0", accepts: (field) => (field.number ?? 0) > 0 }],
  ["required", { expected: "a list of distinct strings", accepts: isNameSet }],
  [
    "type",
    {
      expected: 'a type such as "string", or a list of distinct ones,',
      accepts: (field) => isTypeName(field) || (field.items().length > 0 && isSetOf(field, isTypeName)),
    },
  ],
  [
    "dependencies",
    {
      expected: "an object of schemas or of lists of distinct strings",
      accepts: (field) => field.isObject && field.members().filter(isList).every(isNameSet),
      subschemas: (field) => field.members().filter((member) => !isList(member)),
    },
  ],
];

const keywords: Readonly<Record<Dialect, ReadonlyMap<string, Keyword>>> = {
  "2020-12": new Map([
    ...shared,
    ...all("$dynamicRef", text),
    ...all("$anchor $dynamicAnchor", anchor),
    ...all("deprecated writeOnly", flag),
    ...all("minContains maxContains", count),
    ...all("items unevaluatedItems unevaluatedProperties contentSchema", schema),
    ...all("prefixItems", schemaList),
    ...all("$defs dependentSchemas", schemaMap),
    ["$id", { expected: "a URI without a fragment", accepts: (field) => /^[^#]*#?$/.test(field.string ?? "##") }],
    [
      "dependentRequired",
      {
        expected: "an object of lists of distinct strings",
        accepts: (field) => field.isObject && field.members().every(isNameSet),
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
        accepts: (field) => isSchema(field) || schemaList.accepts(field),
        subschemas: (field) => (isList(field) ? field.items() : [field]),
      },
    ],
  ]),
};

export interface Survey {
  /** Where the schema breaks its dialect's meta-schema. */
  readonly faults: Fault[];
  /** The schema and every schema object inside it. */
  readonly subschemas: Field[];
}

export function survey(root: Field, rootDialect: Dialect): Survey {
  const found: Survey = { faults: [], subschemas: [] };

  function visit(subschema: Field, inherited: Dialect): void {
    if (!isSchema(subschema))
      found.faults.push(subschema.fault(`a schema is an object or a boolean, not ${subschema.shown}`));
    const dialect = dialectOf(subschema, inherited);
    if (!subschema.isObject || dialect === undefined) return;
    found.subschemas.push(subschema);
    for (const member of subschema.members()) {
      const keyword = keywords[dialect].get(member.key);
      if (keyword?.accepts(member) === false) {
        const problem = `JSON Schema ${dialect} needs ${keyword.expected} for "${member.key}", not ${member.shown}`;
        found.faults.push(member.fault(problem));
      } else {
        for (const child of keyword?.subschemas?.(member) ?? []) visit(child, dialect);
      }
    }
  }

  visit(root, rootDialect);
  return found;
}
