// Tools with valid arguments for them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keysOf, valueAt } from "@mcp-schema/core/internal";
import { Ajv2020 } from "ajv/dist/2020.js";

export interface ToolSample {
  readonly tool: { readonly name: string; readonly inputSchema: object };
  readonly args: object;
}

interface Schema {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly format?: string;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly minItems?: number;
  readonly minimum?: number;
}

const text = { type: "string", minLength: 1 };
const object = (properties: Record<string, object>): object => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const step = (kind: string, field: string): object => object({ kind: { const: kind }, [field]: text });

/** As a server gets them: from JSON text. */
function sampleOf(inputSchema: object, args: unknown): ToolSample {
  return JSON.parse(JSON.stringify({ tool: { name: "sample", inputSchema }, args }));
}

export function fourParameters(): ToolSample {
  return sampleOf(
    object({
      owner: { type: "string", pattern: "^[\\w-]+$" },
      query: text,
      state: { enum: ["open", "closed"] },
      page: { type: "integer", minimum: 1 },
    }),
    { owner: "some-team", query: "timeouts on upload", state: "open", page: 2 },
  );
}

export function rows(length: number): ToolSample {
  return sampleOf(object({ rows: { type: "array", items: object({ id: { type: "integer" }, name: text }) } }), {
    rows: Array.from({ length }, (_, id) => ({ id, name: `row ${id}` })),
  });
}

export function unionItems(length: number): ToolSample {
  const items = { oneOf: [step("open", "url"), step("click", "target"), step("type", "text")] };
  const steps = Array.from({ length }, (_, index) =>
    index % 2 ? { kind: "click", target: "#go" } : { kind: "type", text: "a" },
  );
  return sampleOf(object({ steps: { type: "array", items } }), { steps });
}

/** The tools of real servers, each with its required arguments and every second optional one. */
export function realTools(dataFolder: string): ToolSample[] {
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
  return ["lists", "servers"]
    .map((name) => join(dataFolder, "tools", name))
    .flatMap((folder) => readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8")))
    .flatMap((list): ToolSample["tool"][] => JSON.parse(list).tools)
    .map(({ inputSchema }) => sampleOf(inputSchema, exampleOf(inputSchema, inputSchema)))
    .filter(({ tool, args }) => ajv.validate(tool.inputSchema, args));
}

function exampleOf(schema: Schema, root: Schema): unknown {
  if (schema.$ref) return exampleOf(valueAt(root, keysOf(schema.$ref.slice(1))) as Schema, root);
  if ("const" in schema || schema.enum) return schema.const ?? schema.enum?.[0];
  const [branch] = schema.anyOf ?? schema.oneOf ?? [];
  if (branch && !schema.properties) return exampleOf(branch, root);
  switch ([schema.type].flat()[0]) {
    case "object": {
      const { properties = {}, required = [] } = schema;
      const given = Object.entries(properties).filter(([key], index) => required.includes(key) || index % 2 === 0);
      return Object.fromEntries(given.map(([key, child]) => [key, exampleOf(child, root)]));
    }
    case "array":
      return Array.from({ length: Math.max(2, schema.minItems ?? 0) }, () => exampleOf(schema.items ?? {}, root));
    case "integer":
    case "number":
      return schema.minimum ?? 1;
    case "boolean":
      return true;
    case "null":
      return null;
    default:
      return schema.format === "uuid" ? "2eb8aa08-aa98-11ea-b4aa-73b441d16380" : "some words of text";
  }
}
