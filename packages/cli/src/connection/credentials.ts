import { isCredentialParameter } from "@mcp-schema/lint/internal";

/** A scheme and a token, a long run of letters with digits, a longer one of both cases, or a UUID. */
const CREDENTIAL_LOOKS = [
  /^(bearer|basic|token) \S+$/i,
  /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}/i,
  /(?=[a-z]*[A-Z])(?=[A-Z]*[a-z])[a-zA-Z]{20}/,
  /[\da-f]{8}(-[\da-f]{4}){3}-/i,
  /^(sk|pk|rk|gh[a-z]|glpat|xox[a-z])[-_][\w-]{8}/,
];

export type HeaderField = readonly [name: string, value: string];

/** The values on the command line that are credentials by their name or their look. */
export function credentialsIn(
  url: URL,
  [user = "", password]: readonly string[],
  headers: readonly HeaderField[],
): string[] {
  const cookies = headers.filter(([name]) => name === "cookie").flatMap(([, value]) => cookiesIn(value));
  const named = [...headers, ...cookies, ...url.searchParams]
    .filter(isCredential)
    .flatMap(([, value]) => partsOf(value));
  // A user name with no password is a token.
  return [...named, password || user, ...[user, ...url.pathname.split("/")].filter(looksLikeCredential)];
}

function isCredential([name, value]: HeaderField): boolean {
  return isCredentialParameter(name) || looksLikeCredential(value);
}

function looksLikeCredential(value: string): boolean {
  return CREDENTIAL_LOOKS.some((look) => look.test(value));
}

/** A cookie's name is often a product's own, so any cookie but a short setting such as `theme=dark` counts. */
function cookiesIn(header: string): HeaderField[] {
  return header.split(";").map((cookie) => {
    const [, name = "", value = ""] = /^\s*([^=]*)=?"?(.*?)"?\s*$/.exec(cookie) ?? [];
    return [/^([a-z_-]{0,7}|\d{0,5})$/i.test(value) ? name : "cookie", value];
  });
}

/** A server that repeats a header often repeats a part: the token after its scheme, or the password in a login. */
function partsOf(value: string): string[] {
  const [, scheme, token] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (token === undefined) return [value];
  const login = scheme?.toLowerCase() === "basic" ? Buffer.from(token, "base64").toString() : "";
  return [value, token, login.slice(login.indexOf(":") + 1) || login.slice(0, -1)];
}
