import type { Revision } from "@mcp-schema/all";
import { readExtensionSchema, readSchema } from "@mcp-schema/generator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { EXTENSIONS, type ExtensionName, isExtension, resourcePath, schemaPath } from "./data.js";

/** The part of JSON Schema that the canonical files use. `$ref` holds a definition's bare name. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | true;
  anyOf?: Schema[];
  allOf?: Schema[];
  propertyNames?: Schema;
  not?: Schema;
}

/**
 * A revision's or an extension's schema.json, judged by Ajv. It shares no code with the packages, and with the generator
 * only the step that corrects the file.
 */
export class Canonical {
  /** An extension's include its revision's. */
  readonly definitions: Record<string, Schema>;
  /** Those of the file itself. */
  readonly names: readonly string[];
  readonly #ajv = new Ajv2020({
    allowUnionTypes: true,
    validateFormats: false,
    inlineRefs: false,
    messages: false,
    code: { optimize: false },
  });
  readonly #fields = new WeakMap<Schema, ReadonlyMap<string, Schema>>();
  readonly #variants = new Map<Schema, Schema[]>();

  constructor(name: Revision | ExtensionName) {
    const own = definitionsOf(name);
    const base = isExtension(name) ? definitionsOf(EXTENSIONS[name].revision) : {};
    this.names = Object.keys(own);
    this.definitions = JSON.parse(JSON.stringify({ ...base, ...own }), adapt);
    for (const [key, schema] of Object.entries(this.definitions)) this.#ajv.addSchema(schema, key);
  }

  accepts(schema: Schema, value: unknown): boolean {
    return this.#ajv.validate(this.resolve(schema), value);
  }

  resolve(schema: Schema): Schema {
    return schema.$ref === undefined ? schema : this.resolve(this.definitions[schema.$ref] as Schema);
  }

  /** The fields that an object schema declares, with those of an `allOf`'s parts. */
  fieldsOf(schema: Schema): ReadonlyMap<string, Schema> {
    const { allOf = [], properties = {} } = this.resolve(schema);
    const fields =
      this.#fields.get(schema) ??
      new Map([...allOf.flatMap((part) => [...this.fieldsOf(part)]), ...Object.entries(properties)]);
    this.#fields.set(schema, fields);
    return fields;
  }

  requiredOf(schema: Schema): string[] {
    const { allOf = [], required = [] } = this.resolve(schema);
    return [...allOf.flatMap((part) => this.requiredOf(part)), ...required];
  }

  /** An `allOf` with a union among its parts, once for each member of that union; any other schema alone. */
  variantsOf(schema: Schema): Schema[] {
    const { allOf = [] } = schema;
    const index = allOf.findIndex((part) => this.resolve(part).anyOf);
    if (index < 0) return [schema];
    const { anyOf = [] } = this.resolve(allOf[index] as Schema);
    // Kept, since Ajv compiles each schema object once.
    const variants =
      this.#variants.get(schema) ??
      anyOf.map((member) => ({ allOf: allOf.map((part, at) => (at === index ? member : part)) }));
    this.#variants.set(schema, variants);
    return variants;
  }
}

function definitionsOf(name: Revision | ExtensionName): object {
  const read = isExtension(name) ? readExtensionSchema : readSchema;
  return read(resourcePath(name), schemaPath(name)).$defs as object;
}

/** Shortens references, and adds the product's one exception to canonical validity: an `integer` has to be safe. */
function adapt(key: string, value: unknown): unknown {
  if (key === "$ref") return String(value).replace("#/$defs/", "");
  const schema = value as Schema | null;
  if (![schema?.type].flat().includes("integer")) return value;
  return { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER, ...schema };
}
