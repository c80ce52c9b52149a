import { McpSchemaError } from "@mcp-schema/core";
import { printable } from "@mcp-schema/core/internal";

export interface SchemaFault {
  readonly pointer: string;
  /** It breaks its dialect's rules, has a reference that leads nowhere, or may be valid but cannot be evaluated. */
  readonly kind: "invalid" | "unresolved" | "unsupported";
  readonly message: string;
}

/** A schema is not valid, or is past a limit. */
export class UnusableSchemaError extends McpSchemaError<"unusable_schema"> {
  static override get errorName(): string {
    return "UnusableSchemaError";
  }

  /** JSON Pointer to the first fault. */
  declare readonly pointer: string;
  declare readonly faults: readonly SchemaFault[];

  constructor(faults: readonly SchemaFault[]) {
    const { pointer = "", message = "" } = faults[0] ?? {};
    const more = faults.length > 1 ? "; see faults for more" : "";
    super("unusable_schema", `${pointer && `${printable(pointer, 256)}: `}${message}${more}`);
    this.pointer = pointer;
    this.faults = faults;
  }
}

export function unsupported(pointer: string, message: string): UnusableSchemaError {
  return new UnusableSchemaError([{ pointer, kind: "unsupported", message }]);
}
