import { copyJson, type Issue, type JsonObject, McpSchemaError } from "@mcp-schema/core";
import { fromStandardIssues, invalidArgument, isObject } from "@mcp-schema/core/internal";
import {
  type Checked,
  CONTENT_PATH,
  compileTool,
  isFinalSuccess,
  outcome,
  type ToolContract,
  toCheckedResult,
} from "./compile-tool.js";
import type { Repaired } from "./repair/repair.js";
import { readSchema } from "./schema/graph.js";
import type { SchemaNode } from "./schema/node.js";
import { Validator } from "./schema/validator.js";
import {
  checkWith,
  combined,
  overlap,
  runLibrary,
  type Side,
  type StandardJsonSchema,
  toJsonSchema,
} from "./standard-schema.js";

export type { StandardJsonSchema };

/** The schemas are the program's own. */
const OPTIONS = { trusted: true } as const;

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

export interface ToolDefinition<Arguments, Output = unknown> extends ToolFields {
  /** Left out for a tool without parameters. */
  readonly input?: StandardJsonSchema<Arguments> | undefined;
  readonly output?: StandardJsonSchema<Output> | undefined;
}

export type ObjectSchema = {
  readonly type: "object";
  readonly properties?: { readonly [key: string]: JsonObject };
  readonly required?: readonly string[];
} & JsonObject;

export interface DefinedTool<Arguments, Output = unknown> extends ToolContract<Arguments, Output> {
  /** Plain data that the `Tool.create` of each revision takes. */
  readonly tool: ToolFields & { readonly inputSchema: ObjectSchema; readonly outputSchema?: ObjectSchema };
}

/** Makes a tool from a library's schemas. `checkArguments` gives that library's value, with defaults and transforms. */
export function defineTool<Arguments = JsonObject, Output = unknown>(
  definition: ToolDefinition<Arguments, Output>,
): DefinedTool<Arguments, Output> {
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
  const contract = compileTool(tool, OPTIONS);
  const libraryIssuesOf = output && resultIssueFinder(output);

  function checkArguments(args: unknown = {}): Checked<Arguments> {
    if (!input || !isObject(args)) return contract.checkArguments(args) as Checked<Arguments>;
    return checkWith(input, args, () => contract.checkArguments(args).error?.issues ?? []);
  }

  function repairArguments(args: unknown = {}): Repaired<Arguments> {
    const asGiven = checkArguments(args);
    if (asGiven.ok) return { ...asGiven, changes: [] };
    const mended = contract.repairArguments(args);
    if (!mended.ok) return mended;
    const checked = checkArguments(mended.value);
    return checked.ok ? { ...checked, changes: mended.changes } : checked;
  }

  function checkResult<Result>(result: Result): Checked<Result> {
    const checked = contract.checkResult(result);
    if (!libraryIssuesOf || !isObject(result) || !isFinalSuccess(result) || !isObject(result.structuredContent))
      return checked;
    return outcome(result, combined(checked.error?.issues ?? [], libraryIssuesOf(result.structuredContent)));
  }

  return {
    tool,
    unchecked: contract.unchecked,
    checkArguments,
    repairArguments,
    checkResult,
    toResult: (structuredContent) => toCheckedResult(structuredContent, checkResult),
  };
}

/**
 * Finds what the library's own schema refuses in a result's content. The library reads a value as it is before
 * transforms, so its word does not count where the content is right only as it is after them.
 */
function resultIssueFinder(output: StandardJsonSchema): (content: object) => Issue[] {
  let sides: Validator[] | undefined;
  return (content) => {
    const issues = fromStandardIssues(runLibrary(output, content)?.issues ?? [], content, CONTENT_PATH);
    if (issues.length === 0) return issues;
    sides ??= bothSidesOf(output);
    if (sides.length === 0) return [];
    const [before = [], after = []] = sides.map((side) => side.check(content, CONTENT_PATH).issues);
    const transformed = before.filter((issue) => !after.some((other) => overlap(issue, other)));
    return issues.filter((issue) => !transformed.some((other) => overlap(issue, other)));
  };
}

/** None if the library reads what JSON Schema cannot describe, such as a `Date`: no result is then in that form. */
function bothSidesOf(output: StandardJsonSchema): Validator[] {
  try {
    return (["input", "output"] as const).map((side) => new Validator(toJsonSchema(output, side), OPTIONS));
  } catch (error) {
    if (error instanceof McpSchemaError) return [];
    throw error;
  }
}

/** In the form that every revision takes: `type` is "object" at the root, and no property's schema is a boolean. */
function toObjectSchema(source: StandardJsonSchema, side: Side): ObjectSchema {
  const schema = toJsonSchema(source, side);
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

function takesOnlyObjects({ assertions: { type }, allOf, anyOf, oneOf }: SchemaNode): boolean {
  if (type) return [type].flat().every((name) => name === "object");
  return (
    allOf.some(takesOnlyObjects) || [anyOf, oneOf].some((union) => union.length > 0 && union.every(takesOnlyObjects))
  );
}
