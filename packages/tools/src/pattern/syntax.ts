import { type AST, RegExpParser, RegExpSyntaxError, RegExpValidator } from "@eslint-community/regexpp";

/** The syntax that every supported runtime reads. */
const SYNTAX = { ecmaVersion: 2024 } as const;
const FLAGS = { unicode: true } as const;

/** As in `(?i)`, `(?i:a)`, `(?P<name>a)` or `(?>a)`, which tools written in Python, Go or Rust have. */
const FOREIGN_GROUP = /\(\?(?:[A-Za-z-]+(?::|(?=\)))|P[<=]|[>#])/g;
const ESCAPE = /\\(?:[pPu]\{[\w=]+\}|.)/gsu;
const CLASS_OR_BRACKET = /\\[pPu]\{[\w=]+\}|\\.|\{\d+(?:,\d*)?\}|(\[(?:\\.|[^\]\\])*\]?)|([{}\]])/gsu;
const DASH_BESIDE_SET = /(\\[dDsSwW]|\\[pP]\{[\w=]+\})-?|\\.|-(?=\\[dDsSwWpP])/gsu;

/** Whether JavaScript accepts it, with or without the `u` flag, or would but for the groups of another language. */
export function isRegExp(source: string): boolean {
  // Another set stands in for each Unicode property, which the engine is slow to read.
  const plain = source.replace(ESCAPE, (token) => (/^\\p\{/i.test(token) ? "\\d" : token));
  return [plain, plain.replace(FOREIGN_GROUP, "(")].some((each) => isAccepted(each, "u") || isAccepted(each, ""));
}

function isAccepted(source: string, flags: string): boolean {
  try {
    new RegExp(source, flags);
    return true;
  } catch {
    return false;
  }
}

/**
 * The pattern as JavaScript reads it with the `u` flag, which JSON Schema asks for. Punctuation that is legal only
 * without the flag, as in `[\w-.]` or `\_`, is escaped. Undefined for syntax such as `\A` or `[[:alpha:]]`: without
 * the flag it would match letters, which is not what its author means.
 */
export function toUnicodeSyntax(source: string): string | undefined {
  if (isUnicodeSyntax(source)) return source;
  if (/\[:\^?[a-z]+:\]/.test(source)) return undefined;
  const escaped = source
    .replace(ESCAPE, (token) => (/^\\[A-Za-z\d]/.test(token) ? token : `\\u{${token.codePointAt(1)?.toString(16)}}`))
    .replace(CLASS_OR_BRACKET, (token, members, bracket) => {
      if (bracket) return `\\${bracket}`;
      return members ? token.replace(DASH_BESIDE_SET, (part) => part.replace(/-$/, "\\-")) : token;
    });
  return isUnicodeSyntax(escaped) ? escaped : undefined;
}

function isUnicodeSyntax(source: string): boolean {
  try {
    new RegExpValidator(SYNTAX).validatePattern(source, 0, source.length, FLAGS);
    return true;
  } catch (error) {
    // Groups that nest too deeply for the parser are no reason to let values pass: each check will be undecided.
    return !(error instanceof RegExpSyntaxError);
  }
}

export function parse(source: string): AST.Pattern {
  return new RegExpParser(SYNTAX).parsePattern(source, 0, source.length, FLAGS);
}
