import { RequestId } from "@mcp-schema/2026-07-28";
import { quote, UnavailableError } from "@mcp-schema/core";
import type { Outcome } from "../change.js";
import { readJson } from "../json.js";
import type { Revision } from "../revisions.js";
import { type ConvertOptions, convert, type Edits } from "./conversion.js";
import { removeMeta, SUBSCRIPTION_ID } from "./meta.js";
import { findMethodOf } from "./methods.js";
import type { ConvertedNotification, MethodOf } from "./types.js";

export interface ConvertNotificationOptions<From extends Revision = Revision, To extends Revision = Revision>
  extends ConvertOptions<From, To> {
  /** Up: the id of the `subscriptions/listen` request on whose stream the notification goes out. */
  readonly subscriptionId?: string | number | undefined;
}

/** Converts a notification that both revisions have. Takes a record, a plain value, JSON text or bytes. */
export function convertNotification<const Message, From extends Revision, To extends Revision>(
  notification: Message,
  options: ConvertNotificationOptions<From, To>,
): Outcome<ConvertedNotification<MethodOf<Message>, From, To>> {
  const value = readJson(notification, options);
  const { source, target } = findMethodOf(value, options);
  if (source.kind !== "notification") {
    throw new UnavailableError(`${quote(source.method)} is a request, not a notification: use convertRequest`);
  }
  return convert(
    value,
    source.definition.fromValue(value, options),
    target.definition,
    options,
    notificationEdits(options),
  );
}

export function notificationEdits({ subscriptionId }: ConvertNotificationOptions): Edits {
  return {
    up(notification) {
      if (subscriptionId === undefined) return;
      const reason = "2026-07-28 tags a notification with its subscription";
      const meta = notification.ensureChild("params", reason).ensureChild("_meta", reason);
      meta.set(SUBSCRIPTION_ID, RequestId.fromValue(subscriptionId), reason);
    },
    down(notification) {
      removeMeta(notification.child("params"), [SUBSCRIPTION_ID], "2025-11-25 has no subscription streams");
    },
  };
}
