// These checks see values of tens of megabytes. Their patterns repeat single characters only: a repeated group costs
// stack for every repetition.

const strayPercent = /%(?![0-9A-Fa-f]{2})/;

/** In lower case. */
export function schemeOf(uri: string): string | undefined {
  return /^[A-Za-z][A-Za-z0-9+.-]*(?=:)/.exec(uri)?.[0].toLowerCase();
}

/** Why the text is not a URI of RFC 3986. */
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

export function isUriReference(text: string): boolean {
  // A colon in the first segment can only end a scheme. Without one, the rest is as in a URI.
  return uriProblem(/^[^/?#:]*:/.test(text) ? text : `a:${text}`) === undefined;
}

function isAuthority(authority: string): boolean {
  const at = authority.indexOf("@");
  if (/[[\]]/.test(authority.slice(0, at + 1))) return false;
  const host = /^(\[[^\]]*\]|[^:@[\]]*)(?::\d*)?$/.exec(authority.slice(at + 1))?.[1];
  if (!host?.startsWith("[")) return host !== undefined;
  return /^\[v[0-9a-f]+\.[^@[%]+\]$/i.test(host) || (host.length < 50 && URL.canParse(`http://${host}`));
}
