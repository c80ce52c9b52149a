import type { Host } from "@mcp-schema/tools";
import type { TargetOptions } from "../connection/target.js";

export interface ProxyOptions extends TargetOptions {
  readonly strict?: boolean;
  readonly repair?: boolean;
  readonly host?: Host;
  readonly out?: string;
}
