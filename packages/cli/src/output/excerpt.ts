import { createRequire } from "node:module";
import type { Place } from "@mcp-schema/lint/internal";
import { printable } from "./text.js";

const ELLIPSIS = "…";

interface Cell {
  readonly text: string;
  readonly width: number;
  readonly offset: number;
}

/** As much of a line around a place as fits in `width` terminal cells, and the carets that go under it. */
export function excerpt({ lineText, start, length }: Place, width: number): { text: string; carets: string } {
  // A line may have 100 MB; cells can be filled only by what is near.
  const reach = width * 4;
  const before = cellsOf(lineText, Math.max(0, start - reach), start).reverse();
  const after = cellsOf(lineText, start, start + reach);

  const room = width - 2 * ELLIPSIS.length;
  const left = take(before, Math.max(Math.floor(room * 0.4), room - widthOf(after) - 1)).reverse();
  const right = take(after, room - widthOf(left));
  const lead = (left[0]?.offset ?? start) > 0 ? ELLIPSIS : "";
  const tail = right.length < after.length || start + reach < lineText.length ? ELLIPSIS : "";
  const marked = widthOf(right.filter((cell) => cell.offset < start + length));
  return {
    text: lead + [...left, ...right].map((cell) => cell.text).join("") + tail,
    carets: " ".repeat(lead.length + widthOf(left)) + "^".repeat(Math.max(marked, 1)),
  };
}

function cellsOf(line: string, start: number, end: number): Cell[] {
  const part = line.slice(start, end);
  // Measuring anything but ASCII loads Unicode tables, which takes longer than checking a small file.
  if (/^[ -~]*$/.test(part)) return Array.from(part, (text, index) => ({ text, width: 1, offset: start + index }));
  const stringWidth: typeof import("string-width").default = createRequire(import.meta.url)("string-width").default;
  return Array.from(new Intl.Segmenter().segment(part), ({ segment, index }) => {
    const text = segment === "\t" ? "  " : printable(segment);
    return { text, width: stringWidth(text), offset: start + index };
  });
}

function take(cells: readonly Cell[], room: number): Cell[] {
  let used = 0;
  return cells.filter((cell) => {
    used += cell.width;
    return used <= room;
  });
}

function widthOf(cells: readonly Cell[]): number {
  return cells.reduce((sum, cell) => sum + cell.width, 0);
}
