import { type Definitions, isRecord, type Model, type Type } from "../model.js";
import { CODEGEN, literal, PURE } from "./syntax.js";

const FROM_CORE: readonly string[] = [
  "declaredVersion",
  "type Definition",
  "type Init",
  "type Issue",
  "type Json",
  "JsonError",
  "type JsonObject",
  "type JsonValue",
  "McpSchemaError",
  "MessageError",
  "type MessageOptions",
  "type ParseOptions",
  "type SafeResult",
  "stringify",
  "UnavailableError",
  "UnknownFieldError",
  "UnsupportedRevisionError",
  "ValidationError",
  // A consumer's declaration files can name only what the package that it imports exports.
  "type AnswerOptions",
  "type ErrorCodes",
  "type ErrorInit",
  "type Extension",
  "type ExtensionCalls",
  "type GeneralDefinitions",
  "type Input",
  "type IssueCode",
  "type JsonErrorReason",
  "type McpRecord",
  "type MetaKeys",
  "type Method",
  "type MutableJsonObject",
  "type MutableJsonValue",
  "type Patch",
  "type PlainOrOf",
  "type Protocol",
  "type ProtocolMethod",
  "type RecordDefinition",
  "type RequestOptions",
  "type ResultResponse",
  "type RetryOptions",
  "type SomeDefinition",
  "type Table",
  "type Traits",
  "type Varied",
  "type VariedDefinition",
  "type WithFields",
];

/** Access to the definitions by name. */
export function emitCatalog({ definitions }: Model): string {
  const names = Object.keys(definitions);
  // A record's alias goes by its target's name, so it is listed under its own.
  const aliases = names.filter((name) => isRecord(definitions, definitions[name] as Type));
  return `import { catalog, type DefinitionLookup, lookup, namesIn } from ${literal(CODEGEN)};
import type * as all from "./definitions.js";
import { ${names}, revision } from "./definitions.js";

const definitions = ${PURE} catalog([${names.filter((name) => !aliases.includes(name))}], { ${aliases} });

/** The definition of this canonical name. Throws \`UnavailableError\` where the revision has none. */
export const definition: DefinitionLookup<Omit<typeof all, "revision">> = ${PURE} lookup(revision, definitions);
/** The canonical name of every definition. */
export const definitionNames: readonly string[] = ${PURE} namesIn(definitions);
`;
}

/** What a package passes on from core. `owner` names the package in an error. */
export function emitCoreExports(owner: string, definitions: Definitions): string {
  const taken = FROM_CORE.map((name) => name.replace("type ", "")).find((name) => Object.hasOwn(definitions, name));
  if (taken) throw new Error(`${owner}: the definition ${taken} has the name of one of core's exports`);
  return `export { ${FROM_CORE} } from ${literal(CODEGEN)};`;
}

export function emitIndex({ revision, definitions }: Model): string {
  return `${emitCoreExports(revision, definitions)}
export * from "./catalog.js";
export * from "./definitions.js";
${definitions.Error ? 'export { Error as JSONRPCErrorObject } from "./definitions.js";' : ""}
export * from "./messages.js";
`;
}
