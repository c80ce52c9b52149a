import type { Extension } from "../extensions.js";

/** The `/http` entry of a revision that mirrors a request into headers, given the official extensions built on it. */
export function emitHttp(extensions: readonly Extension[]): string {
  const official = extensions
    .flatMap(({ facts }) => Object.entries(facts.methods ?? {}))
    .filter(([, { nameParam }]) => nameParam)
    .map(([method, { nameParam, mirrorsArguments }]) => [method, { nameParam, mirrorsArguments }]);
  return `import { bindHttp, type DecodeHttpMessage, type HttpBinding } from "@mcp-schema/core/http";
import { type decodeMessage, protocol, Tool } from "../index.js";

export { decodeHeaderValue, encodeHeaderValue, type HeaderOptions, type HeaderParameter, type HeaderProblem, type HeaderSource, type HttpMessageOptions } from "@mcp-schema/core/http";

// A server refuses these requests of the official extensions without \`Mcp-Name\`, so that needs no option.
const binding = bindHttp(protocol, Tool, new Map(${JSON.stringify(official)}));

/**
 * \`decodeMessage\` and \`checkHeaders\` for the body of a client's POST. Throws the \`MessageError\` that is owed: headers
 * that disagree count before the version, the method and the params.
 */
export const decodeHttpMessage = binding.decodeHttpMessage as DecodeHttpMessage<typeof decodeMessage>;
/**
 * The \`MCP-Protocol-Version\`, \`Mcp-Method\`, \`Mcp-Name\` and, given the called tool, \`Mcp-Param-*\` headers of a request.
 * Throws \`ValidationError\` for a tool with invalid annotations, or a value that no header can carry.
 */
export const headersFor: HttpBinding["headersFor"] = binding.headersFor;
/**
 * Throws a \`MessageError\` unless the headers agree with the body. \`Mcp-Param-*\` headers are checked only given the
 * called tool. A notification needs no headers, but those that it has must agree.
 */
export const checkHeaders: HttpBinding["checkHeaders"] = binding.checkHeaders;
/** The parameters that a tool mirrors into headers, and the annotations that make it invalid over HTTP. */
export const headerParameters: HttpBinding["headerParameters"] = binding.headerParameters;
/** The HTTP status that must carry an error response; 200 where the specification names none. */
export const httpStatus: HttpBinding["httpStatus"] = binding.httpStatus;
`;
}
