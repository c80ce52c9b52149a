import { type Issue, MessageError, nameOf, UnsupportedRevisionError, ValidationError } from "../errors.js";
import { extendProtocol } from "../extensions/extend.js";
import { isObject } from "../json/value.js";
import { invalidArgument } from "../options.js";
import type { Protocol } from "../protocol/types.js";
import { printable, quote } from "../text.js";
import { detailsOf } from "./envelope.js";
import type { ErrorInit, ErrorResponseOptions, ExtensionOptions, ToErrorResponse } from "./types.js";

// These keep a response to a few kilobytes, whatever the peer sent.
const MAX_ID_LENGTH = 1024;
const MAX_ISSUES_LENGTH = 2048;

export function bindToErrorResponse<Response, Name extends string>(
  protocol: Protocol,
): ToErrorResponse<Response, Name> {
  return (subject: unknown, ...[second, options]: [object?, ExtensionOptions?]): never =>
    (subject instanceof MessageError
      ? answerRefusal(protocol, subject, second)
      : answerWithError(extendProtocol(protocol, options?.extensions), subject, second as ErrorInit)) as never;
}

function answerRefusal(protocol: Protocol, error: MessageError, options?: ErrorResponseOptions): unknown {
  if (!error.answerable) return undefined;
  const { cause, rpcCode, id } = error;
  let { message } = error;
  let data: object | undefined;
  if (cause instanceof ValidationError) data = { issues: leading(cause.issues) };
  if (cause instanceof UnsupportedRevisionError) {
    const supported = options?.supported ?? cause.supported;
    ({ message } = new UnsupportedRevisionError(cause.requested, supported));
    data = { supported, requested: printable(cause.requested, 64) };
  }
  return protocol.definitions.errorResponse.fromValue({
    jsonrpc: "2.0",
    id: typeof id === "string" && id.length > MAX_ID_LENGTH ? undefined : id,
    error: { code: rpcCode, message, data },
  });
}

/** As many issues as fit, and always the first. */
function leading(issues: readonly Issue[]): Issue[] {
  let length = 0;
  return issues.filter((issue, index) => {
    length += JSON.stringify(issue).length;
    return index === 0 || length <= MAX_ISSUES_LENGTH;
  });
}

function answerWithError(protocol: Protocol, request: unknown, error: ErrorInit): unknown {
  if (!isObject(error) || error.code === undefined || !(request === undefined || isObject(request))) {
    throw invalidArgument("toErrorResponse takes a MessageError, or a request and { code, message }");
  }
  const { errorCodes, errorResponses, definitions, revision } = protocol;
  const code = typeof error.code === "string" ? errorCodes[error.code] : error.code;
  if (typeof code !== "number") {
    const names = Object.keys(errorCodes).join(", ");
    throw invalidArgument(`${revision} has no error code ${quote(nameOf(error.code))}; it has ${names}`);
  }
  const { id, answerable } = detailsOf(request);
  if (!answerable) return undefined;
  const response = { jsonrpc: "2.0", id, error: { code, message: error.message, data: error.data } };
  // The revision says what `data` some codes carry.
  errorResponses[code]?.fromValue(response);
  return definitions.errorResponse.fromValue(response);
}
