import { type Definitions, type Field, fieldsOf, type Type } from "../model.js";
import { literal, propertyKey } from "./syntax.js";

export const SHAPE_HELPERS: readonly string[] = [
  "anything",
  "atLeast",
  "boolean",
  "integer",
  "keyedBy",
  "list",
  "literal",
  "matching",
  "nullValue",
  "number",
  "object",
  "refined",
  "string",
  "union",
  "variants",
];

export function emitShape(type: Type, definitions: Definitions): string {
  const of = (inner: Type): string => emitShape(inner, definitions);
  switch (type.kind) {
    case "any":
      return "anything";
    case "null":
      return "nullValue";
    case "number":
    case "integer":
      return call(type.kind, type.min, type.max);
    case "literal":
      return call("literal", ...type.values.map(literal));
    case "string":
      return type.pattern ? call("matching", literal(type.pattern), literal(type.title ?? type.pattern)) : "string";
    case "list": {
      const list = call("list", of(type.item), type.maxItems);
      return type.minItems ? call("atLeast", list, type.minItems) : list;
    }
    case "map":
      if (type.keys) return call("keyedBy", type.keys, of(type.value));
      return type.value.kind === "any" ? call("object") : call("object", "{}", "{}", of(type.value));
    case "object": {
      const shared = emitObject(type.fields, definitions);
      if (!type.variants) return shared;
      const added = Object.entries(type.variants.fields)
        .filter(([, fields]) => fields.length > 0)
        .map(([value, fields]) => `${propertyKey(value)}: ${emitObject(fields, definitions)}`);
      return call("variants", shared, literal(type.variants.tag), `{${added}}`);
    }
    case "union":
      return call("union", ...type.members.map(of));
    case "ref":
      return type.name;
    case "refined": {
      const fields = fieldsOf(definitions, definitions[type.base]).map((field) => [field.name, field] as const);
      const merged = new Map(fields);
      for (const field of type.fields) {
        merged.set(field.name, { ...field, required: field.required || merged.get(field.name)?.required === true });
      }
      return `refined(${type.base}, ${emitObject([...merged.values()], definitions)})`;
    }
    default:
      return type.kind;
  }
}

function emitObject(fields: readonly Field[], definitions: Definitions): string {
  const [required, optional] = [true, false].map((wanted) =>
    fields
      .filter((field) => field.required === wanted)
      .map(({ name, type }) => `${propertyKey(name)}: ${emitShape(type, definitions)}`),
  ) as [string[], string[]];
  return call("object", `{${required}}`, optional.length ? `{${optional}}` : undefined);
}

function call(name: string, ...args: (string | number | undefined)[]): string {
  const count = args.findLastIndex((arg) => arg !== undefined) + 1;
  return `${name}(${args.slice(0, count).map(String)})`;
}
