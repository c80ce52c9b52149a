import type { Flaw } from "@mcp-schema/lint/internal";
import type { Io } from "../io.js";
import { jsonLine } from "../output/json-format.js";
import { secretsOf } from "../output/secrets.js";
import { remark } from "../output/terminal.js";
import type { Style } from "../output/text.js";
import type { SharedOptions } from "../usage/options.js";

export interface TapOptions extends SharedOptions {
  readonly out?: string;
  readonly fail?: boolean;
}

/** The environment variable that makes this program the checking process. It holds the `Setup`. */
export const SETUP_VARIABLE = "MCP_SCHEMA_TAP_CHECKS";

export interface Setup {
  readonly options: TapOptions;
  readonly style: Style;
}

/** The checking process reads the transcript, in which a line of one of these may come before a message. */
export type Notice = Flaw | "unchecked";

/** What the checking process writes back, one to a line. */
export interface Progress {
  /** For standard error. */
  readonly text: string;
  /** How many errors it has found so far. */
  readonly errors: number;
  /** Comes last, and says whether the traffic could be checked. */
  readonly isChecked?: boolean;
}

/** A line for standard error about the tap itself. */
export function tapRemark(io: Io, { options, style }: Setup, kind: "note" | "error", text: string): string {
  return options.format === "json"
    ? `${jsonLine({ [kind]: secretsOf(io).mask(text) })}\n`
    : remark(io, kind, text, style);
}
