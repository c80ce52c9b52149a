import type { JsonValue } from "@mcp-schema/core";
import { type SchemaFault, UnusableSchemaError, unsupported } from "../errors.js";
import type { Assertions, SchemaNode } from "../schema/node.js";
import { FORMATS, type FormField, type FormOption } from "./field.js";
import { annotation, Summarizer, type Summary } from "./summary.js";

type Settings = Record<string, unknown>;

const WHAT_FORMS_HOLD = "a field is a string, a number, a boolean, or a list of choices that are strings";

/** Throws `UnusableSchemaError`, with a fault for each property that no form can hold. */
export function readFields(root: SchemaNode): FormField[] {
  const summarizer = new Summarizer();
  const { nodes, types } = summarizer.summarize([root]);
  const properties = new Map<string, SchemaNode[]>();
  for (const node of new Set(nodes)) {
    for (const [name, child] of node.properties) properties.set(name, [...(properties.get(name) ?? []), child]);
  }
  const hasOtherMembers = ({ anyOf, oneOf, additionalProperties: others, patternProperties }: SchemaNode): boolean =>
    anyOf.length + oneOf.length + patternProperties.size > 0 || (others !== undefined && !others.never);
  if (types?.join() !== "object" || (properties.size === 0 && nodes.some(hasOtherMembers))) {
    throw unsupported("", "a form is one object with named properties");
  }

  const required = new Set([...new Set(nodes)].flatMap(({ assertions }) => assertions.required ?? []));
  const fields: FormField[] = [];
  const faults: SchemaFault[] = [];
  for (const [name, schemas] of properties) {
    const summary = summarizer.summarize(schemas);
    const settings = settingsOf(summary, summarizer);
    if (typeof settings === "string") {
      faults.push({ pointer: (schemas[0] as SchemaNode).pointer, kind: "unsupported", message: settings });
      continue;
    }
    const [title, description] = ["title", "description"].map((keyword) => annotation(summary.nodes, keyword));
    const field = { name, kind: settings.kind, required: required.has(name), title, description, ...settings };
    fields.push(
      Object.fromEntries(Object.entries(field).filter(([, value]) => value !== undefined)) as unknown as FormField,
    );
  }
  if (faults.length > 0) throw new UnusableSchemaError(faults);
  return fields;
}

/** A field's kind, default and limits, or why it cannot be a field. */
function settingsOf(summary: Summary, summarizer: Summarizer): Settings | string {
  const { nodes, choices } = summary;
  const types = summary.types?.filter((type, _, all) => type !== "integer" || !all.includes("number"));
  if (choices?.size === 0 || types?.length === 0) return "the field offers nothing to choose from";
  if (!types) return `a form cannot hold a value that has no type in JSON Schema; ${WHAT_FORMS_HOLD}`;
  if (types.length > 1) return `a form cannot hold a value of several types; ${WHAT_FORMS_HOLD}`;
  const given = annotation(nodes, "default");
  const defaultIf = (fits: boolean): JsonValue | undefined => (fits ? given : undefined);
  const [type] = types;

  if (type === "boolean") return { kind: type, default: defaultIf(typeof given === type) };
  if (type === "number" || type === "integer") {
    const fits = type === "integer" ? Number.isInteger(given) : typeof given === type;
    return { kind: type, default: defaultIf(fits), ...rangeOf(summary, type) };
  }
  if (type === "string" && choices) {
    return { kind: "select", default: defaultIf(choices.has(given as JsonValue)), options: optionsOf(summary) };
  }
  if (type === "string") {
    const format = annotation(nodes, "format");
    return {
      kind: "text",
      default: defaultIf(typeof given === type),
      format: FORMATS.find((known) => known === format),
      minLength: highest(limits(nodes, "minLength")),
      maxLength: lowest(limits(nodes, "maxLength")),
    };
  }
  if (type !== "array") return `a form cannot hold a nested object; ${WHAT_FORMS_HOLD}`;

  const items = summarizer.summarize(nodes.flatMap((node) => node.items ?? []));
  const isTuple = nodes.some(({ prefixItems }) => prefixItems.length > 0);
  if (items.choices?.size === 0) return "the field offers nothing to choose from";
  if (isTuple || !items.choices || items.types?.join() !== "string")
    return `a form cannot hold this list; ${WHAT_FORMS_HOLD}`;
  return {
    kind: "multiselect",
    default: defaultIf(
      Array.isArray(given) && given.length <= items.choices.size && given.every((value) => items.choices?.has(value)),
    ),
    options: optionsOf(items),
    minItems: highest(limits(nodes, "minItems")),
    maxItems: lowest(limits(nodes, "maxItems")),
  };
}

function optionsOf({ choices = new Map() }: Summary): FormOption[] {
  return [...choices].flatMap(([value, title]) =>
    typeof value === "string" ? [{ value, title: title ?? value }] : [],
  );
}

/** A form has no exclusive bounds and no choice of numbers, so it gets the narrowest range that holds every answer. */
function rangeOf({ nodes, choices }: Summary, type: "number" | "integer"): Settings {
  const isInteger = type === "integer";
  const listed = [...(choices?.keys() ?? [])].filter((value) => typeof value === "number");
  const above = limits(nodes, "exclusiveMinimum").map((bound) => (isInteger ? Math.floor(bound) + 1 : bound));
  const below = limits(nodes, "exclusiveMaximum").map((bound) => (isInteger ? Math.ceil(bound) - 1 : bound));
  const minimum = highest([...limits(nodes, "minimum"), ...above, lowest(listed)]);
  const maximum = lowest([...limits(nodes, "maximum"), ...below, highest(listed)]);
  // Zod bounds every integer by what JavaScript can hold, which tells a person nothing.
  return {
    minimum: minimum === Number.MIN_SAFE_INTEGER ? undefined : minimum,
    maximum: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum,
  };
}

function limits(nodes: readonly SchemaNode[], keyword: keyof Assertions): number[] {
  return nodes.map(({ assertions }) => assertions[keyword]).filter((limit) => typeof limit === "number");
}

function lowest(numbers: readonly (number | undefined)[]): number | undefined {
  return ascending(numbers)[0];
}

function highest(numbers: readonly (number | undefined)[]): number | undefined {
  return ascending(numbers).at(-1);
}

function ascending(numbers: readonly (number | undefined)[]): number[] {
  return numbers.filter((number) => number !== undefined).sort((a, b) => a - b);
}
