import { isObject } from "../json/value.js";
import { invalidArgument } from "../options.js";
import { freezeData } from "../protocol/define.js";
import { shapeOf } from "../shape/shape.js";
import { quote } from "../text.js";
import type { Extension, ExtensionSpec, StandardSchema } from "./spec.js";

export type DefineExtension = <const Spec extends ExtensionSpec>(spec: Spec) => Extension<Spec>;

/** A test of a value in a description, and what an error says is needed if it fails. */
type Expectation = readonly [holds: (value: unknown) => boolean, what: string];

const schema: Expectation = [isSchema, "a Standard Schema"];
const definition: Expectation = [isDefinition, "a definition"];
const text: Expectation = [(value) => typeof value === "string", "a string"];
const flag: Expectation = [(value) => value === true, "true"];

/** By the key of a method's or a result type's entry. */
const EXPECTED: Readonly<Record<string, Expectation>> = {
  from: [isSides, '"client", "server" or a list of both'],
  methods: [Array.isArray, "a list"],
  capability: [Array.isArray, "a list of keys"],
  params: schema,
  result: schema,
  record: definition,
  resultRecord: definition,
  nameParam: text,
  listKey: text,
  filterKey: text,
  mirrorsArguments: flag,
  cacheable: flag,
};

export function bindDefineExtension(revision?: string): DefineExtension {
  return (spec) => {
    if (typeof spec?.id !== "string" || spec.id === "") throw invalidArgument("an extension needs an id");
    const need = (holds: boolean, name: string, what: string): void => {
      if (!holds) throw invalidArgument(`${quote(name)} of the extension ${quote(spec.id)} needs ${what}`);
    };
    // A misspelt key would leave unchecked what it was meant to check.
    const entriesOf = (name: string, part: unknown = {}, keys?: string): [string, unknown][] => {
      need(isObject(part), name, "an object");
      const entries = Object.entries(part as object);
      for (const [key] of entries) need(keys?.split(", ").includes(key) ?? true, key, `to be one of ${keys}`);
      return entries;
    };
    const checkTable = (name: string, table: unknown, [holds, what]: Expectation): void => {
      for (const [key, value] of entriesOf(name, table)) need(holds(value), key, what);
    };
    entriesOf(
      spec.id,
      spec,
      "id, requests, notifications, resultTypes, meta, fields, errorCodes, errorResponses, revision",
    );
    for (const [group, required, optional] of [
      [
        "requests",
        "from",
        "params, result, nameParam, record, resultRecord, capability, listKey, cacheable, mirrorsArguments",
      ],
      ["notifications", "from", "params, record, capability, filterKey"],
      ["resultTypes", "methods", "result, resultRecord"],
    ] as const) {
      for (const [name, entry] of entriesOf(group, spec[group])) {
        const given = entriesOf(name, entry ?? null, `${required}, ${optional}`).filter(
          ([, value]) => value !== undefined,
        );
        for (const [key, value] of new Map([[required, undefined], ...given])) {
          const [holds, what] = EXPECTED[key] as Expectation;
          need(holds(value), name, `${what} as its ${key}`);
        }
      }
    }
    checkTable("meta", spec.meta, schema);
    for (const [method, schemas] of entriesOf("fields", spec.fields)) checkTable(method, schemas, schema);
    checkTable("errorCodes", spec.errorCodes, [Number.isInteger, "an integer"]);
    checkTable("errorResponses", spec.errorResponses, definition);
    return freezeData({ ...(copyData(spec) as typeof spec), revision });
  };
}

function isSides(value: unknown): boolean {
  const sides = [value].flat();
  return sides.length > 0 && sides.every((side) => side === "client" || side === "server");
}

function isSchema(value: unknown): boolean {
  return typeof (value as Partial<StandardSchema> | undefined)?.["~standard"]?.validate === "function";
}

function isDefinition(value: unknown): boolean {
  return isSchema(value) && shapeOf(value as object) !== undefined;
}

/** So that freezing the extension leaves the caller's own objects alone. */
function copyData(value: unknown): unknown {
  if (Array.isArray(value)) return [...value];
  if (!isObject(value) || isSchema(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyData(each)]));
}
