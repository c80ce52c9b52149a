import { quote } from "@mcp-schema/core";
import { childPointer, isContainer, isObject, valueAt } from "@mcp-schema/core/internal";

export interface FormFinding {
  /** A keyword that forms lack, choices that are empty or malformed, or a URL in text that the user sees. */
  readonly kind: "keyword" | "choices" | "link";
  /** Into the request's `params`. */
  readonly pointer: string;
  readonly message: string;
}

interface Place {
  readonly key: string;
  readonly pointer: string;
  readonly value: unknown;
}

const ADVANCED_KEYWORDS = [
  ...["$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "not", "if"],
  ...["dependencies", "dependentRequired", "dependentSchemas", "patternProperties"],
];

/** What the specification advises against in the `params` of a form, even where they are valid. Never throws. */
export function checkForm(params: { readonly message?: unknown; readonly requestedSchema?: unknown }): FormFinding[] {
  const root: Place = { key: "", pointer: "", value: params };
  const schema = at(root, "requestedSchema");
  const fields = childrenOf(at(schema, "properties"));

  const keywords = [...childrenOf(schema), ...fields.flatMap(childrenOf).filter(({ key }) => key !== "oneOf")];
  const labelled = [schema, ...fields].flatMap((each) => [
    each,
    ...childrenOf(at(each, "oneOf")),
    ...childrenOf(at(each, "items", "anyOf")),
  ]);
  const labels = labelled.flatMap((each) => [
    at(each, "title"),
    at(each, "description"),
    ...childrenOf(at(each, "enumNames")),
  ]);
  return [
    ...fields.flatMap((field) => {
      const message = choicesProblem(field);
      return message ? [finding("choices", field, message)] : [];
    }),
    ...keywords
      .filter(({ key }) => ADVANCED_KEYWORDS.includes(key))
      .map((keyword) => finding("keyword", keyword, `forms do not support "${keyword.key}"`)),
    ...[at(root, "message"), ...labels]
      .filter(({ value }) => isString(value) && /https?:\/\/[\w[]/i.test(value))
      .map((text) => finding("link", text, "the form's text contains a URL; links belong in URL mode")),
  ];
}

function choicesProblem({ key, value: field }: Place): string | undefined {
  if (!isObject(field)) return undefined;
  const lists = [field, field.items].flatMap((owner) =>
    ["enum", "oneOf", "anyOf"].map((list) => valueAt(owner, [list])),
  );
  if (lists.some((list) => Array.isArray(list) && list.length === 0))
    return `${quote(key)} offers nothing to choose from`;
  const { type, enum: values, enumNames, oneOf } = field;
  if ([values, enumNames, oneOf].every((list) => list === undefined)) return undefined;
  const isTitled = (option: unknown): boolean => isObject(option) && isString(option.const) && isString(option.title);
  const isListed =
    enumNames === undefined
      ? isListOf(values, isString) || isListOf(oneOf, isTitled)
      : isListOf(values, isString) && isListOf(enumNames, isString);
  const fits = type === "string" && isListed && (field.default === undefined || isString(field.default));
  return fits ? undefined : `the choices of ${quote(key)} fit none of the enum forms`;
}

function finding(kind: FormFinding["kind"], { pointer }: Place, message: string): FormFinding {
  return { kind, pointer, message };
}

function at({ pointer, value }: Place, ...keys: string[]): Place {
  return { key: keys.at(-1) ?? "", pointer: keys.reduce(childPointer, pointer), value: valueAt(value, keys) };
}

function childrenOf({ pointer, value: parent }: Place): Place[] {
  const entries = isContainer(parent) ? Object.entries(parent) : [];
  return entries.map(([key, value]) => ({ key, pointer: childPointer(pointer, key), value }));
}

function isString(value: unknown): value is string {
  return typeof value === "string";
}

function isListOf(list: unknown, test: (item: unknown) => boolean): boolean {
  return Array.isArray(list) && list.every(test);
}
