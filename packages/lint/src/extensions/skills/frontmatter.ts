import { childPointer, isContainer } from "@mcp-schema/core/internal";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { show } from "../../field.js";

/** How a `SKILL.md` contradicts the frontmatter of its entry. YAML that cannot be read proves nothing. */
export function frontmatterProblem(text: string, listed: unknown): string | undefined {
  const yaml = /^---[ \t]*\r?\n(.*?\n)??---[ \t]*(?:\r?\n|$)/s.exec(text);
  if (!yaml) return 'it does not begin with frontmatter between two lines of "---"';
  let written: unknown;
  try {
    // Parsers disagree on what `1.0`, `yes` or a date means, so every scalar is read as text.
    written = load(yaml[1] ?? "{}", { schema: FAILSAFE_SCHEMA });
  } catch {
    return undefined;
  }
  return difference(written, listed, "");
}

function difference(written: unknown, listed: unknown, pointer: string): string | undefined {
  if (isContainer(written) && isContainer(listed) && Array.isArray(written) === Array.isArray(listed)) {
    // Some parsers take this key to merge in another map, and some do not.
    if (Object.hasOwn(written, "<<")) return undefined;
    const at = (side: Record<string, unknown>, key: string): unknown =>
      Object.hasOwn(side, key) ? side[key] : undefined;
    for (const key of new Set([...Object.keys(written), ...Object.keys(listed)])) {
      const found = difference(at(written, key), at(listed, key), childPointer(pointer, key));
      if (found) return found;
    }
    return undefined;
  }
  if (typeof written === "string" && mayMean(written, listed)) return undefined;
  return `its frontmatter has ${show(written)} at ${show(pointer)}, where the skill's entry has ${show(listed)}`;
}

/** Whether some parser could read the written scalar as this value. */
function mayMean(written: string, listed: unknown): boolean {
  // JavaScript does not read `1_000` or the octal `010` as YAML does, so these may be any number.
  if (typeof listed === "number")
    return /^[-+.\d]/.test(written) && (Number.isNaN(+written) || +written === listed || /^0\d/.test(written));
  if (typeof listed === "boolean") return (listed ? /^(true|yes|on|y)$/i : /^(false|no|off|n)$/i).test(written);
  if (listed === null) return /^(null|~|)$/i.test(written);
  // A block's last line break depends on where the frontmatter was cut.
  return typeof listed === "string" && written.trimEnd() === listed.trimEnd();
}
