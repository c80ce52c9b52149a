import { pieces } from "./text.js";

// These checks see values of tens of megabytes. Their patterns repeat single characters only: a repeated group costs
// stack for every repetition.

const strayPercent = /%(?![0-9A-Fa-f]{2})/;

/** In lower case. */
export function schemeOf(uri: string): string | undefined {
  return /^[A-Za-z][A-Za-z0-9+.-]*(?=:)/.exec(uri)?.[0].toLowerCase();
}

/** Why the text is not a URI as RFC 3986 defines one. */
export function uriProblem(uri: string): string | undefined {
  const scheme = schemeOf(uri);
  if (scheme === undefined) return "it has no scheme";
  const illegal = uri.search(/[^\w.~:/?#[\]@!$&'()*+,;=%-]/);
  if (illegal >= 0) return `the character at offset ${illegal} needs percent-encoding`;
  if (strayPercent.test(uri)) return 'a "%" is not followed by two hexadecimal digits';
  if (uri.indexOf("#") !== uri.lastIndexOf("#")) return 'it has more than one "#"';
  const afterScheme = uri.slice(scheme.length + 1);
  const authority = /^\/\/[^/?#]*/.exec(afterScheme)?.[0] ?? "";
  if (/[[\]]/.test(afterScheme.slice(authority.length)))
    return "square brackets outside the host need percent-encoding";
  return isAuthority(authority.slice(2)) ? undefined : "its host or port is malformed";
}

function isAuthority(authority: string): boolean {
  const at = authority.indexOf("@");
  if (/[[\]]/.test(authority.slice(0, at + 1))) return false;
  const host = /^(\[[^\]]*\]|[^:@[\]]*)(?::\d*)?$/.exec(authority.slice(at + 1))?.[1];
  if (!host?.startsWith("[")) return host !== undefined;
  return /^\[v[0-9a-f]+\.[^@[%]+\]$/i.test(host) || (host.length < 50 && URL.canParse(`http://${host}`));
}

/** Why the text is not a URI template as RFC 6570 defines one. */
export function uriTemplateProblem(template: string): string | undefined {
  if (strayPercent.test(template)) return 'a "%" is not followed by two hexadecimal digits';
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the RFC rules them out
  const illegal = template.search(/[\x00-\x20\x7f-\x9f"<>\\^`|]/);
  if (illegal >= 0) return `the character at offset ${illegal} needs percent-encoding`;
  for (const { 0: expression, index } of template.matchAll(/\{[^{}]*\}?|\}/g)) {
    if (!isExpression(expression)) return `the expression at offset ${index} is malformed`;
  }
  return undefined;
}

function isExpression(expression: string): boolean {
  const variables = /^\{[+#./;?&]?([^{}]*)\}$/.exec(expression)?.[1];
  if (variables === undefined) return false;
  for (const variable of pieces(variables, ",")) {
    if (!/^[\w%][\w%.]*(?:\*|:[1-9]\d{0,3})?$/.test(variable) || /\.(?![\w%])/.test(variable)) return false;
  }
  return true;
}
