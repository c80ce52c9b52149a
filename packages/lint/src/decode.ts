import { ValidationError } from "@mcp-schema/core";
import type { Fault, Field } from "./field.js";
import type { Line } from "./line.js";
import { findParts, type Parts } from "./parts.js";
import { ErrorCode, taskCapabilityPaths } from "./protocol.js";
import type { Definition } from "./vocabulary.js";

/** What the revision's definitions make of a message. */
export interface Decoded {
  /** Faults of the envelope and the params. */
  readonly messageFaults: readonly Fault[];
  /** Faults of a result, or of an error, against the definition that its method or code calls for. */
  readonly bodyFaults: readonly Fault[];
  readonly resultName: string | undefined;
  /** The error code that a decoder would answer with. */
  readonly earns: number | undefined;
  readonly parts: Parts;
}

const errorsWithData: Readonly<Record<string, ReadonlyMap<unknown, string>>> = {
  "2025-11-25": new Map([[ErrorCode.urlElicitationRequired, "URLElicitationRequiredError"]]),
  "2026-07-28": new Map([
    [ErrorCode.missingCapability, "MissingRequiredClientCapabilityError"],
    [ErrorCode.unsupportedVersion, "UnsupportedProtocolVersionError"],
  ]),
};

export function decode(line: Line): Decoded {
  const { message, vocabulary } = line;
  const refusal = vocabulary.refusal(message.value as object, line.from);
  // Asking for another version or an unknown method is how peers find out what the other supports.
  const excused = refusal?.rpcCode === ErrorCode.unsupportedVersion || refusal?.rpcCode === ErrorCode.methodNotFound;
  const messageFaults = refusal && !excused ? faultsOf(refusal.cause, message, refusal.message) : [];

  const root = line.kind === "result" ? line.body : message;
  const definition = definitionOf(line);
  return {
    messageFaults,
    bodyFaults: line.isResponse && definition && root.isObject ? violations(definition, root) : [],
    resultName: line.kind === "result" ? definition?.name : undefined,
    earns: refusal?.rpcCode ?? (line.known ? undefined : ErrorCode.methodNotFound),
    parts: findParts(root, definition, line.body),
  };
}

/** Where a value breaks a definition. */
function violations(definition: Definition, field: Field): Fault[] {
  const result = definition.safeFromValue(field.value);
  return result.ok ? [] : faultsOf(result.error, field, result.error.message);
}

function faultsOf(error: unknown, field: Field, fallback: string): Fault[] {
  if (!(error instanceof ValidationError)) return [field.fault(fallback)];
  return error.issues.map(({ pointer, message }) => ({ pointer: field.pointer + pointer, message }));
}

function definitionOf(line: Line): Definition | undefined {
  if (line.kind === "result") return resultDefinitionOf(line);
  if (line.kind !== "error") return line.known?.definition;
  const name = errorsWithData[line.vocabulary.revision]?.get(line.errorCode);
  return name === undefined ? undefined : line.vocabulary.definition(name);
}

function resultDefinitionOf({ body, vocabulary, method, known, request, origin }: Line): Definition | undefined {
  if (vocabulary.revision === "2026-07-28") {
    const resultType = body.get("resultType").string ?? "complete";
    if (resultType === "input_required") return vocabulary.definition("InputRequiredResult");
    if (resultType !== "complete" || known?.kind === "input") return undefined;
  } else if (method === "tasks/result" && origin) {
    return vocabulary.methods.get(origin.method)?.results[0];
  } else if (taskCapabilityPaths.has(method ?? "") && body.get("task").isObject) {
    const askedForTask = request ? request.params.has("task") : body.get("task").has("taskId");
    if (askedForTask) return vocabulary.definition("CreateTaskResult");
  }
  return known?.results[0];
}
