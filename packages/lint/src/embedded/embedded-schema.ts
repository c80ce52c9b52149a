import type { OutputUnit } from "@cfworker/json-schema";
import { quote } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/codegen";
import type { Fault, Field } from "../field.js";
import type { Line } from "../line.js";
import { type Dialect, dialectOf, survey } from "./dialect.js";
import { isRegExp } from "./pattern.js";
import { BoundedValidator } from "./validator.js";

const maxValues = 50_000;
const maxDepth = 128;
/** The validator keeps the full address of every subschema. */
const maxCharacters = 8_000_000;
const probeSteps = 5_000;
const validationSteps = 200_000;

/** A JSON Schema found in a message. At most one of its three lists has entries; then it checks no values. */
export class EmbeddedSchema {
  /** Where it breaks its dialect's meta-schema. */
  readonly invalid: readonly Fault[] = [];
  readonly unresolved: readonly Fault[] = [];
  /** Why a schema that may well be valid cannot be used. */
  readonly unusable: readonly Fault[] = [];
  #validator: BoundedValidator | undefined;

  constructor(schema: Field) {
    const dialect = dialectOf(schema);
    if (dialect === undefined) {
      const declared = schema.get("$schema");
      this.unusable = [declared.fault(`the dialect ${declared.shown} is neither 2020-12 nor draft-07`)];
      return;
    }
    const { faults, subschemas } = survey(schema, dialect);
    this.invalid = faults;
    if (faults.length > 0) return;
    this.unusable = isTooLarge(schema.value) ? [schema.fault("the schema is too large to use")] : obstacles(subschemas);
    if (this.unusable.length > 0) return;
    const validator = load(schema, dialect);
    if (!validator) {
      this.unusable = [schema.fault('an "$id" or "$ref" in the schema is repeated or is not a URI')];
    } else if (validator.unresolved.length > 0) {
      const references = validator.unresolved.map((pointer) => schema.resolve(pointer));
      this.unresolved = references.map((ref) =>
        ref.fault(`the reference ${ref.shown} leads to nothing inside the schema`),
      );
    } else if (!attempt(validator, {}, probeSteps)) {
      this.unusable = [schema.fault("the schema refers to itself without end, or branches too often to evaluate")];
    } else {
      this.#validator = validator;
    }
  }

  /**
   * The first way in which a field breaks the schema; an absent one counts as `{}`. If that cannot be found out, it
   * is noted on the line, at `blame`.
   */
  mismatch(
    place: Field,
    line: Line,
    blame: Field = place,
  ): { readonly at: Field; readonly problem: string } | undefined {
    if (!this.#validator) return undefined;
    const errors = attempt(this.#validator, place.exists ? place.value : {}, validationSteps);
    if (!errors) {
      this.#validator = undefined;
      line.unchecked.push(blame.fault("evaluating the embedded schema takes too many steps; it is not used again"));
    }
    const error = errors?.find(({ keyword }) => !wrappers.has(keyword)) ?? errors?.[0];
    return (
      error && { at: place.resolve(decodeURIComponent(error.instanceLocation.slice(1))), problem: describe(error) }
    );
  }
}

const loaded = new WeakMap<object, EmbeddedSchema>();

/** Undefined unless the field holds an object. */
export function embeddedSchema(field: Field | undefined): EmbeddedSchema | undefined {
  if (!field || !isObject(field.value)) return undefined;
  const schema = loaded.get(field.value) ?? new EmbeddedSchema(field);
  loaded.set(field.value, schema);
  return schema;
}

function isTooLarge(root: unknown): boolean {
  let values = 0;
  let characters = 0;
  const exceeds = (value: unknown, depth: number, addressLength: number): boolean => {
    characters += addressLength + (typeof value === "string" ? value.length : 0);
    if (++values > maxValues || characters > maxCharacters || depth > maxDepth) return true;
    if (typeof value !== "object" || value === null) return false;
    const id = "$id" in value && typeof value.$id === "string" ? value.$id : "";
    return Object.entries(value).some(([key, member]) =>
      exceeds(member, depth + 1, addressLength + id.length + key.length),
    );
  };
  return exceeds(root, 0, 0);
}

function obstacles(subschemas: readonly Field[]): Fault[] {
  const hasResources = subschemas.slice(1).some((subschema) => subschema.has("$id"));
  return subschemas.flatMap((subschema) => {
    const pattern = subschema.get("pattern");
    const keyPatterns = subschema.get("patternProperties").members();
    const broken = keyPatterns.filter(({ key }) => !isRegExp(key));
    if (!isRegExp(pattern.string ?? "")) broken.push(pattern);
    const faults = broken.map((field) => field.fault("the pattern is not a regular expression"));
    if (hasResources && subschema.has("$dynamicRef")) {
      faults.push(subschema.get("$dynamicRef").fault("a dynamic reference across schema resources cannot be followed"));
    }
    return faults;
  });
}

function load(schema: Field, dialect: Dialect): BoundedValidator | undefined {
  try {
    return new BoundedValidator(schema.value, dialect);
  } catch {
    return undefined;
  }
}

function attempt(validator: BoundedValidator, value: unknown, steps: number): OutputUnit[] | undefined {
  try {
    return validator.errorsFor(value, steps);
  } catch {
    return undefined;
  }
}

/** Errors that only say that a subschema failed; the library lists the cause after them. */
const wrappers: ReadonlySet<string> = new Set([
  ...["$ref", "allOf", "if", "dependentSchemas"],
  ...["properties", "patternProperties", "additionalProperties", "unevaluatedProperties"],
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems"],
]);

function describe({ keyword, error }: OutputUnit): string {
  if (keyword === "false") return "is not allowed";
  if (keyword === "required") return `lacks the required property ${quote(error.slice(error.indexOf('"') + 1, -2))}`;
  if (keyword === "type")
    return `is not of type ${quote(error.replace(/.*Expected "|"\.$/g, "").replaceAll('", "', " or "))}`;
  return `fails "${keyword === "format" ? "pattern" : keyword}"`;
}
