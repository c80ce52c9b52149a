import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type ExtensionFacts, type ExtensionModel, readBaseModel, readFacts } from "../extensions.js";
import { constantOf, type Definitions, fieldOf, type Method, type Model, type Side } from "../model.js";
import { readJson } from "../resources.js";
import { importDefinitions } from "./definitions.js";
import { resultsOf } from "./methods.js";
import { fail, type Node } from "./pointer.js";
import { restoreReferences } from "./references.js";
import { readSchema } from "./schema.js";

const SIDES: readonly Side[] = ["client", "server"];

/**
 * An extension's `schema.json` as we read it. A canonical one gets its errata, and references in place of inlined copies.
 * One that we wrote from the prose lies in the extension's folder, and needs neither.
 */
export function readExtensionSchema(folder: string, schemaPath: string): Node {
  if (resolve(schemaPath) === resolve(folder, "schema.json")) return readJson(schemaPath);
  const schema = readSchema(folder, schemaPath);
  const definitions = schema.$defs as Node;
  const base = readBaseModel(folder).definitions;
  restoreReferences(
    definitions,
    Object.keys(definitions).filter((name) => !base[name]),
  );
  return schema;
}

export function importExtension(folder: string, schemaPath: string): ExtensionModel {
  const base = readBaseModel(folder);
  const imported = Object.entries(importDefinitions(readExtensionSchema(folder, schemaPath), base.definitions));
  const copies = imported.filter(([name]) => base.definitions[name]);
  for (const [name, type] of copies) {
    if (!isDeepStrictEqual(type, base.definitions[name])) fail(`/$defs/${name}`, `differs from ${base.revision}'s`);
  }
  const definitions = Object.fromEntries(imported.filter((entry) => !copies.includes(entry)));
  return {
    definitions,
    copies: copies.map(([name]) => name),
    methods: methodsOf(readFacts(folder), definitions, base),
  };
}

function methodsOf({ sends }: ExtensionFacts, own: Definitions, base: Model): Method[] {
  const definitions = { ...base.definitions, ...own };
  const names = new Map(base.methods.map(({ method, definition }) => [method, definition]));
  const sent = new Set([...sends.client, ...sends.server]);
  for (const [name, type] of Object.entries(own)) {
    const method = constantOf(fieldOf(definitions, type, "method"));
    if (typeof method !== "string") continue;
    if (!sent.has(method)) fail(`/$defs/${name}`, `extension.json does not say who sends ${method}`);
    names.set(method, name);
  }
  return [...sent].sort().map((method): Method => {
    const definition = names.get(method) ?? fail("/$defs", `no definition has the method ${method}`);
    const from = SIDES.filter((side) => sends[side].includes(method));
    if (!fieldOf(definitions, definitions[definition], "id"))
      return { method, kind: "notification", from, definition, results: [] };
    // What the revision may give in place of a result needs a mechanism that a channel lacks.
    return { method, kind: "request", from, definition, results: resultsOf(definitions, definition).slice(0, 1) };
  });
}
