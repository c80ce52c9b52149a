import type { Revision } from "@mcp-schema/all";
import type { FormatName } from "../output/format.js";
import type { Style } from "../output/text.js";
import type { Side } from "../traffic/entry.js";

export interface TapOptions {
  readonly revision?: Revision;
  readonly out?: string;
  readonly off?: readonly string[];
  readonly format: FormatName;
}

/** What the checking thread starts with. */
export interface Setup {
  readonly options: TapOptions;
  readonly style: Style;
}

/** To the checking thread: bytes that passed, or the end of the traffic. */
export type Observation = { readonly from: Side; readonly bytes: Uint8Array } | "end";

/** From the checking thread, for each observation. */
export interface Receipt {
  /** For standard error. */
  readonly text: string;
  readonly byteCount: number;
  readonly isLast: boolean;
}
