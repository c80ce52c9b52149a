import { hasResultType, type Method, type Model, type Side } from "../model.js";
import { errorCodesOf, traitsOf } from "../protocol-facts.js";
import type { Revision } from "../resources.js";
import { emitProtocol, hasEnvelopes } from "./protocol.js";
import { CODEGEN, importsFor, literal, PURE } from "./syntax.js";

const CHECKS: Readonly<Record<string, [Method["kind"], Side, string]>> = {
  allowsClientRequest: ["request", "client", "a client may send this method as a request"],
  allowsClientNotification: ["notification", "client", "a client may send this method as a notification"],
  allowsServerRequest: ["request", "server", "a server may send this method as a request"],
  allowsServerNotification: ["notification", "server", "a server may send this method as a notification"],
  allowsEmbeddedInput: ["input", "server", "a server may ask for this method inside an `input_required` result"],
};

const HELPERS: readonly string[] = [
  "allows",
  "bindCreateRequest",
  "bindDecodeMessage",
  "bindDecodeResult",
  "bindDefineExtension",
  "bindMissingCapabilities",
  "bindSafeDecodeMessage",
  "bindToErrorResponse",
  "bindToResultResponse",
  "bindToRetry",
  "defineProtocol",
  "method",
];

/** The method table, its checks, the protocol, and the functions bound to it. */
export function emitMessages(revision: Revision): string {
  const { definitions, methods } = revision.model;
  const checks = Object.entries(CHECKS).map(
    ([name, [kind, side, summary]]) => `/** Whether ${summary}. */
export const ${name}: (method: string) => boolean = ${PURE} allows(methods, "${kind}", "${side}");`,
  );
  const table = `/** Every method of this revision, with its direction and definitions. */
export const methods: readonly core.Method[] = ${PURE} Object.freeze([${methods.map(emitMethod)}]);

${checks.join("\n")}

`;
  const [types, values] = hasEnvelopes(definitions)
    ? [emitTypes(revision.model), emitProtocol(revision) + emitFunctions(revision)]
    : ["", ""];
  const body = table + types + values;
  const isValue = (name: string): boolean => importsFor(table + values, [name], "") !== "";
  const names = [...Object.keys(definitions), "revision"].map((name) => (isValue(name) ? name : `type ${name}`));
  return `import type * as core from ${literal(CODEGEN)};
${importsFor(body, HELPERS, CODEGEN)}${importsFor(body, names, "./definitions.js")}
${body}`;
}

export function emitMethod({ method, kind, from, definition, results }: Method): string {
  return `${PURE} method(${[literal(method), literal(kind), `[${from.map(literal)}]`, definition, ...results]})`;
}

function emitTypes({ revision, definitions, methods }: Model): string {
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
  const answerable = requests.filter(({ kind }) => kind === "request");
  const withOthers = answerable.filter(({ results }) => results.length > 1);
  const orUnknown = (name: string): string => (definitions[name] ? name : "unknown");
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
  results: ResultByMethod;
  taskResults: ${table(withTasks, ({ results }) => results[1] as string)};
  extensionResult: Result;
  extensionResultType: ${tagged ? "Result" : "never"};
  resultResponse: JSONRPCResultResponse;
  ordinaryResults: ${table(answerable, ({ results }) => results[0] as string)};
  otherResults: ${table(withOthers, ({ results }) => results[1] as string)};
  otherTag: ${tagged ? '{ readonly resultType: "input_required" }' : "unknown"};
  implementation: ${orUnknown("Implementation")};
  clientCapabilities: ${orUnknown("ClientCapabilities")};
  inputResponses: ${orUnknown("InputResponses")};
  bases: {
    record: core.McpRecord<${literal(revision)}>;
    id: JSONRPCRequest["id"];
    requestParams: ${orUnknown("RequestParams")};
    notificationParams: ${orUnknown("NotificationParams")};
    result: Result;
    complete: ${tagged ? '{ readonly resultType: "complete" }' : "Record<never, never>"};
  };
}

`;
}

function emitFunctions(revision: Revision): string {
  const errorNames = ["core.JsonRpcErrorName", ...Object.keys(errorCodesOf(revision)).map(literal)];
  const functions: [name: string, typeArguments: string, summary: string][] = [
    [
      "decodeMessage",
      "<Types>",
      "Decodes JSON text, bytes or a parsed value to its concrete request, notification or response. Throws `MessageError`.",
    ],
    ["safeDecodeMessage", "<Types>", "`decodeMessage` that returns its `MessageError`."],
    ["decodeResult", "<Types>", "Decodes a parsed result to the concrete result of its request."],
    [
      "createRequest",
      "<Types>",
      "A request, with what this revision wants a client to say of itself. Throws `ValidationError`.",
    ],
    [
      "toResultResponse",
      "<Types>",
      "The response that answers a request with this result, a record or plain data. Throws `ValidationError`.",
    ],
    [
      "toErrorResponse",
      "<JSONRPCErrorResponse, ErrorName>",
      "The error response for a `MessageError`, or for a request and an error of your own.",
    ],
    [
      "missingCapabilities",
      "",
      "What a client must still declare before it may be asked this, as in `requiredCapabilities`; undefined if nothing.",
    ],
  ];
  if (traitsOf(revision).inputInResults) {
    functions.push([
      "toRetry",
      "<Types>",
      "The request again, with the answers to an `input_required` result and its state. Throws `ValidationError`.",
    ]);
  }
  const bound = functions.map(([name, typeArguments, summary]) => {
    const type = name.replace(/^./, (letter) => letter.toUpperCase()) + typeArguments;
    return `/** ${summary} */\nexport const ${name}: core.${type} = ${PURE} bind${type}(protocol);`;
  });
  return `/** The keys of \`protocol.errorCodes\`. */
export type ErrorName = ${errorNames.join(" | ")};

${bound.join("\n")}
/** Describes an extension of this revision, for the \`extensions\` option. */
export const defineExtension: core.DefineExtension = ${PURE} bindDefineExtension(revision);
`;
}
