import { exactRevision, type Revision, type SchemaFor, type Schemas } from "./revisions.js";

export * from "./common.js";

const loaders: { [Version in Revision]: () => Promise<Schemas[Version]> } = {
  "2025-11-25": () => import("@mcp-schema/2025-11-25"),
  "2026-07-28": () => import("@mcp-schema/2026-07-28"),
};

/** Loads the revision with exactly this identifier, and no other. Rejects with `UnsupportedRevisionError`. */
export async function loadVersion<Version extends string>(version: Version): Promise<SchemaFor<Version>> {
  return (await loaders[exactRevision(version)]()) as SchemaFor<Version>;
}
