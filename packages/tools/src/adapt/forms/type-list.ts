// The two short ways to write a union: a list of types, and `nullable`.
import { itemsOf, listOf, type Members, merged } from "../../schema/members.js";
import { exactAt } from "../../schema/values.js";
import type { Context } from "./form.js";

/** The same union as one schema, where a list of types can say it. */
export function withTypeList(schemas: readonly Members[]): Members | undefined {
  const [first, ...others] = schemas.filter(({ type }) => type !== "null");
  const type = schemas.map((schema) => schema.type);
  if (!first || type.includes(undefined) || new Set(type).size < type.length) return undefined;
  if (others.length > 0) return schemas.every((schema) => Object.keys(schema).length === 1) ? { type } : undefined;
  const listed =
    "const" in first ? [exactAt(first, "const")] : Array.isArray(first.enum) ? itemsOf(first.enum) : undefined;
  return merged(first, { type, const: undefined, enum: listed && listOf([...listed, null]) });
}

/** The same union with `nullable` on a member. Not on an enum: a validator would still hold null to its values. */
export function withNullable(schemas: readonly Members[], { host }: Context): Members | undefined {
  const others = schemas.filter(({ type, description }) => type !== "null" || description);
  const holder = others.find((schema) => schema.type !== "null" && !schema.enum);
  if (!holder || others.length === schemas.length || !host.takes("nullable")) return undefined;
  const anyOf = others.map((schema) => (schema === holder ? merged(schema, { nullable: true }) : schema));
  return anyOf.length === 1 ? anyOf[0] : { anyOf };
}
