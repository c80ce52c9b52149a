import type { Format, FormatName } from "./format.js";
import { JsonFormat } from "./json-format.js";
import type { Style } from "./text.js";
import { TextFormat } from "./text-format.js";

/** The format for a name that `--format` takes. `noun` is what its summary counts. */
export async function formatFor(name: FormatName, style: Style, noun: string): Promise<Format> {
  if (name === "html") return (await import("./html/html-format.js")).htmlFormat();
  return name === "json" ? new JsonFormat() : new TextFormat(style, noun);
}
