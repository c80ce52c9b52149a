import type { Range } from "./known-values.js";
import { isCredentialName, isCredentialParameter } from "./names.js";

const QUOTE = String.raw`\\{0,7}["']`;
/** Spaces, and a logger's colours. */
const GAP = String.raw`(?:\s|(?:\x1b|\\u001b)\[[\d;]{0,16}m){0,64}`;
/** An unbounded group would overflow the engine's stack. */
const MANY = "{1,65536}";
const ESCAPED = String.raw`\\{1,7}[^\\"'nrt]`;
const WORD = String.raw`(?:[^\s"'&\\]+|${ESCAPED})${MANY}`;
const QUOTED = String.raw`(?<quote>${QUOTE})(?<secret>(?:[^"'\\\n]+|(?!\k<quote>)(?:\\.|["']))${MANY})`;
/** In a finding, a colon follows the pointer. */
const COLON = String.raw`(?<!/[\w-]{1,80})${GAP}:[ \t]{0,64}(?![\s{[])`;

/** The last word of a name that may be a credential's. Most text has none, and needs no closer look. */
const NAME_END =
  /(?:key|token|secret|pass(?:word|wd|phrase|code)?|pwd|_pat|auth(?:orization)?|cookie|credential|sig(?:nature)?|jwt)s?(?:[-_]?(?:value|base|hash|\d\d?))?(?![\w-])(?<=([\w-]{1,80}))/gi;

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
  `(?:${COLON}|${GAP}=(?: (?<= = ))?|%3D)(?:(?:Bearer|Basic|Token) )?(?<secret>${WORD})`,
  // An option on a command line, or in a list of arguments.
  String.raw`(?<=(?<![\w-])--[\w-]{1,80})(?: |${QUOTE},${GAP})(?:${QUOTE})?(?!-)(?<secret>${WORD})`,
].map((form) => new RegExp(form, "diy"));

/** Credentials that are known by what stands around them, or by their issuer's prefix. */
const WITHOUT_NAME = [
  /\bBearer(?: |%20)(?!\w{1,32}=\\?"\w)(?<secret>(?:[\w.~+/=%-]|\\\/){8,65536})/dgi,
  /:\\?\/\\?\/[^\s/:@"]{0,256}:(?<secret>[^\s/"]{1,256})@/dg,
  /"name":\s{0,64}"(?<name>[\w-]{1,80})",\s{0,64}"value":\s{0,64}"(?<secret>[^"\n]*)/dg,
  / (?:-u|--user) ["']?[^\s:"']{1,256}:(?<secret>[^\s"']+)/dg,
  /"value":\s{0,64}"(?<secret>[^"\n]*)",\s{0,64}"name":\s{0,64}"(?<name>[\w-]{1,80})"/dg,
  /BEGIN [A-Z ]{0,16}PRIVATE KEY-----(?<secret>[^"-]{16,})/dg,
  /(?<![a-z\d](?<!\\[nrt]))(?<secret>(?:sk-(?=[\w-]{0,64}\d)|[sr]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|AKIA|AIza|eyJ[\w-]{8,256}\.eyJ)[\w.-]{16,})/dg,
];

/** Where a text has a credential that is written as one. The ranges may overlap. */
export function writtenCredentials(text: string): Range[] {
  const ranges: Range[] = [];
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const name = match[1] as string;
    const end = NAME_END.lastIndex;
    const isParameter = /^x-/i.test(name) || /[?&]/.test(text.charAt(end - name.length - 1));
    const range = (isParameter ? isCredentialParameter : isCredentialName)(name) && valueAfter(text, end);
    if (!range) continue;
    ranges.push(range);
    NAME_END.lastIndex = range[1];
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
