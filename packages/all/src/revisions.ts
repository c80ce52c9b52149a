import { UnsupportedRevisionError } from "@mcp-schema/core";

/** Each revision's package, by identifier. */
export interface Schemas {
  "2025-11-25": typeof import("@mcp-schema/2025-11-25");
  "2026-07-28": typeof import("@mcp-schema/2026-07-28");
}

export type Revision = keyof Schemas;

/** The package for an identifier; any of them where the identifier is not known until run time. */
export type SchemaFor<Version> = Schemas[Version extends Revision ? Version : Revision];

/** The supported identifiers, oldest first. */
export const REVISIONS: readonly Revision[] = /* @__PURE__ */ Object.freeze(["2025-11-25", "2026-07-28"]);

/** Whether the value is exactly a supported identifier. */
export function isRevision(value: unknown): value is Revision {
  return REVISIONS.includes(value as Revision);
}

export function exactRevision(version: unknown): Revision {
  if (!isRevision(version)) throw new UnsupportedRevisionError(version, REVISIONS);
  return version;
}
