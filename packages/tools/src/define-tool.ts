import {
  copyJson,
  type Issue,
  type JsonObject,
  McpSchemaError,
  type MutableJsonObject,
  type StandardSchemaIssue,
} from "@mcp-schema/core";
import { fromStandardIssues, invalidArgument, isObject } from "@mcp-schema/core/internal";
import { type Checked, compileTool, outcome, type ToolContract } from "./compile-tool.js";
import { MAX_ISSUES } from "./schema/explain.js";
import { readSchema } from "./schema/graph.js";
import type { SchemaNode } from "./schema/node.js";

type Side = "input" | "output";
type Validated = { readonly value?: unknown; readonly issues?: readonly StandardSchemaIssue[] | undefined };

/** A schema that implements Standard JSON Schema: Zod's, ArkType's, or Valibot's through `toStandardJsonSchema`. */
export interface StandardJsonSchema<Output = unknown> {
  readonly "~standard": {
    readonly jsonSchema: Readonly<Record<Side, (options: { readonly target: "draft-2020-12" }) => object>>;
    readonly validate?: (value: unknown) => Validated | Promise<Validated>;
    readonly types?: { readonly output: Output } | undefined;
  };
}

/** The fields of a tool beside its schemas. */
export interface ToolFields {
  readonly name: string;
  readonly title?: string | undefined;
  readonly description?: string | undefined;
  readonly annotations?:
    | ({ readonly title?: string | undefined } & {
        readonly [Hint in `${"readOnly" | "destructive" | "idempotent" | "openWorld"}Hint`]?: boolean | undefined;
      })
    | undefined;
  readonly icons?:
    | readonly {
        readonly src: string;
        readonly mimeType?: string | undefined;
        readonly sizes?: readonly string[] | undefined;
        readonly theme?: "dark" | "light" | undefined;
      }[]
    | undefined;
  readonly execution?: { readonly taskSupport?: "forbidden" | "optional" | "required" | undefined } | undefined;
  readonly _meta?: JsonObject | undefined;
}

export interface ToolDefinition<Arguments> extends ToolFields {
  /** Left out for a tool without parameters. */
  readonly input?: StandardJsonSchema<Arguments> | undefined;
  readonly output?: StandardJsonSchema | undefined;
}

export type ObjectSchema = {
  readonly type: "object";
  readonly properties?: { readonly [key: string]: JsonObject };
  readonly required?: readonly string[];
} & JsonObject;

export interface DefinedTool<Arguments> extends ToolContract<Arguments> {
  /** Plain data that the `Tool.create` of each revision takes. */
  readonly tool: ToolFields & { readonly inputSchema: ObjectSchema; readonly outputSchema?: ObjectSchema };
}

/** Makes a tool from a library's schemas. `checkArguments` gives that library's value, with defaults and transforms. */
export function defineTool<Arguments = JsonObject>(definition: ToolDefinition<Arguments>): DefinedTool<Arguments> {
  if (typeof definition?.name !== "string") throw invalidArgument("defineTool needs the tool's name");
  const { input, output, ...fields } = definition;
  if ("inputSchema" in fields || "outputSchema" in fields) {
    throw invalidArgument(
      "defineTool takes `input` and `output`; for a tool that has its JSON Schemas, use compileTool",
    );
  }
  const tool: DefinedTool<Arguments>["tool"] = {
    ...(copyJson(fields) as unknown as ToolFields),
    inputSchema: input === undefined ? { type: "object", properties: {} } : toObjectSchema(input, "input"),
    ...(output !== undefined && { outputSchema: toObjectSchema(output, "output") }),
  };
  // The schemas are the program's own.
  const contract = compileTool(tool, { trusted: true });

  function checkArguments(args: unknown = {}): Checked<Arguments> {
    const validated = isObject(args) && input?.["~standard"].validate?.(args);
    if (!validated) return contract.checkArguments(args) as Checked<Arguments>;
    if ("then" in validated) {
      // Zod also answers with a promise when a refinement or transform throws.
      validated.catch(() => {});
      throw invalidArgument("the input schema is asynchronous or threw, and checkArguments cannot wait for it");
    }
    const { value, issues } = validated;
    if (!issues) return outcome(value as Arguments, []);
    return outcome(
      value as Arguments,
      combined(contract.checkArguments(args).error?.issues ?? [], fromStandardIssues(issues, args)),
    );
  }

  return { ...contract, tool, checkArguments };
}

/** Our issues, which read the same for every library, and the library's for what JSON Schema cannot say. */
function combined(ours: readonly Issue[], theirs: readonly Issue[]): Issue[] {
  const isWithin = (inner: Issue, outer: Issue): boolean => `${inner.pointer}/`.startsWith(`${outer.pointer}/`);
  const further = theirs.filter((issue) => !ours.some((known) => isWithin(known, issue) || isWithin(issue, known)));
  return [...ours, ...further].slice(0, MAX_ISSUES);
}

/** In the form that every revision takes: `type` is "object" at the root, and no property's schema is a boolean. */
function toObjectSchema(source: StandardJsonSchema, side: Side): ObjectSchema {
  const schema = convert(source, side);
  if (!takesOnlyObjects(readSchema(schema, `/${side}Schema`).root)) {
    throw invalidArgument(`\`${side}\` must describe an object; put the value in a property of one`);
  }
  schema.type = "object";
  if (isObject(schema.properties)) {
    const spelledOut = (child: unknown): unknown => (child === true ? {} : child || { not: {} });
    const entries = Object.entries(schema.properties).map(([key, child]) => [key, spelledOut(child)]);
    schema.properties = Object.fromEntries(entries);
  }
  return schema as ObjectSchema;
}

function convert(source: StandardJsonSchema, side: Side): MutableJsonObject {
  const converter = source?.["~standard"]?.jsonSchema;
  if (!converter) {
    throw invalidArgument(
      `\`${side}\` must implement Standard JSON Schema, as Zod 4.2 and ArkType 2.1.28 do; wrap Valibot's in toStandardJsonSchema`,
    );
  }
  try {
    return copyJson(converter[side]({ target: "draft-2020-12" })) as MutableJsonObject;
  } catch (cause) {
    const message = `\`${side}\` has no JSON Schema: ${cause instanceof Error ? cause.message : cause}`;
    throw new McpSchemaError("invalid_argument", message, { cause });
  }
}

function takesOnlyObjects({ assertions: { type }, allOf, anyOf, oneOf }: SchemaNode): boolean {
  if (type) return [type].flat().every((name) => name === "object");
  return (
    allOf.some(takesOnlyObjects) || [anyOf, oneOf].some((union) => union.length > 0 && union.every(takesOnlyObjects))
  );
}
