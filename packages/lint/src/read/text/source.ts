import { keysOf } from "@mcp-schema/core/internal";
import { visit } from "jsonc-parser";
import type { Line } from "./lines.js";
import { withoutLongStrings } from "./strings.js";

export interface Span {
  readonly offset: number;
  readonly length: number;
}

/** The text of one value, and where it starts in its file. */
export interface Source {
  readonly text: string;
  readonly line: number;
  /** How much of its first line comes before it. */
  readonly indent?: number | undefined;
  /** The file has the text escaped or encoded, so every place in it counts as its start. */
  readonly isDecoded?: boolean | undefined;
}

/** A span with its position in the file. Both count from 1, columns in UTF-16 units as editors do. */
export interface Place {
  readonly line: number;
  readonly column: number;
  /** The source's part of the line, and the span within it. */
  readonly lineText: string;
  readonly start: number;
  readonly length: number;
}

interface Step {
  span?: Span;
  readonly next: Map<string, Step>;
}

/**
 * The place of each target, in one pass. A pointer to something missing gets its nearest container.
 * `shown` stands in for the text in each `lineText`, and has its length.
 */
export function locate(source: Source, targets: readonly (string | Span)[], shown = source.text): Place[] {
  const root: Step = { next: new Map() };
  const paths = targets.map((target) => (typeof target === "string" ? addPath(root, target) : [{ span: target }]));
  if (targets.some((target) => typeof target === "string")) findSpans(source.text, root);

  const lines = shown.split("\n");
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) as number) + line.length + 1);
  return paths.map((path) => {
    const { offset, length } = spanOf(path);
    const index = lastAtMost(starts, offset);
    const start = offset - (starts[index] as number);
    const [down, across] = source.isDecoded ? [0, 0] : [index, start];
    const indent = down === 0 ? (source.indent ?? 0) : 0;
    return { line: source.line + down, column: indent + across + 1, lineText: lines[index] ?? "", start, length };
  });
}

/** The source of the value at each pointer. */
export function partsOf(source: Source, pointers: readonly string[]): Source[] {
  const root: Step = { next: new Map() };
  const paths = pointers.map((pointer) => addPath(root, pointer));
  findSpans(source.text, root);
  const spans = paths.map(spanOf);
  return locate(source, spans).map(({ line, column }, index) => {
    const { offset, length } = spans[index] as Span;
    return { ...source, text: source.text.slice(offset, offset + length), line, indent: column - 1 };
  });
}

function spanOf(path: readonly Pick<Step, "span">[]): Span {
  return path.findLast((step) => step.span)?.span ?? { offset: 0, length: 0 };
}

function addPath(root: Step, pointer: string): Pick<Step, "span">[] {
  let step = root;
  const path = [root];
  for (const key of keysOf(pointer)) {
    const next = step.next.get(key) ?? { next: new Map() };
    step.next.set(key, next);
    path.push(next);
    step = next;
  }
  return path;
}

function findSpans(text: string, root: Step): void {
  const open: { step: Step | undefined; offset: number; key: string | number }[] = [];
  const nextValue = (): Step | undefined => {
    const parent = open.at(-1);
    if (!parent) return root;
    return parent.step?.next.get(String(typeof parent.key === "number" ? parent.key++ : parent.key));
  };
  const close = (end: number): void => {
    const container = open.pop();
    if (container?.step) container.step.span = { offset: container.offset, length: end + 1 - container.offset };
  };
  visit(withoutLongStrings(text), {
    onObjectBegin: (offset) => void open.push({ step: nextValue(), offset, key: "" }),
    onArrayBegin: (offset) => void open.push({ step: nextValue(), offset, key: 0 }),
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty: (key) => {
      const parent = open.at(-1);
      if (parent) parent.key = key;
    },
    onLiteralValue: (_value, offset, length) => {
      const step = nextValue();
      if (step) step.span = { offset, length };
    },
  });
}

function lastAtMost(ascending: readonly number[], limit: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((ascending[middle] as number) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A line, or what is left of one. */
export interface Fragment extends Source {
  readonly fault?: Line["fault"];
}

export function after(fragment: Fragment, offset: number): Fragment {
  return { ...fragment, text: fragment.text.slice(offset), indent: (fragment.indent ?? 0) + offset };
}
