import { UnsupportedRevisionError } from "@mcp-schema/core";
import { REVISIONS, type Schemas } from "./generated/revisions.js";

import type { RunTimeSchema } from "./run-time-schema.js";

export type Revision = keyof Schemas;

/** The package for an identifier; any of them where the identifier is not known until run time. */
export type SchemaFor<Version> = OneOf<Version extends Revision ? Version : Revision>;

type OneOf<Candidates extends Revision, Each extends Revision = Candidates> = Each extends unknown
  ? [Candidates] extends [Each]
    ? Schemas[Each]
    : RunTimeSchema<Each>
  : never;

/** Whether the value is exactly a supported identifier. */
export function isRevision(value: unknown): value is Revision {
  return REVISIONS.includes(value as Revision);
}

export function exactRevision(version: unknown): Revision {
  if (!isRevision(version)) throw new UnsupportedRevisionError(version, REVISIONS);
  return version;
}
