import { JsonError } from "../errors.js";
import { tooDeep } from "../options.js";
import { pointerTo } from "../text.js";
import { digitsIn, isUnsafe, setDigits } from "./digits.js";
import { type Container, isContainer } from "./value.js";

interface Level {
  /** What `JSON.parse` made here; inside a value that a repeated key replaced, something else or nothing. */
  readonly container: Container | undefined;
  /** The current key of an object, or index of a list. */
  key: string | number;
  seen?: Set<string>;
}

/**
 * Finds in text that `JSON.parse` has accepted what it does not report: the digits of unsafe integers, which are
 * remembered on the containers of `parsed`, and repeated keys.
 */
export function scan(text: string, parsed: unknown, rejectDuplicates: boolean): void {
  const token = /["{}[\],]|[-\d][-+.\deE]*/g;
  const outer: Level[] = [];
  let level: Level = { container: [parsed] as never, key: 0 };
  let previous = "";
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    const { container, key } = level;
    if (found === '"') {
      token.lastIndex = endOfString(text, match.index);
      if (typeof key === "string" && previous !== '"') {
        level.key = JSON.parse(text.slice(match.index, token.lastIndex)) as string;
        if (rejectDuplicates) {
          level.seen ??= new Set();
          if (level.seen.has(level.key)) {
            const pointer = pointerTo([...outer, level].slice(1).map((each) => each.key));
            throw new JsonError("duplicate_key", "duplicate key", { pointer });
          }
          level.seen.add(level.key);
        }
      }
    } else if (found === ",") {
      if (typeof key === "number") level.key = key + 1;
    } else if (found === "{" || found === "[") {
      const child = container && Object.hasOwn(container, key) && container[key];
      outer.push(level);
      level = { container: isContainer(child) ? child : undefined, key: found === "{" ? "" : 0 };
    } else if (found === "}" || found === "]") {
      level = outer.pop() as Level;
    } else if (container && isUnsafe(+found)) {
      // The last of repeated keys is scanned last, so its literal stands, or erases an earlier one.
      // Parsing the literal as a string copies it: a slice would keep the whole text alive.
      const literal = /[.eE]/.test(found) ? "" : (JSON.parse(`"${found}"`) as string);
      setDigits(container, (digitsIn(container) ?? new Map()).set(`${key}`, literal));
    }
    previous = found;
  }
}

/** Refuses text, JSON or not, that opens too many containers. */
export function checkDepth(text: string, maxDepth: number): void {
  for (let index = 0, depth = 0; index < text.length; index++) {
    const char = text[index];
    if (char === '"') index = endOfString(text, index) - 1;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > maxDepth) tooDeep();
  }
}

function endOfString(text: string, start: number): number {
  let end = start;
  let backslashes: number;
  do {
    end = text.indexOf('"', end + 1);
    for (backslashes = 0; text[end - 1 - backslashes] === "\\"; ) backslashes++;
  } while (backslashes % 2);
  return end + 1 || text.length;
}
