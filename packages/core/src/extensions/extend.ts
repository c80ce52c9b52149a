import { isObject } from "../json/value.js";
import { invalidArgument } from "../options.js";
import { freezeData, tableOf } from "../protocol/define.js";
import type { Method, SomeDefinition } from "../protocol/method.js";
import type { Protocol, ProtocolMethod } from "../protocol/types.js";
import { quote } from "../text.js";
import type { Extension, ExtensionCheck, ExtensionsOption, RequestSpec, StandardSchema } from "./spec.js";

// By each extension, not by the list, which callers tend to write anew for every message.
const extended = /* @__PURE__ */ new WeakMap<Protocol, WeakMap<Extension, Protocol>>();

/**
 * The protocol with the methods and result types of a list of extensions; for anything but a list, the protocol itself.
 * Throws `invalid_argument` for an extension that clashes, or is meant for another revision.
 */
export function extendProtocol(protocol: Protocol, extensions: ExtensionsOption | undefined): Protocol {
  if (typeof extensions !== "object" || extensions === null) return protocol;
  if (!Array.isArray(extensions)) throw invalidArgument("extensions takes true or a list of extensions");
  return extensions.reduce((base: Protocol, extension: Extension) => {
    const known = extended.get(base) ?? new WeakMap<Extension, Protocol>();
    const cached = known.get(extension);
    if (cached) return cached;
    const next = base.extensions.includes(extension) ? base : add(base, extension);
    extended.set(base, known.set(extension, next));
    return next;
  }, protocol);
}

/** Whether the option admits methods and result types that nothing describes. */
export function letsAnythingThrough(extensions: ExtensionsOption | undefined): boolean {
  return !!extensions && typeof extensions !== "object";
}

function add(base: Protocol, extension: Extension): Protocol {
  if (!isObject(extension) || !Object.hasOwn(extension, "revision"))
    throw invalidArgument("extensions takes what defineExtension gives");
  const {
    id,
    requests = {},
    notifications = {},
    resultTypes = {},
    meta = {},
    fields = {},
    errorCodes = {},
  } = extension;
  const { definitions, revision } = base;
  const refuse = (reason: string): never => {
    throw invalidArgument(`the extension ${quote(id)} ${reason}`);
  };
  const clash = (name: string, rival: string | undefined): never =>
    refuse(`clashes with ${rival ? quote(rival) : `revision ${revision}`} over ${quote(name)}`);
  const ownerOf = (group: "resultTypes" | "meta" | "errorCodes", name: string): string | undefined =>
    base.extensions.find((other) => Object.hasOwn(other[group] ?? {}, name))?.id;
  if ((extension.revision ?? revision) !== revision)
    refuse(`is meant for revision ${extension.revision}, not ${revision}`);
  if (base.extensions.some((other) => other.id === id)) clash(id, id);

  const methods: Record<string, ProtocolMethod | undefined> = tableOf(base.methods);
  const general: Record<string, SomeDefinition | undefined> = tableOf(base.resultTypes);
  const checks = [...base.checks];
  const check = (schema: StandardSchema | undefined, where: Partial<ExtensionCheck>): void => {
    if (schema) checks.push({ extension: id, schema, path: [], ...where });
  };

  const addMethod = (kind: Method["kind"] & keyof typeof definitions, method: string, spec: RequestSpec): void => {
    const taken = methods[method];
    if (taken) clash(method, taken.extension);
    const { from, params, result, record, resultRecord, ...facts } = spec;
    const complete = kind === "request" ? (resultRecord ?? definitions.result) : undefined;
    methods[method] = {
      ...facts,
      method,
      kind,
      from: [from].flat(),
      definition: record ?? definitions[kind],
      results: complete ? [complete] : [],
      resultTypes: tableOf(complete && { complete }),
      extension: id,
    };
    check(params, { part: "params", method });
    check(result, { part: "result", method, resultType: "complete" });
  };
  for (const [method, spec] of Object.entries(requests)) addMethod("request", method, spec);
  for (const [method, spec] of Object.entries(notifications)) addMethod("notification", method, spec);

  for (const [resultType, spec] of Object.entries(resultTypes)) {
    if (!base.traits.resultType) refuse(`adds a result type, but results of ${revision} have none`);
    if (general[resultType]) clash(resultType, ownerOf("resultTypes", resultType));
    const definition = spec.resultRecord ?? definitions.result;
    general[resultType] = definition;
    for (const method of spec.methods) {
      const row = methods[method];
      if (row?.kind !== "request") return refuse(`answers ${quote(method)}, which is no request of ${revision}`);
      const byType = tableOf(row.resultTypes, { [resultType]: definition });
      methods[method] = { ...row, results: [...row.results, definition], resultTypes: byType };
    }
    check(spec.result, { part: "result", resultType });
  }

  for (const [key, schema] of Object.entries(meta)) {
    const rival = ownerOf("meta", key);
    if (rival || Object.values(base.metaKeys).includes(key)) clash(key, rival);
    check(schema, { path: ["_meta", key] });
  }
  for (const [method, schemas] of Object.entries(fields)) {
    if (!methods[method]) refuse(`adds to ${quote(method)}, which is no method of ${revision}`);
    for (const [key, schema] of Object.entries(schemas)) check(schema, { part: "params", method, path: [key] });
  }
  // Extensions may share an error, as long as they agree on its code.
  for (const [name, code] of Object.entries(errorCodes)) {
    if ((base.errorCodes[name] ?? code) !== code) clash(name, ownerOf("errorCodes", name));
  }
  return freezeData({
    ...base,
    methods,
    resultTypes: general,
    errorCodes: { ...base.errorCodes, ...errorCodes },
    errorResponses: tableOf(extension.errorResponses, base.errorResponses),
    checks,
    extensions: [...base.extensions, extension],
  });
}
