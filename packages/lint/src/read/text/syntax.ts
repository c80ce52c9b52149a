import { printParseErrorCode, visit } from "jsonc-parser";
import type { Span } from "./source.js";
import { withoutLongStrings } from "./strings.js";

/** Why a text is not JSON, and where. */
export interface SyntaxFault extends Span {
  readonly message: string;
}

export const CUT_OFF = "the value is cut off: it ends before it is complete";
export const MORE_FOLLOWS =
  "more follows the end of the value; put each value on a line of its own, ended by LF or CRLF";

/** The decoders' default, which also keeps the recursive visitor within the stack. */
const MAX_DEPTH = 512;

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidCommentToken: "JSON has no comments",
  PropertyNameExpected: "a key in double quotes is due here",
  ValueExpected: "a value is due here",
  ColonExpected: "a colon is missing before this",
  CommaExpected: "a comma is missing before this",
  UnexpectedEndOfString: "the string is not closed on its line; a line break in a string is written \\n",
  UnexpectedEndOfNumber: "the number is incomplete",
  InvalidUnicode: "the string has a \\u escape without four hexadecimal digits",
  InvalidEscapeCharacter: "the string has an unknown escape; a backslash is written \\\\",
  InvalidCharacter: "the string holds a raw control character, such as a tab; escape it",
};

/** Words that are not JSON, with what to write instead. */
const STRAY_WORDS: readonly (readonly [RegExp, string])[] = [
  [/^#/, "JSON has no comments"],
  [/^['‘’]/, "JSON strings take double quotes, not single quotes"],
  [/^[“”„]/, 'JSON strings take straight double quotes ("), not curly quotes'],
  [/^(True|False|None)$/, "JSON spells these true, false and null"],
  [/^(NaN|-?Infinity|undefined)$/, "JSON has no NaN, Infinity or undefined"],
  [/^[\p{Z}\p{Cf}\p{Cc}]/u, "an invisible character, such as a no-break space, stands outside a string"],
  [/^```/, "a Markdown code fence is not JSON"],
];

/** The first thing that keeps `text` from being read, named as its writer would know it. */
export function findFault(text: string): SyntaxFault | undefined {
  let fault: SyntaxFault | undefined;
  let depth = 0;
  let comma = -1;
  const stop = (message: string, offset: number, length: number): never => {
    fault = { message, offset, length };
    throw fault;
  };
  const enter = (offset: number): void => {
    if (++depth > MAX_DEPTH) stop(`the value is nested deeper than the limit of ${MAX_DEPTH} levels`, offset, 1);
  };
  try {
    visit(
      withoutLongStrings(text),
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: () => depth--,
        onArrayEnd: () => depth--,
        onSeparator: (character, offset) => {
          if (character === ",") comma = offset;
        },
        onLiteralValue: (value, offset, length) => {
          if (value === Infinity || value === -Infinity) stop("the number is too large", offset, length);
        },
        onError: (error, offset, length) => {
          const code = printParseErrorCode(error);
          const token = text.slice(offset, offset + length);
          const end = text.trimEnd().length;
          if (token === "" || (depth > 0 && offset + length >= end && isUnfinished(token, code))) {
            stop(CUT_OFF, end, 1);
          }
          if (/^[\]}]$/.test(token) && comma >= 0 && text.slice(comma + 1, offset).trim() === "") {
            stop("JSON allows no trailing comma", comma, 1);
          }
          stop(causeOf(code, token, depth), offset, length);
        },
      },
      { disallowComments: true },
    );
  } catch (thrown) {
    if (thrown !== fault) throw thrown;
  }
  return fault;
}

function isUnfinished(lastToken: string, code: string): boolean {
  return code.startsWith("UnexpectedEnd") || ["true", "false", "null", "-"].some((word) => word.startsWith(lastToken));
}

function causeOf(code: ReturnType<typeof printParseErrorCode>, token: string, depth: number): string {
  if (code === "InvalidSymbol") {
    const word = STRAY_WORDS.find(([pattern]) => pattern.test(token));
    return word?.[1] ?? (depth > 0 ? "not JSON: a key or string needs double quotes" : "this text is not JSON");
  }
  if (code === "EndOfFileExpected") {
    return token === "," ? "a trailing comma follows the value; JSON Lines has no commas between lines" : MORE_FOLLOWS;
  }
  return CAUSES[code] ?? "the brackets do not match";
}
