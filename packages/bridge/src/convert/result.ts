import { Task } from "@mcp-schema/2025-11-25";
import { CacheableResult, Implementation } from "@mcp-schema/2026-07-28";
import { type ExtensionsOption, quote, type RequestLike, type SomeDefinition } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { CAUTIOUS_HINTS } from "../cache-hints.js";
import type { Outcome } from "../change.js";
import { metaKeysOf, type Revision } from "../revisions.js";
import { Conversion, type ConvertOptions } from "./conversion.js";
import type { Editor } from "./editor.js";
import { removeMeta } from "./meta.js";
import { findMethod, mayAskForTask } from "./methods.js";
import { lowerSamplingMessages, lowerStructuredContent, lowerTools } from "./tools.js";
import type { ConvertedResult, ExtensionValue, ImplementationLike, MethodOf } from "./types.js";

export interface ConvertResultOptions<
  From extends Revision = Revision,
  To extends Revision = Revision,
  Extensions extends ExtensionsOption = false,
> extends ConvertOptions<From, To, Extensions> {
  /** Up: the hints for a list or a read. Default: `ttlMs` 0 and `cacheScope` "private". */
  readonly cache?:
    | { readonly ttlMs?: number | undefined; readonly cacheScope?: "private" | "public" | undefined }
    | undefined;
  /** Up: the server to name in `_meta`. */
  readonly server?: { readonly info: ImplementationLike } | undefined;
  /** Down: the 2026-07-28 tool that was called, so that its output is wrapped whenever its schema is. */
  readonly tool?: { readonly name: string; readonly outputSchema?: object | undefined } | undefined;
}

export type ResultExtras = Pick<ConvertResultOptions, "cache" | "server" | "tool">;

const HINT_KEYS = ["ttlMs", "cacheScope"] as const;

/** Converts the result of a method that both revisions have. Takes a record, a plain value, JSON text or bytes. */
export function convertResult<
  const Request extends RequestLike,
  From extends Revision,
  To extends Revision,
  Extensions extends ExtensionsOption = false,
>(
  requestOrMethod: Request,
  result: unknown,
  options: ConvertResultOptions<From, To, Extensions>,
): Outcome<
  | ConvertedResult<Request, From, To>
  | ExtensionValue<Extensions, Request extends string ? Request : MethodOf<Request>, To, "Result">
> {
  return resultThrough(new Conversion(options), requestOrMethod, result, options);
}

export function resultThrough<T>(
  conversion: Conversion,
  requestOrMethod: RequestLike,
  result: unknown,
  options: ResultExtras,
): Outcome<T> {
  const method = typeof requestOrMethod === "string" ? requestOrMethod : requestOrMethod?.method;
  const { source, target } = findMethod(conversion, method, "request", "");
  const value = conversion.read(result);
  // An input response is no result of a request: it has no `resultType`.
  const isInputResponse = source.kind === "input" || target.kind === "input";
  refuseInterim(conversion, method, value, isInputResponse);

  const { schema, extensions } = conversion.from;
  const { maxDepth } = conversion.options;
  const validated = conversion.validate(value, () =>
    schema.decodeResult(requestOrMethod, value, { maxDepth, extensions }),
  );
  return conversion.apply(validated, target.resultTypes.complete as SomeDefinition, (root) => {
    if (!isInputResponse) editCommonFields(conversion, root, !!(source.cacheable ?? target.cacheable), options);
    if (!conversion.loses("anyStructuredContent")) return;
    if (method === "tools/list") lowerTools(root);
    if (method === "tools/call") lowerStructuredContent(root, options.tool?.outputSchema);
    if (method === "sampling/createMessage") lowerSamplingMessages([root], []);
  });
}

/** Comes before validation, which would blame a task handle for lacking the final result's fields. */
function refuseInterim(conversion: Conversion, method: string, result: unknown, isInputResponse: boolean): void {
  if (conversion.isIdentity || !isObject(result)) return;
  const { task, resultType } = result;
  if (isObject(task) && mayAskForTask(conversion.from.protocol, method) && Task.isValid(task)) {
    conversion.refuse("/task", "a task handle");
  }
  if (typeof resultType === "string" && resultType !== "complete" && !isInputResponse) {
    conversion.refuse("/resultType", `a result of type ${quote(resultType)}`);
  }
}

function editCommonFields(conversion: Conversion, result: Editor, isCacheable: boolean, extras: ResultExtras): void {
  const { from, to } = conversion;
  const { revision } = to.protocol;
  if (conversion.gains("resultType"))
    result.set("resultType", "complete", `${revision} names the type of every result`);
  if (conversion.loses("resultType")) result.remove("resultType", `${revision} has no result types`);

  for (const key of isCacheable ? HINT_KEYS : []) {
    if (conversion.gains("cacheHints")) {
      result.set(key, hintFor(key, result.get(key), extras), `${revision} requires cache hints here`);
    }
    if (conversion.loses("cacheHints")) result.remove(key, `${revision} has no cache hints`);
  }

  if (conversion.loses("handshake") && extras.server) {
    const reason = `${revision} names the server on every result`;
    const given = extras.server.info;
    const info = conversion.validate(given, () => Implementation.fromValue(given));
    result.ensureChild("_meta", reason).set(metaKeysOf(to.protocol).serverInfo, info, reason);
  }
  if (conversion.gains("handshake")) {
    removeMeta(result, [metaKeysOf(from.protocol).serverInfo], `${revision} names the server in initialize`);
  }
}

/** The caller's hint, or else a valid one that the result carries, or else the cautious one. */
function hintFor(key: (typeof HINT_KEYS)[number], carried: unknown, { cache }: ResultExtras): unknown {
  const withHint = (hint: unknown): object => ({ resultType: "complete", ...CAUTIOUS_HINTS, [key]: hint });
  const given = cache?.[key] ?? undefined;
  if (given !== undefined) return CacheableResult.fromValue(withHint(given))[key];
  return carried !== undefined && CacheableResult.isValid(withHint(carried)) ? carried : CAUTIOUS_HINTS[key];
}
