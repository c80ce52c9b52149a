import type { Revision } from "@mcp-schema/all";
import type { Secrets } from "@mcp-schema/lint";
import type { CheckedMessage, FindingContext, Summary, TextFinding, TextListener } from "@mcp-schema/lint/read";

export type FormatName = "text" | "json" | "html";

export interface Finding extends TextFinding, FindingContext {
  readonly file: string;
  /** For a finding about the answer to a probe: what was sent. */
  readonly request?: string | undefined;
}

export interface Message extends CheckedMessage {
  readonly file: string;
}

/** What came of one input. */
export interface Outcome extends Summary {
  readonly file: string;
  readonly revision: Revision | undefined;
  /** Why the input could not be checked. */
  readonly failure?: string | undefined;
}

/** Turns a run into text, piece by piece. A method gives what is to be printed at that point. */
export interface Format {
  /** Comes before the message's findings, some of which only a later message reveals. */
  message?(message: Message): void;
  /** Sees a remark on how a file was checked, which also goes to standard error. */
  note?(file: string, text: string): void;
  finding(finding: Finding): string | undefined;
  endOfFile?(): string | undefined;
  summary(outcomes: readonly Outcome[]): string;
}

/**
 * The format, with all its text going to `write` and none to the caller. Each field is masked before the format cuts or
 * escapes it. A finding's `place` and a message come from the linter, which has masked them.
 */
export function printing(format: Format, secrets: Secrets, write: (text: string) => void): Format {
  const print = (text = ""): string => {
    write(text);
    return "";
  };
  return {
    ...(format.message && { message: (message) => format.message?.(message) }),
    note: (file, text) => format.note?.(secrets.mask(file), secrets.mask(text)),
    finding(finding) {
      const { place: _place, rule: _rule, level: _level, from: _from, link: _link, ...fromInput } = finding;
      return print(format.finding({ ...finding, ...secrets.maskJson(fromInput) }));
    },
    endOfFile: () => print(format.endOfFile?.()),
    summary: (outcomes) => print(format.summary(secrets.maskJson(outcomes))),
  };
}

/** Hands what the linter says about one input to a format that is `printing`. */
export function listenerFor(file: string, format: Format, note: (text: string) => void): TextListener {
  return {
    finding: (finding, context) => void format.finding({ file, ...finding, ...context }),
    note(text) {
      format.note?.(file, text);
      note(text);
    },
    ...(format.message && { message: (message) => format.message?.({ file, ...message }) }),
  };
}

export function totalOf(outcomes: readonly Outcome[]): Summary {
  const sum = (key: keyof Summary): number => outcomes.reduce((total, outcome) => total + (outcome[key] ?? 0), 0);
  return {
    checked: sum("checked"),
    errors: sum("errors"),
    warnings: sum("warnings"),
    ...(sum("cut") > 0 && { cut: sum("cut") }),
    ...(sum("unread") > 0 && { unread: sum("unread") }),
    ...(sum("tools") > 0 && { tools: sum("tools") }),
  };
}
