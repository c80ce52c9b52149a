import { ClientCapabilities, Implementation, LoggingLevel, RequestId } from "@mcp-schema/2026-07-28";
import { copyJson } from "@mcp-schema/core";
import type { Outcome } from "../change.js";
import { readJson } from "../json.js";
import { NEW, OLD, type Revision } from "../revisions.js";
import { convert, type Edits, refuse } from "./conversion.js";
import type { Editor } from "./editor.js";
import { CLIENT_CAPABILITIES, CLIENT_INFO, LOG_LEVEL, PROTOCOL_VERSION, removeMeta } from "./meta.js";
import { findMethodOf, mayAskForTask, mayBeRetried } from "./methods.js";
import { type ConvertNotificationOptions, notificationEdits } from "./notification.js";
import { lowerSamplingMessage, lowerTools } from "./tools.js";
import type { ConvertedRequest, ImplementationLike, MethodOf } from "./types.js";

export interface ConvertRequestOptions<From extends Revision = Revision, To extends Revision = Revision>
  extends ConvertNotificationOptions<From, To> {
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

/**
 * Converts a request or notification that both revisions have. Takes a record, a plain value, JSON text or bytes.
 * A 2025-11-25 server's request is an entry of `inputRequests` in 2026-07-28, not a message of its own.
 */
export function convertRequest<const Message, From extends Revision, To extends Revision>(
  request: Message,
  options: ConvertRequestOptions<From, To>,
): Outcome<ConvertedRequest<MethodOf<Message>, From, To>> {
  const value = readJson(request, options);
  const { source, target } = findMethodOf(value, options);
  const kind = options.to === NEW ? target.kind : source.kind;
  const edits = { request: clientRequestEdits, input: inputRequestEdits, notification: notificationEdits }[kind];
  return convert(value, source.definition.fromValue(value, options), target.definition, options, edits(options));
}

function clientRequestEdits({ client }: ConvertRequestOptions): Edits {
  return {
    up(request) {
      refuseOtherFlows(request, NEW);
      const reason = "2026-07-28 describes the client on every request";
      const meta = request.ensureChild("params", reason).ensureChild("_meta", reason);
      meta.set(PROTOCOL_VERSION, NEW, reason);
      if (client?.capabilities !== undefined) {
        meta.set(CLIENT_CAPABILITIES, copyJson(ClientCapabilities.fromValue(client.capabilities)), reason);
      } else if (meta.get(CLIENT_CAPABILITIES) === undefined) {
        meta.set(CLIENT_CAPABILITIES, {}, reason);
      }
      if (client?.info !== undefined) meta.set(CLIENT_INFO, copyJson(Implementation.fromValue(client.info)), reason);
      if (client?.logLevel !== undefined) meta.set(LOG_LEVEL, LoggingLevel.fromValue(client.logLevel), reason);
    },
    down(request) {
      refuseOtherFlows(request, OLD);
      const keys = [PROTOCOL_VERSION, CLIENT_CAPABILITIES, CLIENT_INFO, LOG_LEVEL];
      removeMeta(request.child("params"), keys, "2025-11-25 says this in initialize and logging/setLevel");
    },
  };
}

function inputRequestEdits({ id, elicitationId }: ConvertRequestOptions): Edits {
  return {
    up(request) {
      refuseOtherFlows(request, NEW);
      const reason = "2026-07-28 embeds this request in an input_required result";
      request.remove("jsonrpc", reason);
      request.remove("id", reason);
      urlElicitation(request)?.remove("elicitationId", "2026-07-28 has no elicitation ids");
    },
    down(request) {
      refuseOtherFlows(request, OLD);
      if (id === undefined) refuse(OLD, "/id", "an input request without the option `id`");
      const reason = "2025-11-25 sends this request as a message of its own";
      request.set("jsonrpc", "2.0", reason);
      request.set("id", RequestId.fromValue(id), reason);

      const elicitation = urlElicitation(request);
      if (elicitation) {
        if (elicitationId === undefined) {
          refuse(OLD, "/params/elicitationId", "a URL elicitation without the option `elicitationId`");
        }
        elicitation.set("elicitationId", elicitationId, "2025-11-25 names each URL elicitation");
      }

      const params = request.child("params");
      if (params && request.get("method") === "sampling/createMessage") {
        lowerTools(params);
        params.children("messages").forEach(lowerSamplingMessage);
      }
    },
  };
}

function urlElicitation(request: Editor): Editor | undefined {
  const params = request.child("params");
  return request.get("method") === "elicitation/create" && params?.get("mode") === "url" ? params : undefined;
}

/** Each of these means something in one revision only, so the target would either ignore it or read too much into it. */
function refuseOtherFlows(request: Editor, to: Revision): void {
  const method = request.get("method") as string;
  const keys = [
    ...(mayAskForTask(method) ? ["task"] : []),
    ...(mayBeRetried(method) ? ["inputResponses", "requestState"] : []),
  ];
  const key = keys.find((candidate) => request.child("params")?.get(candidate) !== undefined);
  if (key !== undefined) refuse(to, `/params/${key}`, `a request with \`${key}\``);
}
