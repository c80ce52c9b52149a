import type { Protocol } from "@mcp-schema/core";
import { offers } from "./capabilities.js";
import type { Notification } from "./message.js";

export const RESOURCE_UPDATED = "notifications/resources/updated";

/** What a `subscriptions/listen` asks for. */
export interface Filter {
  readonly resourceSubscriptions?: readonly string[] | undefined;
  readonly [key: string]: unknown;
}

/** The keys of a filter that ask for the changes of a list, as far as the server announces them. */
export function listKeysOffered(protocol: Protocol, capabilities: unknown): string[] {
  return Object.entries(protocol.methods).flatMap(([method, row]) =>
    row?.filterKey && method !== RESOURCE_UPDATED && offers(protocol, capabilities, method) ? [row.filterKey] : [],
  );
}

/** The filter in a request or its acknowledgement. */
export function filterIn({ params }: Notification): Filter {
  const filter = { ...(params?.notifications as Filter) };
  const uris = [filter.resourceSubscriptions].flat().filter((uri) => typeof uri === "string");
  return { ...filter, resourceSubscriptions: uris.length > 0 ? uris : undefined };
}

export function filterOf(listKeys: readonly string[]): Filter {
  return Object.fromEntries(listKeys.map((key) => [key, true]));
}
