// How two schemas are compared. Nothing breaks if a target (the later input, or the earlier output) accepts all that a
// source does. `expansion` multiplies each into alternatives of one kind of value, `unions` pairs these up, and `kinds`
// compares their keywords. Whatever is not proven to be within the target is a `gap`, which brings example values.
// `schema-changes` calls a gap breaking once the validator confirms an example, and unknown otherwise.
import { copyJson, JsonError, type JsonValue } from "@mcp-schema/core";
import { canonical, childPointer, invalidArgument, isObject, valueAt } from "@mcp-schema/core/internal";
import type { CompileOptions } from "../schema/validator.js";
import { exactAt } from "../schema/values.js";
import { type ToolLike, type ToolList, toolsOf } from "../tool.js";
import type { Change, ToolChange } from "./change.js";
import { textOf } from "./digits.js";
import { describeChange } from "./gap.js";
import { schemaChanges } from "./schema-changes.js";
import { show, stepTo } from "./words.js";

export type { ToolChange, Verdict, Witness } from "./change.js";

type Fields = Readonly<Record<string, unknown>>;

/**
 * What changed between two lists of tools, and whether it breaks their callers. Empty when nothing differs, or when
 * the schemas are only written another way. A schema that cannot be used gives a change, and no error.
 */
export function diffTools<Before extends ToolLike, After extends ToolLike>(
  before: ToolList<Before>,
  after: ToolList<After>,
  options?: Pick<CompileOptions, "trusted">,
): ToolChange[] {
  const [earlier, later] = [byName(before), byName(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((tool) =>
    nameChanges(earlier.get(tool), later.get(tool), { trusted: options?.trusted }).map((change) => ({
      tool,
      ...change,
    })),
  );
}

function byName(list: ToolList): Map<string, Fields[]> {
  const tools = new Map<string, Fields[]>();
  for (const tool of toolsOf<unknown>(list)) {
    if (!isObject(tool) || typeof tool.name !== "string")
      throw invalidArgument("diffTools takes tools, each with a name");
    const namesakes = tools.get(tool.name) ?? [];
    tools.set(tool.name, namesakes);
    namesakes.push(tool);
  }
  return tools;
}

function nameChanges(
  before: Fields[] | undefined,
  after: Fields[] | undefined,
  options: CompileOptions | undefined,
): Change[] {
  if (!before) return [{ pointer: "", verdict: "compatible", message: "the tool was added" }];
  if (!after) return [{ pointer: "", verdict: "breaking", message: "the tool was removed" }];
  try {
    const [earlier = [], later = []] = [before, after].map(versionsOf);
    if (canonical(earlier) === canonical(later)) return [];
    if (earlier.length > 1 || later.length > 1) {
      return [{ pointer: "/name", verdict: "unknown", message: "several different tools have this name" }];
    }
    return toolChanges(earlier[0] as Fields, later[0] as Fields, options);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return [{ pointer: "", verdict: "unknown", message: `the tool cannot be read: ${error.message}` }];
  }
}

/** The different tools among namesakes, as plain data. */
function versionsOf(namesakes: readonly Fields[]): Fields[] {
  const copies = namesakes.map((tool) => copyJson(tool) as Fields);
  return [...new Map(copies.map((tool) => [canonical(tool), tool])).values()];
}

function toolChanges(before: Fields, after: Fields, options: CompileOptions | undefined): Change[] {
  return keysOfBoth(before, after).flatMap((key) => {
    const [earlier, later] = [own(before, key), own(after, key)];
    if (textOf(earlier) === textOf(later)) return [];
    // Serializers in other languages write null for a schema that is absent.
    if (key === "outputSchema" && (earlier == null || later == null)) return presenceChanges(earlier, later);
    if (key === "inputSchema" || key === "outputSchema") return schemaChanges(key, earlier, later, options);
    return fieldChanges([key], earlier, later);
  });
}

/**
 * Whether a change at `path` takes away a way to call the tool: as a task or as none, or by the model or an app.
 * The list does not say whether any caller uses that way.
 */
function limitsCalls(path: readonly string[], ...versions: unknown[]): boolean {
  const at = (...target: string[]): unknown[] =>
    path.every((key, index) => key === target[index])
      ? versions.map((each) => valueAt(each, target.slice(path.length)))
      : [];
  const [tasksBefore, tasksAfter] = at("execution", "taskSupport").map((support) => support || "forbidden");
  const [callersBefore = [], callersAfter = []] = at("_meta", "ui", "visibility").map((callers) =>
    Array.isArray(callers) ? callers : ["model", "app"],
  );
  const losesCaller = ["model", "app"].some(
    (caller) => callersBefore.includes(caller) && !callersAfter.includes(caller),
  );
  return losesCaller || (tasksAfter !== tasksBefore && tasksAfter !== "optional");
}

function presenceChanges(before: unknown, after: unknown): Change[] {
  if (before != null) return [{ pointer: "/outputSchema", verdict: "breaking", message: "outputSchema was removed" }];
  return after == null ? [] : [{ pointer: "/outputSchema", verdict: "compatible", message: "outputSchema was added" }];
}

/** A field that no value is held to. Objects such as `annotations` are told member by member. */
function fieldChanges(path: readonly string[], before: unknown, after: unknown): Change[] {
  if (textOf(before) === textOf(after)) return [];
  if (path.length === 1 && isObject(before) && isObject(after)) {
    return keysOfBoth(before, after).flatMap((key) => fieldChanges([...path, key], own(before, key), own(after, key)));
  }
  const pointer = path.reduce(childPointer, "");
  const keyword = path.map(stepTo).join("").replace(/^\./, "");
  const [earlier, later] = [before, after].map((value) =>
    value === undefined ? undefined : { keyword, text: show(value as JsonValue), pointer },
  );
  const verdict = limitsCalls(path, before, after) ? "unknown" : "compatible";
  return [{ pointer, verdict, message: describeChange(earlier, later) }];
}

function keysOfBoth(first: Fields, second: Fields): string[] {
  return [...new Set([...Object.keys(first), ...Object.keys(second)])];
}

function own(fields: Fields, key: string): unknown {
  return Object.hasOwn(fields, key) ? exactAt(fields, key) : undefined;
}
