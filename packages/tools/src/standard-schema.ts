// Schemas of Zod, Valibot, ArkType and the like: their JSON Schema, and their own check of a value.
import {
  copyJson,
  type Issue,
  McpSchemaError,
  type MutableJsonObject,
  type StandardSchemaIssue,
} from "@mcp-schema/core";
import { fromStandardIssues, invalidArgument } from "@mcp-schema/core/internal";
import { type Checked, outcome } from "./compile-tool.js";
import { MAX_ISSUES } from "./schema/explain.js";

export type Side = "input" | "output";
type Validated = { readonly value?: unknown; readonly issues?: readonly StandardSchemaIssue[] | undefined };

/** A schema that implements Standard JSON Schema: Zod's, ArkType's, or Valibot's through `toStandardJsonSchema`. */
export interface StandardJsonSchema<Output = unknown> {
  readonly "~standard": {
    readonly jsonSchema: Readonly<Record<Side, (options: { readonly target: "draft-2020-12" }) => object>>;
    readonly validate?: (value: unknown) => Validated | Promise<Validated>;
    readonly types?: { readonly output: Output } | undefined;
  };
}

/**
 * How Zod, Valibot and ArkType word an issue when the schema's author gives no message. Standard Schema does not mark
 * those, and one that is missed here is merely reported in the library's words.
 */
const STOCK_MESSAGES = [
  /^(?:Invalid \w+|Too big|Too small): (?:[Ee]xpected|Received) /,
  /^Invalid (?:string: must (?:match pattern \/|(?:start with|end with|include) ")|number: must be a multiple of )/,
  /^Invalid input$|^Unrecognized keys?: "/,
  / \(was .*\)$|must be removed$/s,
];

/** Valibot's refinements, and its steps that turn a string into a string. */
const VALIBOT_STEP = /(?:^|_)check(?:_items)?$|^trim|^to_(?:lower|upper)_case$|^normalize$/;

/** Valibot and ArkType throw on a refinement unless told to leave it out, as Zod does. Their own check applies it. */
const libraryOptions = {
  overrideAction: ({ valibotAction, jsonSchema }: { valibotAction: { type: string }; jsonSchema: object }) =>
    VALIBOT_STEP.test(valibotAction.type) ? jsonSchema : undefined,
  fallback: { predicate: ({ base }: { base: object }) => base },
};

/** `label` names the schema in an error. */
export function toJsonSchema(source: StandardJsonSchema, side: Side, label = `\`${side}\``): MutableJsonObject {
  const converter = source?.["~standard"]?.jsonSchema;
  if (!converter) {
    throw invalidArgument(
      `${label} must implement Standard JSON Schema, as Zod 4.2 and ArkType 2.1.28 do; wrap Valibot's in toStandardJsonSchema`,
    );
  }
  try {
    return copyJson(converter[side]({ target: "draft-2020-12", ...{ libraryOptions } })) as MutableJsonObject;
  } catch (cause) {
    const message = `${label} has no JSON Schema: ${cause instanceof Error ? cause.message : cause}`;
    throw new McpSchemaError("invalid_argument", message, { cause });
  }
}

/** Gives the library's value, with its defaults and transforms. `ourIssues` holds the value to the JSON Schema. */
export function checkWith<Output>(
  source: StandardJsonSchema<Output>,
  value: unknown,
  ourIssues: () => readonly Issue[],
): Checked<Output> {
  const validated = runLibrary(source, value);
  if (!validated) return outcome(value as Output, ourIssues());
  if (!validated.issues) return outcome(validated.value as Output, []);
  return outcome(value as Output, combined(ourIssues(), fromStandardIssues(validated.issues, value)));
}

/** Undefined for a schema that only converts. */
export function runLibrary(source: StandardJsonSchema, value: unknown): Validated | undefined {
  const validated = source["~standard"].validate?.(value);
  if (!validated || !("then" in validated)) return validated;
  // Zod also answers with a promise when a refinement or transform throws.
  validated.catch(() => {});
  throw invalidArgument("the schema is asynchronous or threw, and a check cannot wait for it");
}

/** Our issues, which read the same for every library, with the author's messages and what JSON Schema cannot say. */
export function combined(ours: readonly Issue[], theirs: readonly Issue[]): Issue[] {
  const isStock = ({ message }: Issue): boolean => STOCK_MESSAGES.some((stock) => stock.test(message));
  const kept = theirs.filter((issue) => !isStock(issue) || !ours.some((own) => overlap(own, issue)));
  // At one pointer, theirs take the places of ours in order, and keep our more exact code.
  const reworded = ours.map((own) => {
    const index = kept.findIndex(({ pointer }) => pointer === own.pointer);
    return index < 0 ? own : { ...own, message: (kept.splice(index, 1)[0] as Issue).message };
  });
  return [...reworded, ...kept].slice(0, MAX_ISSUES);
}

/** Whether one issue is at the other's place or inside it. */
export function overlap(one: Issue, other: Issue): boolean {
  return `${one.pointer}/`.startsWith(`${other.pointer}/`) || `${other.pointer}/`.startsWith(`${one.pointer}/`);
}
