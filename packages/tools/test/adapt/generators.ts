// Seeded schemas, and values that often fit them.
export function seeded(seed) {
  let state = seed * 2654435761 + 1;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  const pick = (items) => items[below(items.length)];
  const some = (min, max, make) => Array.from({ length: min + below(max - min + 1) }, (_, index) => make(index));
  return { chance: (share) => next() < share, below, pick, some };
}

// Among them are names that hosts refuse, that meet once they are changed, and that the adapter uses itself.
const ODD_NAMES = [
  "__proto__",
  "constructor",
  "a b",
  "a_b",
  "a.b",
  "a/b",
  "a_b~",
  "",
  "é",
  "0",
  "$ref",
  "x-1",
  "value",
  "key",
  "json",
  "entries",
  "other_properties",
  "type",
  "n".repeat(70),
];
const SCALARS = [null, true, false, 0, 1, 2, -3, 1.5, 2 ** 53 + 2, "", "a", "b", "ab1", "null", "{}", "[1]", "1"];
const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

const nameOf = ({ chance, pick }) => pick(chance(0.7) ? ["a", "b", "c"] : ODD_NAMES);

export function anyValue(random, depth = 2) {
  const { chance, pick, some } = random;
  if (depth === 0 || chance(0.6)) return pick(SCALARS);
  if (chance(0.4)) return some(0, 2, () => anyValue(random, depth - 1));
  return Object.fromEntries(some(0, 2, () => [nameOf(random), anyValue(random, depth - 1)]));
}

export function inputSchema(random) {
  const { chance, pick, some, below } = random;
  const isDraft07 = chance(0.25);
  const defs = isDraft07 ? "definitions" : "$defs";
  const name = () => nameOf(random);
  const names = (min, max) => [...new Set(some(min, max, name))];
  const maybe = (share, make) => (chance(share) ? make() : {});
  const distinct = (values) => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];

  function object(depth, tag) {
    const declared = names(0, 3);
    const properties = declared.map((key) => [key, schema(depth - 1)]);
    const required = declared.filter(() => chance(0.4));
    if (tag) properties.push(["tag", { const: tag }]);
    if (tag && chance(0.9)) required.push("tag");
    return {
      ...maybe(0.92, () => ({ type: "object" })),
      ...maybe(properties.length > 0 ? 1 : 0.3, () => ({ properties: Object.fromEntries(properties) })),
      ...maybe(0.9, () => ({ required: [...new Set([...required, ...(chance(0.07) ? [name()] : [])])] })),
      ...maybe(0.45, () => ({
        additionalProperties: pick([() => false, () => false, () => true, () => schema(depth - 1)])(),
      })),
      ...maybe(0.07, () => ({ patternProperties: { [pick(["^a", "^x-", "b$"])]: schema(depth - 1) } })),
      ...maybe(0.05, () => ({
        propertyNames: pick([{ maxLength: 3 }, { enum: ["a", "b", "a b"] }, { pattern: "^(?!c)" }]),
      })),
      ...maybe(0.05, () => ({ [pick(["minProperties", "maxProperties"])]: 1 + below(2) })),
      ...maybe(0.04, () => ({ [isDraft07 ? "dependencies" : "dependentRequired"]: { [name()]: [name()] } })),
      ...maybe(0.03, () => ({ [isDraft07 ? "dependencies" : "dependentSchemas"]: { [name()]: object(depth - 1) } })),
      ...maybe(isDraft07 ? 0 : 0.06, () => ({ unevaluatedProperties: chance(0.7) ? false : schema(0) })),
      ...maybe(depth > 0 ? 0.2 : 0, () =>
        combined(() => (chance(0.3) ? { required: names(1, 2) } : object(depth - 1))),
      ),
    };
  }

  function array(depth) {
    const tuple = chance(0.3) && some(1, 3, () => schema(depth - 1));
    const items = pick([() => undefined, () => false, ...Array(4).fill(() => schema(depth - 1))])();
    return {
      type: "array",
      ...(tuple && { [isDraft07 ? "items" : "prefixItems"]: tuple }),
      ...(items !== undefined && { [tuple && isDraft07 ? "additionalItems" : "items"]: items }),
      ...maybe(0.25, () => pick([{ minItems: 1 }, { minItems: 2 }, { maxItems: 2 }, { maxItems: 0 }])),
      ...maybe(0.05, () => ({ contains: schema(depth - 1) })),
      ...maybe(isDraft07 ? 0 : 0.04, () => ({ unevaluatedItems: schema(0) })),
    };
  }

  function combined(member) {
    const keyword = pick(["anyOf", "anyOf", "oneOf", "oneOf", "allOf", "not", "if"]);
    if (keyword === "not") return { not: member() };
    if (keyword === "if")
      return Object.fromEntries(["if", "then", "else"].slice(0, 2 + below(2)).map((each) => [each, member()]));
    return { [keyword]: some(1, 3, member) };
  }

  const leaves = [
    () => ({ type: pick(TYPES) }),
    () => ({ type: [...new Set(some(1, 3, () => pick(TYPES)))] }),
    () => ({
      type: "string",
      ...pick([
        { minLength: 1 },
        { maxLength: 1 },
        { pattern: "^a" },
        { pattern: "^(?!a)" },
        { pattern: "\\bb" },
        { format: "uri" },
      ]),
    }),
    () => ({
      type: pick(["number", "integer"]),
      ...pick([{ minimum: 1 }, { exclusiveMaximum: 2 }, { multipleOf: 2 }]),
    }),
    () => ({ enum: distinct(some(1, 4, () => (chance(0.85) ? pick(SCALARS) : anyValue(random)))) }),
    () => ({ const: anyValue(random) }),
    () => pick([true, false, {}, { minLength: 2 }, { type: "array", items: { type: "integer" }, uniqueItems: true }]),
  ];

  /** A reference stands only where a value has been entered, so that no schema refers to itself without end. */
  function schema(depth) {
    if (chance(0.12))
      return { $ref: pick(["#", `#/${defs}/A`, `#/${defs}/B`]), ...maybe(0.4, () => ({ description: "Here" })) };
    return inPlace(depth);
  }

  function inPlace(depth, member = schema) {
    const made = pick(
      depth <= 0 || chance(0.3)
        ? leaves
        : [
            () => object(depth),
            () => object(depth),
            () => array(depth),
            () => combined(() => member(depth - 1)),
            () => ({ [pick(["anyOf", "oneOf"])]: some(2, 3, (index) => object(depth, `t${index}`)) }),
            () => ({ anyOf: some(2, 3, () => pick([object, array])(depth)) }),
          ],
    )();
    return typeof made === "object"
      ? {
          ...made,
          ...maybe(0.3, () => ({ description: "About it" })),
          ...maybe(0.05, () => ({ default: anyValue(random) })),
        }
      : made;
  }

  const definition = (depth) => inPlace(depth, definition);
  return {
    ...(isDraft07 && { $schema: "http://json-schema.org/draft-07/schema#" }),
    ...object(3),
    ...maybe(0.1, () => ({ oneOf: some(2, 3, (index) => object(2, `t${index}`)) })),
    type: "object",
    [defs]: { A: definition(2), B: object(1) },
  };
}

