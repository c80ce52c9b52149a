import { Task } from "@mcp-schema/2025-11-25";
import { allowsEmbeddedInput, CacheableResult, Implementation } from "@mcp-schema/2026-07-28";
import { copyJson, type MutableJsonValue, quote, type RequestLike } from "@mcp-schema/core";
import { CAUTIOUS_HINTS } from "../cache-hints.js";
import type { Outcome } from "../change.js";
import { isObject, readJson } from "../json.js";
import { NEW, type Revision } from "../revisions.js";
import { type ConvertOptions, convert, type Reader, refuse } from "./conversion.js";
import type { Editor } from "./editor.js";
import { removeMeta, SERVER_INFO } from "./meta.js";
import { CACHEABLE_METHODS, findMethod, mayAskForTask, schemaOf } from "./methods.js";
import { lowerSamplingMessage, lowerStructuredContent, lowerTools } from "./tools.js";
import type { ConvertedResult, ImplementationLike } from "./types.js";

export interface ConvertResultOptions<From extends Revision = Revision, To extends Revision = Revision>
  extends ConvertOptions<From, To> {
  /** Up: the hints for a list or a read. Default: `ttlMs` 0 and `cacheScope` "private". */
  readonly cache?:
    | { readonly ttlMs?: number | undefined; readonly cacheScope?: "private" | "public" | undefined }
    | undefined;
  /** Up: the server to name in `_meta`. */
  readonly server?: { readonly info: ImplementationLike } | undefined;
  /** Down: the 2026-07-28 tool that was called, so that its output is wrapped whenever its schema is. */
  readonly tool?: { readonly name: string; readonly outputSchema?: object | undefined } | undefined;
}

const HINT_KEYS = ["ttlMs", "cacheScope"] as const;

/** Converts the result of a method that both revisions have. Takes a record, a plain value, JSON text or bytes. */
export function convertResult<const Request extends RequestLike, From extends Revision, To extends Revision>(
  requestOrMethod: Request,
  result: unknown,
  options: ConvertResultOptions<From, To>,
): Outcome<ConvertedResult<Request, From, To>> {
  const method = typeof requestOrMethod === "string" ? requestOrMethod : requestOrMethod?.method;
  const { target } = findMethod(method, options, "");
  const source = schemaOf(options.from);
  const value = readJson(result, options);
  // An input response is no result of a request in 2026-07-28: it has no `resultType`.
  const isInputResponse = allowsEmbeddedInput(method);
  refuseInterim(method, value, options);

  const validated = source.decodeResult(requestOrMethod, value, { maxDepth: options.maxDepth });
  return convert(value, validated, target.results[0] as Reader, options, {
    up(root) {
      if (!isInputResponse) raise(method, root, options);
    },
    down(root) {
      if (!isInputResponse) lower(method, root, options);
      else if (method === "sampling/createMessage") lowerSamplingMessage(root);
    },
  });
}

/** Comes before validation, which would blame a task handle for lacking the final result's fields. */
function refuseInterim(method: string, result: MutableJsonValue, { from, to }: ConvertOptions): void {
  if (from === to || !isObject(result)) return;
  const isTaskHandle = to === NEW && mayAskForTask(method) && isObject(result.task) && Task.isValid(result.task);
  if (isTaskHandle) refuse(to, "/task", "a task handle");
  const { resultType } = result;
  if (typeof resultType === "string" && resultType !== "complete" && !allowsEmbeddedInput(method)) {
    refuse(to, "/resultType", `a result of type ${quote(resultType)}`);
  }
}

function raise(method: string, result: Editor, { cache, server }: ConvertResultOptions): void {
  result.set("resultType", "complete", "2026-07-28 names the type of every result");
  if (CACHEABLE_METHODS.includes(method)) {
    for (const key of HINT_KEYS) {
      const carried = result.get(key);
      const isUsable = carried !== undefined && CacheableResult.isValid(withHint(key, carried));
      const chosen = cache?.[key] ?? (isUsable ? carried : CAUTIOUS_HINTS[key]);
      const hint = CacheableResult.fromValue(withHint(key, chosen))[key];
      result.set(key, hint, "2026-07-28 requires cache hints here");
    }
  }
  if (server) {
    const reason = "2026-07-28 names the server on every result";
    result.ensureChild("_meta", reason).set(SERVER_INFO, copyJson(Implementation.fromValue(server.info)), reason);
  }
}

/** A result that is valid exactly if this hint is. */
function withHint(key: string, hint: unknown): object {
  return { resultType: "complete", ...CAUTIOUS_HINTS, [key]: hint };
}

function lower(method: string, result: Editor, { tool }: ConvertResultOptions): void {
  result.remove("resultType", "2025-11-25 has no result types");
  if (CACHEABLE_METHODS.includes(method)) {
    for (const key of HINT_KEYS) result.remove(key, "2025-11-25 has no cache hints");
  }
  removeMeta(result, [SERVER_INFO], "2025-11-25 names the server in initialize");
  if (method === "tools/list") lowerTools(result);
  if (method === "tools/call") lowerStructuredContent(result, tool?.outputSchema);
}
