import { invalidArgument, isObject } from "../codegen.js";
import type { Protocol } from "../index.js";

export interface ErrorResponseLike {
  readonly error: { readonly code: number; readonly data?: unknown };
}

/** The HTTP status that must carry an error response; 200 where the specification names none. */
export function httpStatusOf({ errorCodes, httpStatuses, traits }: Protocol, response: ErrorResponseLike): number {
  if (!isObject(response?.error)) throw invalidArgument("httpStatus takes an error response");
  const { code, data } = response.error;
  const lacksMeta = traits.metaOnEveryRequest && code === errorCodes.invalidParams && concernsMeta(data);
  return lacksMeta ? 400 : (httpStatuses[code] ?? 200);
}

/** Told by the `issues` of `toErrorResponse`, or by the `envelope` that the official server sends. */
function concernsMeta(data: unknown): boolean {
  if (!isObject(data)) return false;
  const issues: unknown[] = Array.isArray(data.issues) ? data.issues : [];
  const inMeta = (pointer: unknown): boolean =>
    typeof pointer === "string" && /^\/params($|\/_meta($|\/))/.test(pointer);
  return isObject(data.envelope) || issues.some((issue) => isObject(issue) && inMeta(issue.pointer));
}
