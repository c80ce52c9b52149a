import type { Protocol } from "@mcp-schema/core";
import { shallowCopy } from "@mcp-schema/core/internal";
import { metaKeysOf } from "../revisions.js";
import type { Editor } from "./editor.js";

/** The keys with which a request describes its client, where there is no handshake. */
export function clientKeysOf(protocol: Protocol): string[] {
  const { protocolVersion, clientCapabilities, clientInfo, logLevel } = metaKeysOf(protocol);
  return [protocolVersion, clientCapabilities, clientInfo, logLevel];
}

/** Removes `keys` from the owner's `_meta`, or `_meta` itself when it holds nothing else. */
export function removeMeta(owner: Editor | undefined, keys: readonly string[], reason: string): void {
  const meta = owner?.child("_meta");
  if (!owner || !meta) return;
  const present = Object.keys(shallowCopy(meta.object));
  if (present.length > 0 && present.every((key) => keys.includes(key))) owner.remove("_meta", reason);
  else for (const key of keys) meta.remove(key, reason);
}
