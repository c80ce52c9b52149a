import { UnsupportedRevisionError } from "@mcp-schema/core";

export const OLD = "2025-11-25";
export const NEW = "2026-07-28";

/** A revision that the bridge can convert from and to. */
export type Revision = typeof OLD | typeof NEW;

export function assertRevision(identifier: unknown): asserts identifier is Revision {
  if (identifier !== OLD && identifier !== NEW) throw new UnsupportedRevisionError(identifier, [OLD, NEW]);
}