/** A value that is made to fit one way through the schema, with a fault or a stray property now and then. */
export function valueFor(random, root, schema = root, depth = 6) {
  const { chance, pick, some } = random;
  if (typeof schema !== "object" || depth === 0 || (schema !== root && chance(0.02))) return anyValue(random);
  const inner = (child) => valueFor(random, root, child ?? true, depth - 1);
  if ("const" in schema) return schema.const;
  if (schema.enum) return pick(schema.enum);
  const target = schema.$ref
    ?.split("/")
    .slice(1)
    .reduce((node, key) => node[key], root);
  const union = schema.anyOf ?? schema.oneOf;
  const parts = [target, ...(schema.allOf ?? []), union && pick(union), chance(0.5) ? schema.then : schema.else]
    .filter((part) => part !== undefined)
    .map((part) => valueFor(random, root, part.required ? { type: "object", ...part } : part, depth - 1));
  const type = pick([schema.type ?? (schema.properties && chance(0.8) ? "object" : undefined)].flat());
  if (type === "object") {
    const { properties = {}, required = [], additionalProperties } = schema;
    const keys = [...Object.keys(properties).filter(() => chance(0.5)), ...required];
    const others = chance(additionalProperties || !schema.properties ? 0.6 : 0.15)
      ? some(1, 2, () => nameOf(random))
      : [];
    return Object.fromEntries([
      ...[...others, ...keys].map((key) => [
        key,
        inner(Object.hasOwn(properties, key) ? properties[key] : additionalProperties),
      ]),
      ...parts.flatMap((part) => (part?.constructor === Object ? Object.entries(part) : [])),
    ]);
  }
  if (parts.length > 0) return pick(parts);
  if (type === "array") {
    const [tuple, rest] = Array.isArray(schema.items)
      ? [schema.items, schema.additionalItems]
      : [schema.prefixItems, schema.items];
    return some(0, 3, (index) => inner(tuple?.[index] ?? rest));
  }
  const fitting = SCALARS.filter(
    (value) => (value === null ? "null" : typeof value) === (type === "integer" ? "number" : type),
  );
  return fitting.length > 0 ? pick(fitting) : anyValue(random);
}
