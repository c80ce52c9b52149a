import { printable } from "../text.js";

/** Text that is already markup. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | false | undefined | readonly Part[];

/** Builds markup. Whatever is put in stays text, in an element or a quoted attribute, unless it is `Html` itself. */
export function html(template: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Html(String.raw({ raw: template }, ...parts.map(markupOf)));
}

function markupOf(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (part === false || part === undefined) return "";
  if (typeof part === "object") return part.map(markupOf).join("");
  const text = `${part}`.split("\n").map(printable).join("\n");
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
