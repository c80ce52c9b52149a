import type { Extension } from "../../extensions.js";
import { type Constant, constantOf, fieldOf, type Method } from "../../model.js";
import { errorResponsesOf } from "../../protocol-facts.js";
import type { Revision } from "../../resources.js";
import { importsFor, literal, PURE, propertyKey } from "../syntax.js";
import { packageOf } from "./definitions.js";

/** A definition, by its name. */
class Reference {
  constructor(readonly name: string) {}
}

type Spec = Reference | Constant | readonly string[] | { readonly [key: string]: Spec | undefined };
type Entry = readonly [key: string, value: Spec | undefined];

/** The value that decoders take in `extensions`, under the extension's name. */
export function emitExtensionValue(extension: Extension, base: Revision): string {
  const { name, model, facts } = extension;
  const spec = specOf(extension);
  const body = `/** Adds ${facts.id} to a decoder of revision ${facts.buildsOn}: pass it in \`extensions\`. */
export const ${name}: Extension<${print(spec, true)}> = ${PURE} defineExtension(${print(spec, false)});`;
  return `${importsFor(body, ["defineExtension", ...Object.keys(base.model.definitions)], packageOf(base))}import type { Extension } from "@mcp-schema/core";
${importsFor(body, Object.keys(model.definitions), "./definitions.js")}
${body}`;
}

function specOf(extension: Extension): Spec {
  const { name, facts, model } = extension;
  const stray = Object.keys(facts.methods ?? {}).find((method) => !model.methods.some((row) => row.method === method));
  if (stray) throw new Error(`${name}: extension.json names ${stray}, which is no method`);
  const calls = (kind: Method["kind"]): Spec | undefined =>
    tableOf(
      model.methods
        .filter((row) => row.kind === kind)
        .map(({ method, from, definition, results: [result] }) => [
          method,
          {
            from,
            record: new Reference(definition),
            resultRecord: result && new Reference(result),
            ...facts.methods?.[method],
          },
        ]),
    );
  const resultTypes = Object.entries(facts.results ?? {}).map(([result, methods]): Entry => {
    const resultType = constantOf(fieldOf(model.definitions, model.definitions[result], "resultType"));
    if (resultType === undefined) throw new Error(`${name}: ${result} has no constant resultType`);
    return [`${resultType}`, { methods, resultRecord: new Reference(result) }];
  });
  const fields = Object.entries(facts.fields ?? {}).map(
    ([method, keys]): Entry => [
      method,
      tableOf(Object.entries(keys).map(([key, definition]) => [key, new Reference(definition)])),
    ],
  );
  return {
    id: facts.id,
    requests: calls("request"),
    notifications: calls("notification"),
    resultTypes: tableOf(resultTypes),
    fields: tableOf(fields),
    ...errorsOf(extension),
  };
}

function errorsOf({ name, facts, model }: Extension): Record<string, Spec | undefined> {
  const codes = new Map(errorResponsesOf(model.definitions).map(([code, response]) => [response, code]));
  const errors = Object.entries(facts.errors ?? {}).map(([error, response]) => {
    const code = codes.get(response);
    if (code === undefined) throw new Error(`${name}: extension.json names ${response}, which fixes no error code`);
    return { error, code, response };
  });
  return {
    errorCodes: tableOf(errors.map(({ error, code }) => [error, code])),
    errorResponses: tableOf(errors.map(({ code, response }) => [`${code}`, new Reference(response)])),
  };
}

/** Undefined for no entries, so that the key is left out. */
function tableOf(entries: readonly Entry[]): Spec | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function print(spec: Spec, asType: boolean): string {
  const readonly = asType ? "readonly " : "";
  if (spec instanceof Reference) return asType ? `typeof ${spec.name}` : spec.name;
  if (typeof spec !== "object") return literal(spec);
  if (Array.isArray(spec)) return `${readonly}[${spec.map(literal)}]`;
  const entries = Object.entries(spec).filter((entry): entry is [string, Spec] => entry[1] !== undefined);
  return `{\n${entries.map(([key, inner]) => `${readonly}${propertyKey(key)}: ${print(inner, asType)},\n`).join("")}}`;
}
