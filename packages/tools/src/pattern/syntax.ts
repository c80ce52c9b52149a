import { type AST, RegExpParser, RegExpSyntaxError, RegExpValidator, visitRegExpAST } from "@eslint-community/regexpp";

/** The syntax that every supported runtime reads. */
const SYNTAX = { ecmaVersion: 2024 } as const;
const FLAGS = { unicode: true } as const;

/** As in `(?i)`, `(?i:a)`, `(?P<name>a)` or `(?>a)`, which tools written in Python, Go or Rust have. */
const FOREIGN_GROUP = /\(\?(?:[A-Za-z-]+(?::|(?=\)))|P[<=]|[>#])/g;
const ESCAPE = /\\(?:[pPu]\{[\w=]+\}|.)/gsu;
const CLASS_OR_BRACKET = /\\[pPu]\{[\w=]+\}|\\.|\{\d+(?:,\d*)?\}|(\[(?:\\.|[^\]\\])*\]?)|([{}\]])/gsu;
const DASH_BESIDE_SET = /(\\[dDsSwW]|\\[pP]\{[\w=]+\})-?|\\.|-(?=\\[dDsSwWpP])/gsu;
/** An octal number, or a letter that has no meaning after a backslash in the other common languages either. */
const PLAIN_ESCAPE = /^\\[\dBFIJMOTYijmqy]/;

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
 * The pattern as JavaScript reads it with the `u` flag, which JSON Schema asks for. What is legal only without the
 * flag, such as `[\w-.]`, `\_` or `\033`, is rewritten. Undefined for another language's syntax, such as `\A` or
 * `[[:alpha:]]`: without the flag it would match letters, which is not what its author means.
 */
export function toUnicodeSyntax(source: string): string | undefined {
  if (isUnicodeSyntax(source)) return source;
  if (/\[:\^?[a-z]+:\]/.test(source)) return undefined;
  const escaped = withoutOlderAtoms(source)
    .replace(ESCAPE, (token) => (/^\\[A-Za-z\d]/.test(token) ? token : `\\u{${token.codePointAt(1)?.toString(16)}}`))
    .replace(CLASS_OR_BRACKET, (token, members, bracket) => {
      if (bracket) return `\\${bracket}`;
      return members ? token.replace(DASH_BESIDE_SET, (part) => part.replace(/-$/, "\\-")) : token;
    });
  return isUnicodeSyntax(escaped) ? escaped : undefined;
}

/** Rewrites what only a parser can tell: an octal escape from a back-reference, and where a repeated look-ahead starts. */
function withoutOlderAtoms(source: string): string {
  const units = source.split("");
  try {
    visitRegExpAST(new RegExpParser(SYNTAX).parsePattern(source, 0, source.length, { unicode: false }), {
      onCharacterEnter({ raw, value, start, end }) {
        if (PLAIN_ESCAPE.test(raw)) units.fill("", start, end)[start] = `\\u{${value.toString(16)}}`;
      },
      onQuantifierEnter({ element: { type, start, end } }) {
        if (type !== "Assertion") return;
        units[start] = "(?:(";
        units[end - 1] = "))";
      },
    });
  } catch {
    // It also has syntax that needs the flag, or that JavaScript lacks.
    return source;
  }
  return units.join("");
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
