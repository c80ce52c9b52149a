import { isObject } from "@mcp-schema/core/internal";
import fc, { type Arbitrary } from "fast-check";
import type { Canonical, Schema } from "./canonical.js";

/** Names that a careless record would confuse with its own members, reorder, or fail to escape in a pointer. */
const AWKWARD_KEYS = ["__proto__", "constructor", "toString", "has", "get", "with", "toJSON", "", "7", "a/b~c", "x-y"];

const text = fc.constantFrom("", "kiln", "2.0", 'q"\\\n', "żółw 🐢", "\ud800", "9007199254740993");
const scalar = fc.oneof(text, fc.constantFrom(null, true, false, 0, -3, 0.25, 2 ** 53, -1e300));
const awkwardKey = fc.constantFrom(...AWKWARD_KEYS);
const flat = fc.oneof(scalar, scalar, fc.array(scalar, { maxLength: 2 }), mapOf(awkwardKey, scalar));
const freeForm = fc.oneof(flat, flat, fc.array(flat, { maxLength: 2 }), mapOf(awkwardKey, flat));

function mapOf(key: Arbitrary<string>, value: Arbitrary<unknown>): Arbitrary<object> {
  return fc.array(fc.tuple(key, value), { maxLength: 2 }).map(Object.fromEntries);
}

/** Generates values from the canonical schemas. Most are valid; Ajv has the last word. */
export class Values {
  readonly #canonical: Canonical;
  readonly #named = new Map<string, Arbitrary<unknown>>();
  /** Also holds every field name of the revision, since a key that another definition declares can sway a union. */
  readonly #unknownKey: Arbitrary<string>;

  constructor(canonical: Canonical) {
    this.#canonical = canonical;
    const fieldNames = Object.values(canonical.definitions).flatMap((schema) => [...canonical.fieldsOf(schema).keys()]);
    this.#unknownKey = fc.oneof(awkwardKey, fc.constantFrom(...new Set(fieldNames)));
  }

  any(name: string): Arbitrary<unknown> {
    // The one recursive definition; JSONObject and JSONArray lead back to it.
    if (name === "JSONValue") return freeForm;
    const arbitrary = this.#named.get(name) ?? this.#of(this.#canonical.resolve({ $ref: name }), false);
    this.#named.set(name, arbitrary);
    return arbitrary;
  }

  /** Values in which every field that the definition itself spells out is present, and no list or map is empty. */
  complete(name: string): Arbitrary<unknown> {
    return this.#of(this.#canonical.resolve({ $ref: name }), true);
  }

  #of(schema: Schema, complete: boolean): Arbitrary<unknown> {
    if (schema.$ref !== undefined) return this.any(schema.$ref);
    if ("const" in schema) return fc.constant(schema.const);
    if (schema.enum) return fc.constantFrom(...schema.enum);
    if (schema.anyOf) return this.#union(schema.anyOf, complete);
    if (schema.allOf)
      return fc.oneof(...this.#canonical.variantsOf(schema).map((each) => this.#object(each, complete)));
    if (schema.type === undefined) return freeForm;
    return fc.oneof(...[schema.type].flat().map((type) => this.#ofType(type, schema, complete)));
  }

  #ofType(type: string, schema: Schema, complete: boolean): Arbitrary<unknown> {
    const { minimum = -1e300, maximum = 1e300 } = schema;
    const inRange = (...numbers: number[]): Arbitrary<number> =>
      fc.constantFrom(minimum, maximum, ...numbers.filter((number) => number >= minimum && number <= maximum));
    switch (type) {
      case "null":
        return fc.constant(null);
      case "boolean":
        return fc.boolean();
      case "string":
        return schema.pattern ? fc.stringMatching(new RegExp(schema.pattern)) : text;
      case "integer":
        return inRange(0, 1, -7, 2 ** 32);
      case "number":
        return inRange(0, 1, 0.5, -7.25, 2 ** 53);
      case "array":
        return fc.array(this.#of(schema.items ?? {}, complete), {
          minLength: complete ? 1 : (schema.minItems ?? 0),
          maxLength: 2,
        });
      default:
        return this.#object(schema, complete);
    }
  }

  #object(schema: Schema, complete: boolean): Arbitrary<unknown> {
    const fields = this.#canonical.fieldsOf(schema);
    const required = this.#canonical.requiredOf(schema);
    // What nothing can meet stays out of a complete value, which has to be valid.
    const declared = [...fields]
      .filter(([, field]) => !(complete && field.not))
      .map(([key, field]) => {
        const entry = fc.tuple(fc.constant(key), this.#of(field, complete));
        return complete || required.includes(key) ? entry : fc.option(entry, { freq: 2 });
      });
    const rest = isObject(schema.additionalProperties) ? this.#of(schema.additionalProperties, complete) : freeForm;
    const anyKey = this.#unknownKey.filter((key) => !fields.has(key));
    const allowedKey = schema.propertyNames ? (this.#of(schema.propertyNames, complete) as Arbitrary<string>) : anyKey;
    const unknownKey = complete || allowedKey === anyKey ? allowedKey : fc.oneof(allowedKey, allowedKey, anyKey);
    const isClosed = complete && isObject(schema.additionalProperties) && "not" in schema.additionalProperties;
    const unknown = isClosed
      ? fc.constant([])
      : fc.array(fc.tuple(unknownKey, rest), { minLength: complete ? 1 : 0, maxLength: 2 });
    return fc.tuple(fc.tuple(...declared), unknown, fc.nat()).map(([known, others, turn]) => {
      const entries = [...known.filter((entry) => entry !== null), ...others];
      // Rotated, so that no key is always first and a discriminator can come last.
      const start = turn % (entries.length || 1);
      return Object.fromEntries([...entries.slice(start), ...entries.slice(0, start)]);
    });
  }

  /** One member, or two merged, which is what makes several members valid at once. */
  #union(members: Schema[], complete: boolean): Arbitrary<unknown> {
    const member = fc.oneof(...members.map((schema) => this.#of(schema, complete)));
    const merged = fc.tuple(member, member).map(([a, b]) => (isObject(a) && isObject(b) ? { ...a, ...b } : b));
    return fc.oneof(member, member, merged);
  }
}
