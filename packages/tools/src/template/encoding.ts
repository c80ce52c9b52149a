export const RESERVED = ":/?#[]@!$&'()*+,;=";
export const STRAY_PERCENT = /%(?![\da-f]{2})/i;

/** A character of a URI: its UTF-8 bytes percent-encoded, a lone encoded byte, or itself. */
const CHARACTER =
  /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}|%[\da-f]{2}|./gisu;

export function encode(text: string, keepsReserved: boolean): string {
  const unsafe = keepsReserved ? /%(?![\dA-Fa-f]{2})|[^\w.~:/?#[\]@!$&'()*+,;=%-]/gu : /[^\w.~-]/gu;
  return text.replace(unsafe, (character) =>
    "!'()*".includes(character)
      ? `%${character.charCodeAt(0).toString(16).toUpperCase()}`
      : encodeURIComponent(character),
  );
}

/** The first characters of a value. Where percent-encodings are kept, none is cut in two. */
export function prefixOf(text: string, length: number, keepsReserved: boolean): string {
  const characters = keepsReserved ? (text.match(CHARACTER) ?? []) : [...text];
  return characters.slice(0, length).join("");
}

/**
 * Splits URI text into characters that are equal however they were encoded. Only `%`, the reserved characters and bytes
 * that are not UTF-8 stay encoded, since decoding those would change the URI.
 */
export function charactersOf(text: string): string[] {
  return (text.match(CHARACTER) ?? []).map((written) => {
    if (!written.startsWith("%")) return written;
    const character = decodeCharacter(written);
    return character === undefined || `%${RESERVED}`.includes(character) ? written.toUpperCase() : character;
  });
}

/** The value that `encode` turns into these characters. */
export function decode(characters: readonly string[], keepsReserved: boolean): string {
  if (keepsReserved) return characters.join("").replace(/%25(?![\da-f]{2})/gi, "%");
  return characters.map((character) => decodeCharacter(character) ?? character).join("");
}

/** Whether one of `charactersOf` stands for text, and not for a stray byte or half a surrogate pair. */
export function isText(character: string): boolean {
  return character.length === 1 ? character < "\ud800" || character > "\udfff" : !/^%[89A-F]/.test(character);
}

function decodeCharacter(written: string): string | undefined {
  if (!written.startsWith("%")) return written;
  // Far quicker than to let the decoder throw.
  if (/^%[89a-f].$/i.test(written)) return undefined;
  try {
    return decodeURIComponent(written);
  } catch {
    return undefined;
  }
}
