import { invalidArgument, isObject } from "@mcp-schema/core/codegen";

export const HEADER_MISMATCH = -32020;

const INVALID_PARAMS = -32602;
const STATUSES: Readonly<Record<number, number>> = {
  "-32700": 400,
  "-32600": 400,
  "-32601": 404,
  "-32020": 400,
  "-32021": 400,
  "-32022": 400,
};

/** The HTTP status that must carry an error response; 200 where the specification names none. */
export function httpStatus(response: { readonly error: { readonly code: number; readonly data?: unknown } }): number {
  if (!isObject(response?.error)) throw invalidArgument("httpStatus takes an error response");
  const { code, data } = response.error;
  return code === INVALID_PARAMS && concernsMeta(data) ? 400 : (STATUSES[code] ?? 200);
}

/** Told by the `issues` of `toErrorResponse`, or by the `envelope` that the official server sends. */
function concernsMeta(data: unknown): boolean {
  if (!isObject(data)) return false;
  const issues: unknown[] = Array.isArray(data.issues) ? data.issues : [];
  const inMeta = (pointer: unknown): boolean =>
    typeof pointer === "string" && /^\/params($|\/_meta($|\/))/.test(pointer);
  return isObject(data.envelope) || issues.some((issue) => isObject(issue) && inMeta(issue.pointer));
}
