import { McpSchemaError } from "@mcp-schema/core";
import type { Revision } from "./revisions.js";

/** The input says something that the target revision has no way to say. */
export class NotRepresentableError extends McpSchemaError<"not_representable"> {
  static override get errorName(): string {
    return "NotRepresentableError";
  }

  /** The target of the conversion. */
  readonly revision: Revision;
  /** Where the obstacle is; empty when it is the value as a whole. */
  readonly pointer: string;

  constructor(revision: Revision, pointer: string, message: string, options?: { cause?: unknown }) {
    super("not_representable", message, options);
    this.revision = revision;
    this.pointer = pointer;
  }
}
