import type { Editor } from "./editor.js";

export const PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";
export const CLIENT_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
export const CLIENT_INFO = "io.modelcontextprotocol/clientInfo";
export const LOG_LEVEL = "io.modelcontextprotocol/logLevel";
export const SERVER_INFO = "io.modelcontextprotocol/serverInfo";
export const SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";

/** Removes `keys` from the owner's `_meta`, or `_meta` itself when it holds nothing else. */
export function removeMeta(owner: Editor | undefined, keys: readonly string[], reason: string): void {
  const meta = owner?.child("_meta");
  if (!owner || !meta) return;
  const present = Object.keys(meta.object);
  if (present.length > 0 && present.every((key) => keys.includes(key))) owner.remove("_meta", reason);
  else for (const key of keys) meta.remove(key, reason);
}
