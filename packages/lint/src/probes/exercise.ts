import { valueAt } from "@mcp-schema/core/internal";
import { type CompiledTemplate, compileTemplate, UnusableSchemaError } from "@mcp-schema/tools";
import { sampleArguments, uriProblem } from "@mcp-schema/tools/internal";
import { Field } from "../field.js";
import { counted } from "../words.js";
import { NO_SUCH } from "./probe.js";

const MAX_ITEMS = { tool: 200, prompt: 50, resource: 20, "resource template": 10 };
const MAX_RESOURCE_BYTES = 8 * 2 ** 20;
/** For a variable of a template or an argument of a prompt. It passes for a text, a number and an id. */
const ANY_TEXT = "1";
const METHODS = { tool: "tools/call", prompt: "prompts/get", resource: "resources/read" };

type Noun = keyof typeof MAX_ITEMS;

/** One request of an exercise. */
export interface ExerciseStep {
  readonly kind: keyof typeof METHODS;
  readonly method: string;
  readonly params: { readonly name?: string; readonly uri?: string; readonly arguments?: object };
  /** Only a request for something `listed`, with no value made up, has to succeed. An `unknown` one has to fail. */
  readonly subject: "listed" | "made-up" | "unknown";
}

export interface ExercisePlan {
  readonly steps: ExerciseStep[];
  /** What is left out, in words. */
  readonly notTried: string[];
}

/**
 * Chooses the requests that look behind a server's lists and change nothing. The same lists give the same plan.
 * `lists` has the items of each list that the server gave whole, by the key of its result.
 */
export function planExercise(lists: ReadonlyMap<string, readonly unknown[]>): ExercisePlan {
  const plan: ExercisePlan = { steps: [], notTried: [] };
  const itemsOf = (key: string): Field[] => (lists.get(key) ?? []).map((item) => new Field(item));
  const leaveOut = (count: number, noun: Noun, why: string): void => {
    if (count > 0) plan.notTried.push(`${counted(count, noun)} ${why}`);
  };
  const add = <Item>(noun: Noun, items: Item[], why: string, stepOf: (item: Item) => ExerciseStep | false): void => {
    const sample = spread(items, MAX_ITEMS[noun]);
    const steps = sample.flatMap((item) => stepOf(item) || []);
    plan.steps.push(...steps);
    leaveOut(sample.length - steps.length, noun, why);
    leaveOut(items.length - sample.length, noun, "outside the sample");
  };

  const templates = itemsOf("resourceTemplates").map(templateOf);
  add("resource", itemsOf("resources"), "too large or without a URI", resourceStep);
  add("resource template", templates, "for which no URI was made up", templateStep);
  add("prompt", itemsOf("prompts"), "without a name", promptStep);

  const tools = itemsOf("tools");
  const names = harmlessNames(lists.get("tools") ?? []);
  const harmless = tools.filter((tool) => names.has(tool.get("name").value));
  leaveOut(tools.length - harmless.length, "tool", "not marked read-only, or marked open-world");
  add("tool", harmless, "needing a task, or arguments that could not be made up", toolStep);

  // These go last, since some servers end at them.
  const uri = `${NO_SUCH}://resource`;
  if (lists.has("resources") && !templates.some((template) => template?.match(uri)))
    plan.steps.push(step("resource", "unknown", { uri }));
  if (lists.has("prompts")) plan.steps.push(step("prompt", "unknown", { name: `${NO_SUCH}-prompt` }));
  if (lists.has("tools")) plan.steps.push(step("tool", "unknown", { name: `${NO_SUCH}-tool`, arguments: {} }));
  return plan;
}

function step(
  kind: ExerciseStep["kind"],
  subject: ExerciseStep["subject"],
  params: ExerciseStep["params"],
): ExerciseStep {
  return { kind, method: METHODS[kind], params, subject };
}

/** At most `count` items at even distances, the first and the last among them. */
function spread<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))] as Item,
  );
}

function resourceStep(resource: Field): ExerciseStep | false {
  const uri = resource.get("uri").string;
  const isLarge = Number(resource.get("size").value) > MAX_RESOURCE_BYTES;
  return uri !== undefined && !isLarge && step("resource", "listed", { uri });
}

function templateOf(item: Field): CompiledTemplate | undefined {
  try {
    return compileTemplate(item.get("uriTemplate").string ?? "");
  } catch (error) {
    if (error instanceof UnusableSchemaError) return undefined;
    throw error;
  }
}

function templateStep(template: CompiledTemplate | undefined): ExerciseStep | false {
  const uri = template?.expand(Object.fromEntries(template.variables.map((name) => [name, ANY_TEXT]))) ?? "";
  // The server might fetch a made-up address on the web.
  return uriProblem(uri) === undefined && !/^https?:/i.test(uri) && step("resource", "made-up", { uri });
}

function promptStep(prompt: Field): ExerciseStep | false {
  const name = prompt.get("name").string;
  const required = prompt
    .get("arguments")
    .items()
    .filter((argument) => argument.get("required").value === true);
  const given = Object.fromEntries(required.map((argument) => [argument.get("name").string, ANY_TEXT]));
  return name !== undefined && step("prompt", required.length > 0 ? "made-up" : "listed", { name, arguments: given });
}

/** The names of the tools that are marked read-only and not open-world. */
export function harmlessNames(tools: readonly unknown[]): Set<unknown> {
  const nameOf = (tool: unknown): unknown => valueAt(tool, ["name"]);
  const names = new Set<unknown>(tools.map(nameOf).filter((name) => typeof name === "string"));
  // Of two tools with one name, either may be the one that runs.
  for (const tool of tools) {
    const hint = (name: string): unknown => valueAt(tool, ["annotations", name]);
    if (hint("readOnlyHint") !== true || hint("openWorldHint") === true) names.delete(nameOf(tool));
  }
  return names;
}

function toolStep(tool: Field): ExerciseStep | false {
  if (tool.at(["execution", "taskSupport"]).value === "required") return false;
  const given = sampleArguments(tool.get("inputSchema").value);
  return given !== undefined && step("tool", "made-up", { name: tool.get("name").string as string, arguments: given });
}
