import picocolors from "picocolors";
import type { Io, Output } from "../io.js";

export { counted, formatNumber, shorten } from "@mcp-schema/lint/internal";

export type Colors = ReturnType<typeof picocolors.createColors>;

/** What a terminal or an editor would act on or hide. Joiners stay, since emoji and many scripts need them. */
const UNPRINTABLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Writes control characters as JSON escapes. Everything from the input passes through here on its way out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** How text may look on one stream. Plain data, so that it can cross to another process. */
export interface Style {
  readonly color: boolean;
  readonly width: number;
}

export function styleOf(stream: Output, env: Io["env"] = process.env): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = env;
  const wanted = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : stream.isTTY && TERM !== "dumb";
  return { color: !NO_COLOR && Boolean(wanted), width: stream.columns || 120 };
}

export function colorsOf(style: Style): Colors {
  return picocolors.createColors(style.color);
}
