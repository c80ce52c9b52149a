import type { Range } from "./known-values.js";
import { isCredential, isCredentialParameter, NAME_SUFFIX, secrecyOf } from "./names.js";

const QUOTE = String.raw`\\{0,7}["']`;
/** Spaces, and a logger's colours. */
const GAP = String.raw`(?:\s|(?:\x1b|\\u001b)\[[\d;]{0,16}m){0,64}`;
/** An unbounded group would overflow the engine's stack. */
const MANY = "{1,65536}";
const ESCAPED = String.raw`\\{1,7}[^\\"'nrt]`;
const WORD = String.raw`(?:[^\s"'&\\]+|${ESCAPED})${MANY}`;
const QUOTED = String.raw`(?<quote>${QUOTE})(?<secret>(?:[^"'\\\n]+|(?!\k<quote>)(?:\\.|["']))${MANY})`;
/** Not the colon after a pointer in a finding, nor that before an address at which to sign in. */
const COLON = String.raw`(?<!/[\w-]{1,80})${GAP}:[ \t]{0,64}(?![\s{[])(?<!authorization: (?=http))`;

const LAST_WORD =
  "key|token|secret|pass(?:word|wd|phrase|code)?|pwd|pat|auth(?:orization)?|cookie|cred(?:ential)?|sig(?:nature)?|jwt|otp|bearer|secret_id|verifier|assertion";
/** A name that may be a credential's, found by its last word. Most text has none, and needs no closer look. */
const NAME = new RegExp(
  String.raw`(?:${LAST_WORD})s?${NAME_SUFFIX}(?![\w-])(?<=((?:(?:api|access|secret|private|progress|page)[ .](?=key|token))?[\w-]{1,80}))`,
  "gi",
);
/** What comes before the name of a query parameter, also as HTML, JSON or another URL escapes it. */
const BEFORE_PARAMETER = /(?:[?&]|&amp;|\\u0026|%3F|%26)$/;
/** What a schema or a masked text has in a credential's place. */
export const PLACEHOLDER = /^(?:\**|REDACTED|string|number|integer|boolean|object|undefined|null|true|false)$/;
/** The starts of keys that their issuers have made easy to tell. */
const PREFIXES = [
  String.raw`sk-(?=[\w-]{0,64}\d|[a-zA-Z]{32})|[sr]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|xapp-\d-`,
  String.raw`A[KS]IA(?=[A-Z\d]{16})|AIza|ya29\.|pypi-AgE|SG\.(?=[\w-]{16,32}\.)|eyJ[\w-]{8,256}\.eyJ`,
  String.raw`(?:npm|hf|gsk|ntn|whsec|lin_api)_(?=[a-zA-Z\d]{24})`,
].join("|");

/** The ways in which a value follows its name. The first that fits counts. */
const AFTER_NAME = [
  String.raw`${QUOTE}${GAP}:${GAP}\[(?<secret>[^\]]*)`,
  // The name and the value may be those of a HAR header.
  `(?:${QUOTE}(?:,${GAP}${QUOTE}value${QUOTE})?${GAP}:|${COLON}|(?:${QUOTE})?${GAP}=>?)${GAP}${QUOTED}`,
  String.raw`${QUOTE}${GAP}:${GAP}(?<secret>\d{4,})`,
  // A header as a pair. A list of required properties has no scheme or `=` in its second string.
  String.raw`(?<=\[${GAP}"[\w-]{1,80})",${GAP}"(?=[\w-]{1,64}[ =])(?<secret>[^"\n]*)`,
  // These values may have spaces.
  String.raw`(?<=authorization|cookie|password|passphrase)${COLON}(?<secret>(?:[^"'\\\n]+|${ESCAPED}|(?<==)\\?"[^"\n]*")${MANY})`,
  `(?:${COLON}|${GAP}=>?(?: (?<= =>? ))?|%3D)(?:(?:Bearer|Basic|Token) )?(?<secret>${WORD})`,
  // An option on a command line, or in a list of arguments.
  String.raw`(?<=(?<![\w-])--[\w-]{1,80})(?: |${QUOTE},${GAP})(?:${QUOTE})?(?!-)(?<secret>${WORD})`,
  // In a sentence, an XML element or the next line of YAML, only a long word with digits is taken for the value.
  String.raw`(?: is:? | provided: |:?\s{1,16}|>)(?=[\w+/.-]{0,64}\d)(?<secret>\w[\w+/=.-]{15,})`,
].map((form) => new RegExp(form, "diy"));

