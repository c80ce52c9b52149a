import type { JsonObject, JsonValue } from "@mcp-schema/core";
import type { Format } from "./formats.js";
import { exactAt } from "./values.js";

/** The keywords that judge a value without a subschema. */
export interface Assertions {
  readonly type?: string | readonly string[];
  readonly const?: JsonValue;
  readonly enum?: readonly JsonValue[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly multipleOf?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: string;
  /** Only where formats are asserted. */
  readonly format?: Format;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly uniqueItems?: boolean;
  readonly minContains?: number;
  readonly maxContains?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly required?: readonly string[];
  readonly dependentRequired?: Readonly<Record<string, readonly string[]>>;
}

export interface Condition {
  readonly test: SchemaNode;
  readonly whenTrue: SchemaNode | undefined;
  readonly whenFalse: SchemaNode | undefined;
}

/** A subschema in the terms of 2020-12, whatever its dialect. References are resolved, so nodes may form cycles. */
export interface SchemaNode {
  readonly pointer: string;
  /** As written, with its annotations. */
  readonly source: JsonObject | boolean;
  /** Whether it is the schema `false`. */
  readonly never: boolean;
  readonly assertions: Assertions;
  readonly properties: ReadonlyMap<string, SchemaNode>;
  readonly patternProperties: ReadonlyMap<string, SchemaNode>;
  readonly additionalProperties: SchemaNode | undefined;
  readonly unevaluatedProperties: SchemaNode | undefined;
  readonly propertyNames: SchemaNode | undefined;
  readonly dependentSchemas: ReadonlyMap<string, SchemaNode>;
  readonly prefixItems: readonly SchemaNode[];
  readonly items: SchemaNode | undefined;
  readonly unevaluatedItems: SchemaNode | undefined;
  readonly contains: SchemaNode | undefined;
  /** The targets of `$ref` and `$dynamicRef`, then the members of `allOf`. */
  readonly allOf: readonly SchemaNode[];
  readonly anyOf: readonly SchemaNode[];
  readonly oneOf: readonly SchemaNode[];
  readonly not: SchemaNode | undefined;
  readonly condition: Condition | undefined;
}

/** What an assertion states. An integer beyond 2^53 whose digits core has kept comes as a bigint. */
export function limitOf({ source, assertions }: SchemaNode, keyword: keyof Assertions): unknown {
  return typeof assertions[keyword] === "number" ? exactAt(source as JsonObject, keyword) : assertions[keyword];
}

/** The values that `const` or `enum` lists, as exact as a `limitOf`. */
export function constantsOf(node: SchemaNode, keyword: "const" | "enum"): unknown[] {
  if (keyword === "const") return [limitOf(node, keyword)];
  return node.assertions.enum?.map((_, index, members) => exactAt(members, index)) ?? [];
}
