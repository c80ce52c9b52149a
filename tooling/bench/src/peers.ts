import { forVersion, type Revision } from "@mcp-schema/all";
import { type Shape, shapeOf } from "@mcp-schema/core/codegen";
import * as sdk from "@modelcontextprotocol/core";
import { Ajv2020 } from "ajv/dist/2020.js";

export interface Peers {
  readonly sdk: { parse(value: unknown): unknown };
  readonly ajv: (value: unknown) => boolean;
}

const ajv = new Ajv2020({ strict: false });
const compiled = new Map<string, Peers>();

export function peersFor(revision: Revision, name: string): Peers {
  const key = `${revision} ${name}`;
  if (!compiled.has(key)) {
    const schema = jsonSchemaOf(revision, name);
    const zod = Reflect.get(sdk, `${name}Schema`) as Peers["sdk"];
    compiled.set(key, { sdk: zod, ajv: ajv.compile(schema) });
  }
  return compiled.get(key) as Peers;
}

/** Equivalent to the canonical schema, at its cheapest for a peer: references inlined, and no formats. */
export function jsonSchemaOf(revision: Revision, name: string): object {
  return JSON.parse(JSON.stringify(convert(shapeOf(forVersion(revision).definition(name)))));
}

function convert(shape: Shape): object {
  switch (shape.kind) {
    case "any":
      return {};
    case "named":
      return convert(shape.shape);
    case "number":
    case "integer":
      return { type: shape.kind, minimum: shape.min, maximum: shape.max };
    case "literal":
      return shape.values.length === 1 ? { const: shape.values[0] } : { enum: shape.values };
    case "list":
      return { type: "array", items: convert(shape.item), maxItems: shape.maxItems };
    case "union":
      return { anyOf: shape.members.map(convert) };
    case "object":
      return {
        type: "object",
        properties: Object.fromEntries([...shape.fields].map(([key, field]) => [key, convert(field.shape)])),
        required: [...shape.fields].filter(([, field]) => field.required).map(([key]) => key),
        additionalProperties: shape.rest.kind === "any" ? undefined : convert(shape.rest),
      };
    default:
      return { type: shape.kind };
  }
}
