import { UnusableSchemaError, unsupported } from "../errors.js";
import { STRAY_PERCENT } from "./encoding.js";

/** A column of the table in RFC 6570, appendix A. */
export interface Operator {
  readonly first: string;
  readonly separator: string;
  /** Whether a value is written after its name. */
  readonly isNamed: boolean;
  /** Whether a value's reserved characters and percent-encodings are written as they are. */
  readonly keepsReserved: boolean;
}

/** One mention of a variable in an expression. */
export interface Variable {
  readonly name: string;
  readonly operator: Operator;
  /** The `*` modifier. */
  readonly isExploded: boolean;
  /** The `:n` modifier. */
  readonly maxLength: number | undefined;
}

export interface Expression {
  readonly operator: Operator;
  readonly variables: readonly Variable[];
}

/** A string is literal text. */
export type Part = string | Expression;

const MAX_LENGTH = 100_000;

const SEPARATORS: Readonly<Record<string, string>> = { ".": ".", "/": "/", ";": ";", "?": "&", "&": "&" };

export function parseTemplate(template: string): Part[] {
  if (STRAY_PERCENT.test(template)) throw invalid('a "%" is not followed by two hexadecimal digits');
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the RFC rules them out
  const illegal = template.search(/[\x00-\x20\x7f-\x9f"<>\\^`|\ud800-\udfff]/u);
  if (illegal >= 0) throw invalid(`the character at offset ${illegal} needs percent-encoding`);
  if (template.length > MAX_LENGTH) throw unsupported("", `the template has over ${MAX_LENGTH} characters`);
  return Array.from(template.matchAll(/[^{}]+|\{[^{}]*\}?|\}/g), ({ 0: text, index }) =>
    /^[{}]/.test(text) ? parseExpression(text, index) : text,
  );
}

function parseExpression(text: string, offset: number): Expression {
  const [, symbol = "", list = ""] = /^\{([+#./;?&]?)(.*)\}$/.exec(text) ?? [];
  const operator: Operator = {
    first: symbol === "+" ? "" : symbol,
    separator: SEPARATORS[symbol] ?? ",",
    isNamed: /[;?&]/.test(symbol),
    keepsReserved: /[+#]/.test(symbol),
  };
  const variables = list.split(",").map((written): Variable => {
    const [, name, star, length] = /^([\w%][\w%.]*)(?:(\*)|:([1-9]\d{0,3}))?$/.exec(written) ?? [];
    if (!name || /\.(?![\w%])/.test(name)) throw invalid(`the expression at offset ${offset} is malformed`);
    return { name, operator, isExploded: star !== undefined, maxLength: length ? Number(length) : undefined };
  });
  return { operator, variables };
}

function invalid(message: string): UnusableSchemaError {
  return new UnusableSchemaError([{ pointer: "", kind: "invalid", message }]);
}

export function variablesOf(parts: readonly Part[]): Variable[] {
  return parts.flatMap((part) => (typeof part === "string" ? [] : part.variables));
}

export function isQuery({ separator }: Operator): boolean {
  return separator === "&";
}
