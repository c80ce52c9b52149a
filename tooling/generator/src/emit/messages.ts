import { fieldOf, hasResultType, type Method, type Model, type Side } from "../model.js";
import type { Revision } from "../resources.js";
import { CODEGEN, importsFor, literal, PURE } from "./syntax.js";

const CHECKS: Readonly<Record<string, [Method["kind"], Side, string]>> = {
  allowsClientRequest: ["request", "client", "a client may send this method as a request"],
  allowsClientNotification: ["notification", "client", "a client may send this method as a notification"],
  allowsServerRequest: ["request", "server", "a server may send this method as a request"],
  allowsServerNotification: ["notification", "server", "a server may send this method as a notification"],
  allowsEmbeddedInput: ["input", "server", "a server may ask for this method inside an `input_required` result"],
};

const ENVELOPES: Readonly<Record<string, string>> = {
  request: "JSONRPCRequest",
  notification: "JSONRPCNotification",
  resultResponse: "JSONRPCResultResponse",
  errorResponse: "JSONRPCErrorResponse",
  result: "Result",
};

const HELPERS: readonly string[] = [
  "allows",
  "errorResponder",
  "indexMethods",
  "messageDecoder",
  "method",
  "resultDecoder",
  "safeMessageDecoder",
];

/** The method table, its checks, and the decoders bound to it. */
export function emitMessages(revision: Revision): string {
  const { definitions, methods } = revision.model;
  const rows = methods.map(({ method, kind, from, definition, results }) => {
    const args = [literal(method), literal(kind), `[${from.map(literal)}]`, definition, ...results];
    return `${PURE} method(${args})`;
  });
  const checks = Object.entries(CHECKS).map(
    ([name, [kind, side, summary]]) => `/** Whether ${summary}. */
export const ${name}: (method: string) => boolean = ${PURE} allows(methods, "${kind}", "${side}");`,
  );
  const hasEnvelopes = Object.values(ENVELOPES).every((name) => definitions[name]);
  const body = `/** Every method of this revision, with its direction and definitions. */
export const methods: readonly core.Method[] = ${PURE} Object.freeze([${rows}]);

${checks.join("\n")}

${hasEnvelopes ? emitTypes(revision.model) + emitDecoders(revision) : ""}`;
  return `import type * as core from ${literal(CODEGEN)};
${importsFor(body, HELPERS, CODEGEN)}${importsFor(body, [...Object.keys(definitions), "revision"], "./definitions.js")}
${body}`;
}

function emitTypes({ definitions, methods }: Model): string {
  const tagged = hasResultType(definitions);
  const sentBy = (side: Side): string[] =>
    methods.filter(({ kind, from }) => kind !== "input" && from.includes(side)).map(({ definition }) => definition);
  const resultType = ({ kind, results }: Method): string => {
    if (!tagged || kind === "input") return results[0] as string;
    return results
      .map((name, index) => `(${name} & { readonly resultType: "${index ? "input_required" : "complete"}" })`)
      .join(" | ");
  };
  const table = (rows: readonly Method[], type: (row: Method) => string): string =>
    rows.length
      ? `{\n${rows.map((row) => `${literal(row.method)}: ${type(row)};\n`).join("")}}`
      : "Record<never, never>";
  const requests = methods.filter(({ results }) => results.length > 0);
  const withTasks = requests.filter(({ results }) => !tagged && results.length > 1);
  return `/** A response has no method, so that \`message.method\` narrows a whole message. */
export type ResponseMessage = (JSONRPCResultResponse | JSONRPCErrorResponse) & { readonly method?: undefined };
/** Whatever a client may send. */
export type ClientMessage = ${[...sentBy("client"), "ResponseMessage"].join(" | ")};
/** Whatever a server may send. */
export type ServerMessage = ${[...sentBy("server"), "ResponseMessage"].join(" | ")};

/** What \`decodeResult\` gives for each method. */
export interface ResultByMethod ${table(requests, resultType).replace("Record<never, never>", "{}")}

interface Types {
  client: ClientMessage;
  server: ServerMessage;
  extensionCall: JSONRPCRequest | JSONRPCNotification;
  errorResponse: JSONRPCErrorResponse;
  results: ResultByMethod;
  taskResults: ${table(withTasks, ({ results }) => results[1] as string)};
  extensionResult: Result;
  extensionResultType: ${tagged ? "Result" : "never"};
}

`;
}

function emitDecoders({ model: { definitions }, notes }: Revision): string {
  const version = fieldOf(definitions, definitions.RequestMetaObject, "io.modelcontextprotocol/protocolVersion");
  return `const protocol: core.Protocol = {
  revision,
  methods: ${PURE} indexMethods(methods),
  elsewhere: ${JSON.stringify(notes.methodsElsewhere ?? {})},
  hasResultType: ${hasResultType(definitions)},
  hasVersionInMeta: ${version !== undefined},
  ${Object.entries(ENVELOPES).map(([key, name]) => `${key}: ${name}`)}
};

/** Decodes JSON text, bytes or a parsed value to its concrete request, notification or response. Throws \`MessageError\`. */
export const decodeMessage: core.DecodeMessage<Types> = ${PURE} messageDecoder<Types>(protocol);
/** \`decodeMessage\` that returns its \`MessageError\`. */
export const safeDecodeMessage: core.SafeDecodeMessage<Types> = ${PURE} safeMessageDecoder<Types>(protocol);
/** Decodes a parsed result to the concrete result of its request. */
export const decodeResult: core.DecodeResult<Types> = ${PURE} resultDecoder<Types>(protocol);
/** The response owed for a \`MessageError\`, or undefined where none is. */
export const toErrorResponse: core.ToErrorResponse<Types> = ${PURE} errorResponder<Types>(protocol);
`;
}
