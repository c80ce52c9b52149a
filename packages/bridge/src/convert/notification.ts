import { RequestId } from "@mcp-schema/2026-07-28";
import { type ExtensionsOption, quote, UnavailableError } from "@mcp-schema/core";
import type { Outcome } from "../change.js";
import { metaKeysOf, type Revision } from "../revisions.js";
import { Conversion, type ConvertOptions } from "./conversion.js";
import type { Editor } from "./editor.js";
import { removeMeta } from "./meta.js";
import { findMethodOf, validateCall } from "./methods.js";
import type { ConvertedNotification, ExtensionValue, MethodOf } from "./types.js";

export interface ConvertNotificationOptions<
  From extends Revision = Revision,
  To extends Revision = Revision,
  Extensions extends ExtensionsOption = false,
> extends ConvertOptions<From, To, Extensions> {
  /** Up: the id of the `subscriptions/listen` request on whose stream the notification goes out. */
  readonly subscriptionId?: string | number | undefined;
}

/** Converts a notification that both revisions have. Takes a record, a plain value, JSON text or bytes. */
export function convertNotification<
  const Message,
  From extends Revision,
  To extends Revision,
  Extensions extends ExtensionsOption = false,
>(
  notification: Message,
  options: ConvertNotificationOptions<From, To, Extensions>,
): Outcome<
  | ConvertedNotification<MethodOf<Message>, From, To>
  | ExtensionValue<Extensions, MethodOf<Message>, To, "JSONRPCNotification">
> {
  return notificationThrough(new Conversion(options), notification, options);
}

export function notificationThrough<T>(
  conversion: Conversion,
  notification: unknown,
  options: Pick<ConvertNotificationOptions, "subscriptionId">,
): Outcome<T> {
  const value = conversion.read(notification);
  const { source, target } = findMethodOf(conversion, value);
  if (source.kind !== "notification") {
    throw new UnavailableError(`${quote(source.method)} is a request, not a notification: use convertRequest`);
  }
  return conversion.apply(validateCall(conversion, source, value), target.definition, (root) =>
    editNotification(conversion, root, options.subscriptionId),
  );
}

export function editNotification(conversion: Conversion, notification: Editor, subscriptionId: unknown): void {
  const { from, to } = conversion;
  if (conversion.gains("listenSubscriptions") && subscriptionId !== undefined) {
    const reason = `${to.protocol.revision} tags a notification with its subscription`;
    const meta = notification.ensureChild("params", reason).ensureChild("_meta", reason);
    meta.set(metaKeysOf(to.protocol).subscriptionId, RequestId.fromValue(subscriptionId), reason);
  }
  if (conversion.loses("listenSubscriptions")) {
    const { subscriptionId: tag } = metaKeysOf(from.protocol);
    removeMeta(notification.child("params"), [tag], `${to.protocol.revision} has no subscription streams`);
  }
}
