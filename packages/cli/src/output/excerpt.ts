import type { Place } from "@mcp-schema/lint/internal";
import stringWidth from "string-width";
import { printable } from "./text.js";

const ELLIPSIS = "…";
const graphemes = new Intl.Segmenter();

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
  return Array.from(graphemes.segment(line.slice(start, end)), ({ segment, index }) => {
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
