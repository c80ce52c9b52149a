import * as v20251125 from "@mcp-schema/2025-11-25";
import * as v20260728 from "@mcp-schema/2026-07-28";
import { exactRevision, type SchemaFor, type Schemas } from "./revisions.js";

export * from "./common.js";

/** The exports of the revision with exactly this identifier. Throws `UnsupportedRevisionError` for any other. */
export function forVersion<Version extends string>(version: Version): SchemaFor<Version> {
  const schemas: Schemas = { "2025-11-25": v20251125, "2026-07-28": v20260728 };
  return schemas[exactRevision(version)] as SchemaFor<Version>;
}
