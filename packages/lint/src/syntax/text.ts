/** `split` without holding every piece at once. */
export function* pieces(text: string, separator: string): Generator<string> {
  let start = 0;
  for (let end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
    yield text.slice(start, end);
    start = end + 1;
  }
  yield text.slice(start);
}

/** Why the text is not padded base64 in the standard alphabet (RFC 4648, section 4). */
export function base64Problem(text: string): string | undefined {
  if (text.startsWith("data:")) return "it is a data URI";
  const padding = text.endsWith("==") ? 2 : text.endsWith("=") ? 1 : 0;
  const illegal = text.search(/[^A-Za-z0-9+/]/);
  if (illegal >= 0 && illegal < text.length - padding)
    return `the character at offset ${illegal} is outside the alphabet`;
  return text.length % 4 === 0 ? undefined : "its length is not a multiple of four";
}

export function isMediaType(text: string): boolean {
  return /^[A-Za-z0-9][\w!#$&^.+-]*\/[A-Za-z0-9][\w!#$&^.+-]*[ \t]*(?:;|$)/.test(text);
}

/** "text/plain" of "Text/Plain; charset=utf-8". */
export function essenceOf(mediaType: string): string {
  return (mediaType.split(";", 1)[0] as string).trim().toLowerCase();
}

/** Why the text cannot be a `_meta` key. */
export function metaKeyProblem(key: string): string | undefined {
  const slash = key.indexOf("/");
  const prefix = key.slice(0, slash);
  if (slash >= 0 && (!/^[A-Za-z][A-Za-z0-9.-]*$/.test(prefix) || /\.(?![A-Za-z])|-(?:\.|$)/.test(prefix))) {
    return "each label of its prefix must start with a letter, end with a letter or digit, and add only hyphens";
  }
  const name = key.slice(slash + 1);
  if (/^[_.-]|[^\w.-]|[_.-]$/.test(name)) {
    return 'its name must start and end with a letter or digit, and add only "-", "_" and "."';
  }
  return undefined;
}