/** Credentials that are known by what stands around them, or by their issuer's prefix. */
const WITHOUT_NAME = [
  /\bBearer(?: {1,8}|%20|\\t)(?!\w{1,32}=\\?"\w|authentication|authorization)(?<secret>(?:[\w.~+/=%-]|\\\/){8,65536})/dgi,
  /:\\?\/\\?\/[^\s/:@"]{0,256}:(?<secret>[^\s/"]{1,256})@/dg,
  /:\\?\/\\?\/(?<secret>[\w-]{16,256})(?::[^\s/"]{0,256})?@/dg,
  /\bBasic (?=[\w+/]{0,256}(?:[\d=]|[a-z][A-Z]{2}))(?<secret>[\w+/]{12,}=*)/dg,
  /(?:[?&]code|;jsessionid)=(?<secret>[\w.%-]{16,})/dg,
  /hooks\.slack\.com\/services\/(?<secret>[\w/]{16,})/dg,
  /"name":\s{0,64}"(?<name>[\w-]{1,80})",\s{0,64}"value":\s{0,64}"(?<secret>[^"\n]*)/dg,
  / (?:-u|--user) ["']?[^\s:"']{1,256}:(?<secret>[^\s"']+)/dg,
  /"value":\s{0,64}"(?<secret>[^"\n]*)",\s{0,64}"name":\s{0,64}"(?<name>[\w-]{1,80})"/dg,
  /BEGIN [A-Z ]{0,16}PRIVATE KEY-----(?<secret>[^"-]{16,})/dg,
  new RegExp(String.raw`(?<![a-z\d](?<!\\[nrt]))(?<secret>(?:${PREFIXES})[\w.-]{16,})`, "dg"),
];

/** How far past a name to look before its value is taken for a credential. This keeps the search linear. */
const LOOK_AHEAD = 256;
/** A longer text with none of these signs is encoded data, such as an image, and is not worth the search. */
const MAX_WORD_LENGTH = 1024;
const SEPARATOR = /[-_.:>%\s]|=[^=]/;

/** Where a text has a credential that is written as one. The ranges may overlap. */
export function writtenCredentials(text: string): Range[] {
  const ranges: Range[] = [];
  if (text.length > MAX_WORD_LENGTH && !SEPARATOR.test(text)) return ranges;
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const end = NAME.lastIndex;
    const name = (match[1] as string).replace(/^(?:u0026|3F|26)/, "");
    const before = text.slice(Math.max(end - name.length - 6, 0), end - name.length);
    const isParameter = /^x-/i.test(name) || BEFORE_PARAMETER.test(before);
    const secrecy = isParameter && isCredentialParameter(name) ? "certain" : secrecyOf(name);
    const start = secrecy && valueAfter(text.slice(0, end + LOOK_AHEAD), end);
    if (!start || !isCredential(secrecy, text.slice(...start))) continue;
    const range = valueAfter(text, end) ?? start;
    if (!PLACEHOLDER.test(text.slice(...range))) ranges.push(range);
    NAME.lastIndex = range[1];
  }
  for (const pattern of WITHOUT_NAME) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const name = match.groups?.name;
      if (name === undefined || isCredentialParameter(name)) ranges.push(rangeOf(match));
    }
  }
  return ranges;
}

function valueAfter(text: string, endOfName: number): Range | undefined {
  for (const form of AFTER_NAME) {
    form.lastIndex = endOfName;
    const match = form.exec(text);
    if (match) return rangeOf(match);
  }
  return undefined;
}

function rangeOf(match: RegExpExecArray): Range {
  return match.indices?.groups?.secret as Range;
}
