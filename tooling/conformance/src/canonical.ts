import { deepStrictEqual } from "node:assert";
import type { Revision } from "@mcp-schema/all";
import { Ajv2020 } from "ajv/dist/2020.js";
import { readJson, resourcePath, schemaPath } from "./data.js";
import { replaceAt, valueAt } from "./json.js";

/** The part of JSON Schema that the canonical files use. `$ref` holds a definition's bare name. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | true;
  anyOf?: Schema[];
  allOf?: Schema[];
}

interface Erratum {
  pointer: string;
  was: unknown;
  is: unknown;
}

/** A revision's schema.json with its errata, judged by Ajv. It shares no code with the generator or the packages. */
export class Canonical {
  readonly definitions: Record<string, Schema>;
  readonly #ajv = new Ajv2020({ allowUnionTypes: true, validateFormats: false, inlineRefs: false, messages: false });

  constructor(revision: Revision) {
    let document = readJson<unknown>(schemaPath(revision));
    for (const { pointer, was, is } of readJson<Erratum[]>(resourcePath(revision, "errata.json"))) {
      deepStrictEqual(valueAt(document, pointer), was);
      document = replaceAt(document, pointer, is);
    }
    this.definitions = JSON.parse(JSON.stringify(valueAt(document, "/$defs")), adapt);
    for (const [name, schema] of Object.entries(this.definitions)) this.#ajv.addSchema(schema, name);
  }

  accepts(schema: Schema, value: unknown): boolean {
    return this.#ajv.validate(this.resolve(schema), value);
  }

  resolve(schema: Schema): Schema {
    return schema.$ref === undefined ? schema : this.resolve(this.definitions[schema.$ref] as Schema);
  }

  /** The fields that an object schema declares, with those of an `allOf`'s parts. */
  fieldsOf(schema: Schema): Map<string, Schema> {
    const { allOf = [], properties = {} } = this.resolve(schema);
    return new Map([...allOf.flatMap((part) => [...this.fieldsOf(part)]), ...Object.entries(properties)]);
  }

  requiredOf(schema: Schema): string[] {
    const { allOf = [], required = [] } = this.resolve(schema);
    return [...allOf.flatMap((part) => this.requiredOf(part)), ...required];
  }
}

/** Shortens references, and adds the product's one exception to canonical validity: an `integer` has to be safe. */
function adapt(key: string, value: unknown): unknown {
  if (key === "$ref") return String(value).replace("#/$defs/", "");
  const schema = value as Schema | null;
  if (![schema?.type].flat().includes("integer")) return value;
  return { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER, ...schema };
}
