import { ClientCapabilities, Implementation, LoggingLevel, RequestId } from "@mcp-schema/2026-07-28";
import type { ExtensionsOption, SomeDefinition } from "@mcp-schema/core";
import type { Outcome } from "../change.js";
import { metaKeysOf, type Revision } from "../revisions.js";
import { Conversion } from "./conversion.js";
import type { Editor } from "./editor.js";
import { clientKeysOf, removeMeta } from "./meta.js";
import { findMethodOf, mayAskForTask, mayBeRetried, validateCall } from "./methods.js";
import { type ConvertNotificationOptions, editNotification } from "./notification.js";
import { lowerSamplingRequest } from "./tools.js";
import type { ConvertedRequest, ExtensionValue, ImplementationLike, MethodOf } from "./types.js";

export interface ConvertRequestOptions<
  From extends Revision = Revision,
  To extends Revision = Revision,
  Extensions extends ExtensionsOption = false,
> extends ConvertNotificationOptions<From, To, Extensions> {
  /** Up: what the client said in `initialize` and `logging/setLevel`. Without it, the client has no capabilities. */
  readonly client?:
    | {
        readonly capabilities?: object | undefined;
        readonly info?: ImplementationLike | undefined;
        readonly logLevel?: LoggingLevel | undefined;
      }
    | undefined;
  /** Down: the id that an embedded input request needs to stand alone. */
  readonly id?: string | number | undefined;
  /** Down: the `elicitationId` that a URL elicitation needs. */
  readonly elicitationId?: string | undefined;
}

export type RequestExtras = Pick<ConvertRequestOptions, "client" | "id" | "elicitationId" | "subscriptionId">;

/**
 * Converts a request or notification that both revisions have. Takes a record, a plain value, JSON text or bytes.
 * A 2025-11-25 server's request is an entry of `inputRequests` in 2026-07-28, not a message of its own.
 */
export function convertRequest<
  const Message,
  From extends Revision,
  To extends Revision,
  Extensions extends ExtensionsOption = false,
>(
  request: Message,
  options: ConvertRequestOptions<From, To, Extensions>,
): Outcome<
  | ConvertedRequest<MethodOf<Message>, From, To>
  | ExtensionValue<Extensions, MethodOf<Message>, To, "JSONRPCRequest" | "JSONRPCNotification">
> {
  return requestThrough(new Conversion(options), request, options);
}

export function requestThrough<T>(conversion: Conversion, request: unknown, options: RequestExtras): Outcome<T> {
  const value = conversion.read(request);
  const { source, target } = findMethodOf(conversion, value);
  return conversion.apply(validateCall(conversion, source, value), target.definition, (root) => {
    if (source.kind === "notification") return editNotification(conversion, root, options.subscriptionId);
    refuseOtherFlows(conversion, root);
    if (source.kind === "input" || target.kind === "input") return editInputRequest(conversion, root, options);
    if (!source.from.includes("client")) conversion.refuse("/method", "an extension's request to the client");
    editClientRequest(conversion, root, options);
  });
}

function editClientRequest(conversion: Conversion, request: Editor, { client }: RequestExtras): void {
  const { revision } = conversion.to.protocol;
  if (conversion.gains("metaOnEveryRequest")) {
    const keys = metaKeysOf(conversion.to.protocol);
    const reason = `${revision} describes the client on every request`;
    const meta = request.ensureChild("params", reason).ensureChild("_meta", reason);
    const set = (key: string, definition: SomeDefinition, value: unknown): void => {
      if (value !== undefined)
        meta.set(
          key,
          conversion.validate(value, () => definition.fromValue(value)),
          reason,
        );
    };
    meta.set(keys.protocolVersion, revision, reason);
    set(keys.clientCapabilities, ClientCapabilities, client?.capabilities);
    if (meta.get(keys.clientCapabilities) === undefined) meta.set(keys.clientCapabilities, {}, reason);
    set(keys.clientInfo, Implementation, client?.info);
    set(keys.logLevel, LoggingLevel, client?.logLevel);
  }
  if (conversion.loses("metaOnEveryRequest")) {
    const reason = `${revision} says this in initialize and logging/setLevel`;
    removeMeta(request.child("params"), clientKeysOf(conversion.from.protocol), reason);
  }
}

function editInputRequest(conversion: Conversion, request: Editor, { id, elicitationId }: RequestExtras): void {
  const { revision } = conversion.to.protocol;
  if (conversion.gains("inputInResults")) {
    const reason = `${revision} embeds this request in an input_required result`;
    request.remove("jsonrpc", reason);
    request.remove("id", reason);
  }
  if (conversion.loses("inputInResults")) {
    if (id === undefined) conversion.refuse("/id", "an input request without the option `id`");
    const reason = `${revision} sends this request as a message of its own`;
    request.set("jsonrpc", "2.0", reason);
    request.set("id", RequestId.fromValue(id), reason);
  }

  const method = request.get("method");
  const params = request.child("params");
  if (method === "elicitation/create" && params?.get("mode") === "url") {
    if (conversion.loses("elicitationIds")) params.remove("elicitationId", `${revision} has no elicitation ids`);
    if (conversion.gains("elicitationIds")) {
      if (elicitationId === undefined) {
        conversion.refuse("/params/elicitationId", "a URL elicitation without the option `elicitationId`");
      }
      params.set("elicitationId", elicitationId, `${revision} names each URL elicitation`);
    }
  }
  if (method === "sampling/createMessage" && params && conversion.loses("anyStructuredContent")) {
    lowerSamplingRequest(params);
  }
}

/** Each of these means something in one revision only, so the target would either ignore it or read too much into it. */
function refuseOtherFlows(conversion: Conversion, request: Editor): void {
  const method = request.get("method") as string;
  const protocols = [conversion.from.protocol, conversion.to.protocol];
  const keys = [
    ...(protocols.some((protocol) => mayAskForTask(protocol, method)) ? ["task"] : []),
    ...(protocols.some((protocol) => mayBeRetried(protocol, method)) ? ["inputResponses", "requestState"] : []),
  ];
  const key = keys.find((candidate) => request.child("params")?.get(candidate) !== undefined);
  if (key !== undefined) conversion.refuse(`/params/${key}`, `a request with \`${key}\``);
}
