import type { Line } from "../text/lines.js";
import type { Source } from "../text/source.js";

/** A line, or what is left of one. */
export interface Fragment extends Source {
  readonly fault?: Line["fault"];
}

export function after(fragment: Fragment, offset: number): Fragment {
  return { ...fragment, text: fragment.text.slice(offset), indent: (fragment.indent ?? 0) + offset };
}
