import { excerpt } from "./excerpt.js";
import { type Finding, type Format, type Outcome, totalOf } from "./format.js";
import { describeRepeats, positionOf, RepeatCounter } from "./repeats.js";
import { type Colors, colorsOf, counted, printable, type Style, shorten } from "./text.js";

const MIN_EXCERPT_WIDTH = 20;
const MAX_TEXT_LENGTH = 400;
/** A message may end in a command to copy, which a cut would break. */
const MAX_MESSAGE_LENGTH = 4000;

/** Findings as a compiler prints them: the first of each kind in full, its repeats at the end of the file. */
export class TextFormat implements Format {
  readonly #colors: Colors;
  readonly #width: number;
  readonly #noun: string;
  #counter = new RepeatCounter();

  /** `noun` is what the summary counts. */
  constructor(style: Style, noun: string) {
    this.#colors = colorsOf(style);
    this.#width = style.width;
    this.#noun = noun;
  }

  finding(finding: Finding): string {
    if (!this.#counter.isNew(finding)) return "";
    const { bold, cyan, dim, red, yellow } = this.#colors;
    const { place, level, rule, pointer, from, link } = finding;
    const [label, paint] = level === "must" ? ["error", red] : ["warning", yellow];
    const number = ` ${place.line} `;
    const margin = " ".repeat(number.length);
    const { text, carets } = excerpt(place, Math.max(this.#width - margin.length - 2, MIN_EXCERPT_WIDTH));
    const message = `${pointer ? `${safe(pointer)}: ` : ""}${safe(finding.message, MAX_MESSAGE_LENGTH)}`;
    const lines = [
      `${bold(positionOf(finding))} ${bold(paint(`${label}:`))} ${message}`,
      text && `${dim(`${number}|`)} ${text}`,
      text && `${dim(`${margin}|`)} ${paint(carets)}`,
      finding.request && `${dim(`${margin}=`)} sent: ${safe(finding.request)}`,
      `${dim(`${margin}=`)} ${bold(rule)} (${level}${from ? `, from the ${from}` : ""})`,
      link && `${dim(`${margin}=`)} ${cyan(link)}`,
    ];
    return `${lines.filter(Boolean).join("\n")}\n\n`;
  }

  endOfFile(): string {
    const { repeats, unlisted } = this.#counter;
    this.#counter = new RepeatCounter();
    const lines = repeats
      .filter(({ count }) => count > 0)
      .map((each) => `${this.#colors.bold(each.position)} ${safe(describeRepeats(each))}`);
    if (unlisted > 0) lines.push(`${counted(unlisted, "more finding")} of other kinds; --format json lists all`);
    return lines.length > 0 ? `${lines.join("\n")}\n\n` : "";
  }

  summary(outcomes: readonly Outcome[]): string {
    const { bold, green, red, yellow } = this.#colors;
    const { errors, warnings, cut, unread, tools } = totalOf(outcomes);
    const failures = outcomes.filter((outcome) => outcome.failure).length;
    if (failures === outcomes.length && errors + warnings === 0) return "";

    const found = [errors && red(counted(errors, "error")), warnings && yellow(counted(warnings, "warning"))];
    const verdict = found.filter(Boolean).join(" and ") || green("No problems");
    const files = outcomes.length > 1 ? ` of ${counted(outcomes.length - failures, "file")}` : "";
    const failed = failures > 0 ? `; ${red(`${counted(failures, "file")} could not be checked`)}` : "";
    const others = outcomes.filter((outcome) => outcome.tools === undefined);
    const { checked } = totalOf(others);
    const hasTools = others.length < outcomes.length;
    const read = [(checked > 0 || !hasTools) && counted(checked, this.#noun), hasTools && counted(tools ?? 0, "tool")];
    const leftOut = [
      cut && `${counted(cut, "more message")} cut short and not checked`,
      unread && `${counted(unread, "other mention")} of jsonrpc not read`,
    ].map((text) => (text ? `; ${yellow(text)}` : ""));
    return `${bold(verdict)} in ${read.filter(Boolean).join(" and ")}${files}${leftOut.join("")}${failed}\n`;
  }
}

function safe(text: string, limit = MAX_TEXT_LENGTH): string {
  return printable(shorten(text, limit));
}
