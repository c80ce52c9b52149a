import { childPointer } from "./json/pointer.js";

export type Path = readonly (string | number)[];

const MAX_POINTER_LENGTH = 256;

/** Cuts text short and escapes what a terminal or a log would act on: controls, line breaks, bidi marks. */
export function printable(text: string, maxLength: number): string {
  return (text.length > maxLength ? `${text.slice(0, maxLength)}…` : text).replace(
    // Ranges, since a property class makes the engine load Unicode tables at import.
    /[^ -~\xa0-\u061b\u061d-\u200d\u2010-\u2027\u202f-\u2065\u206a-\ud7ff\ue000-\u{10ffff}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Quotes untrusted text for a message: at most 64 of its characters, with control characters escaped. */
export function quote(text: string): string {
  return `"${printable(text, 64)}"`;
}

/** The JSON Pointer of a path or, where that would be too long, of the nearest ancestor that fits. */
export function pointerTo(path: Path): string {
  let pointer = "";
  for (const key of path) {
    const next = childPointer(pointer, `${key}`.slice(0, MAX_POINTER_LENGTH));
    if (next.length > MAX_POINTER_LENGTH) break;
    pointer = next;
  }
  return pointer;
}

export function locate(pointer: string, message: string): string {
  return pointer ? `${printable(pointer, MAX_POINTER_LENGTH)}: ${message}` : message;
}
