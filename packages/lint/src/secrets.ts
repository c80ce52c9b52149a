import { Memory } from "./state/memory.js";

const HEADER = "authorization|cookies?|(?:api|subscription|functions)[-_]?key";
/** A progress token is no credential, and findings must show it. */
const TOKEN = "(?:access|api|auth|bearer|id|refresh|session)token|(?<![a-z]|progress[-_])token";
const NAME = `${HEADER}|${TOKEN}|secret|password|(?:access|private|secret)[-_]?key|x-auth`;
/** Longer than any header that a server takes. An unbounded group would overflow the engine's stack. */
const LENGTH = "{0,65536}";
const QUOTE = String.raw`\\{0,3}["']`;

/** What leads up to a secret, and the secret. */
const CREDENTIAL_PATTERNS: readonly RegExp[] = [
  // A key with a list or a string, or the name and value of a HAR header; perhaps itself inside a string.
  [String.raw`(?:${NAME})${QUOTE}\s*:\s*\[`, String.raw`[^\]]${LENGTH}`],
  [
    String.raw`(?:${NAME})${QUOTE}\s*(?:,\s*${QUOTE}value${QUOTE}\s*)?:\s*\\{0,3}"`,
    String.raw`(?:[^"\\\n]|\\.)${LENGTH}`,
  ],
  // A HAR header whose value comes first.
  [String.raw`"value":\s*"`, String.raw`[^"\n]${LENGTH}(?=",\s*"name":\s*"[\w-]{0,64}?(?:${NAME})")`],
  // A header as a pair. A list of required properties has no scheme or `=` in its second string.
  [String.raw`\[\s*"(?:${HEADER})"\s*,\s*"(?=[\w-]{1,64}[ =])`, String.raw`[^"\n]${LENGTH}`],
  [String.raw`(?:${NAME})['"]?\s*[:=]\s*'`, String.raw`[^'\n]${LENGTH}`],
  [String.raw`(?:${HEADER}):[ \t]*`, String.raw`(?:[^"'\\\n]|\\.|(?<==)"[^"\n]*")${LENGTH}`],
  [String.raw`\bBearer `, String.raw`[\w.~+/=-]{8,65536}`],
  [`(?:${NAME}|[?&]key)=`, String.raw`[^\s"'&\\]${LENGTH}`],
  [String.raw`://[^\s/:@"]{0,256}:`, String.raw`[^\s/@"]{1,256}(?=@)`],
].map(([lead, secret]) => new RegExp(`(${lead})(${secret})`, "gi"));

const CREDENTIAL_NAME = new RegExp(`${NAME}|token`, "i");
/** A shorter word of a header is a scheme, a setting or too common to hide everywhere. */
const SECRET_WORD = /[\w.~+/%-]{8,}/g;
/** A finding may quote a value in part, so a secret is known by how it starts. */
const KNOWN_LENGTH = 16;
const MAX_KNOWN = 100;

/** Whether a header, a query parameter or a key of this name holds a credential. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/** Hides credentials: those that are written as such, and those of earlier headers wherever they come back. */
export class Secrets {
  readonly #known = new Memory().recent<string, string>({ entries: MAX_KNOWN });

  learn(headers: object): void {
    for (const [name, value] of headers instanceof Headers ? headers : Object.entries(headers)) {
      if (isCredentialName(name)) this.hide(String(value));
    }
  }

  /** Takes a value for a secret, whatever it is called. */
  hide(value: string): void {
    for (const word of value.match(SECRET_WORD) ?? []) {
      const start = word.slice(0, KNOWN_LENGTH);
      this.#known.set(start, start);
    }
  }

  /** Keeps the length and the line breaks, so that places in the text still hold. */
  mask(text: string): string {
    let masked = text;
    for (const pattern of CREDENTIAL_PATTERNS)
      masked = masked.replace(pattern, (_all, lead, secret) => lead + stars(secret));
    for (const start of this.#known.values()) {
      if (masked.includes(start)) masked = masked.replace(wordFrom(start), stars);
    }
    return masked;
  }
}

function wordFrom(start: string): RegExp {
  return new RegExp(`${start.replace(/[.+]/g, "\\$&")}[\\w.~+/%-]*`, "g");
}

function stars(text: string): string {
  return text.replace(/[^\n]+/g, (line) => "*".repeat(line.length));
}
