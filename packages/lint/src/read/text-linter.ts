import { McpSchemaError } from "@mcp-schema/core";
import { invalidArgument } from "@mcp-schema/core/internal";
import { show } from "../field.js";
import { assertOptions } from "../settings.js";
import { definitionCheck, SchemaCheck } from "./checks/schema-check.js";
import type { Item, Reader } from "./formats/item.js";
import { jsonProblem } from "./formats/payload.js";
import { TrafficReader } from "./formats/traffic.js";
import { transcriptItems } from "./formats/transcript.js";
import { withoutOtherFiles } from "./other-files.js";
import { Report } from "./report.js";
import { type Line, LineSplitter, unusableInput } from "./text/lines.js";
import { type Piece, ValueReader } from "./text/values.js";
import type { Summary, TextFinding, TextLinter, TextListener, TextOptions } from "./types.js";

export interface TextReport {
  readonly findings: TextFinding[];
  readonly summary: Summary;
  /** Why a part of the text could not be checked, where the rest has an error. */
  readonly failure?: string;
}

export const NO_TOOLS = "--host had nothing to check: the input has no list of tools";

/** Whether an input has an error. The faults of syntax in one that was refused whole only say why it was. */
export function isFaulty({ errors, checked }: Summary, failure: string | undefined): boolean {
  return errors > 0 && (checked > 0 || failure === undefined);
}

/** Lints a transcript, a log or a paste. Where the command would exit with 2, it throws an `McpSchemaError` with the cause. */
export function lintText(text: string | Uint8Array, options: TextOptions = {}): TextReport {
  const findings: TextFinding[] = [];
  const linter = createTextLinter({ finding: (finding) => void findings.push(finding) }, options);
  const { summary } = linter;
  try {
    linter.write(text);
    linter.end();
    if (options.hosts?.length && !linter.hasTools && summary.checked > 0) throw unusableInput(NO_TOOLS);
    return { findings, summary };
  } catch (error) {
    if (!(error instanceof McpSchemaError && isFaulty(summary, error.message))) throw error;
    return { findings, summary, failure: error.message };
  }
}

/** As `lintText`, for a text that comes in pieces. Its memory does not grow with the text. */
export function createTextLinter(listener: TextListener, options: TextOptions = {}): TextLinter {
  assertOptions(options.revision, options);
  const reader = new TrafficReader();
  return pipe(withoutOtherFiles(reader), new Report(options, listener), (hasErrors) => {
    // A server's stray output is a fault of the traffic even where no message was kept.
    if (reader.hasTraffic && hasErrors) return undefined;
    const cause = reader.hasTraffic
      ? "no message in it is whole and within the limits"
      : (reader.whyNothing ?? "it holds no JSON-RPC message");
    return `nothing can be checked: ${cause}. To record the traffic, run the server under \`mcp-schema tap --out session.jsonl -- <command>\``;
  });
}

export interface ValidatorOptions extends Pick<TextOptions, "revision" | "from" | "hosts" | "secrets"> {
  /** The definition that each value is held to. Without it, a value is a message, a transcript line or tools. */
  readonly type?: string | undefined;
  /** Accepts methods and result types that the revision lacks. */
  readonly acceptsUnknown?: boolean | undefined;
}

/** Holds a text of JSON values to a revision's schema alone. */
export function createTextValidator(listener: TextListener, options: ValidatorOptions): TextLinter {
  const { type, acceptsUnknown = false } = options;
  const itemsOf = type === undefined ? transcriptItems : valueItems;
  const values = new ValueReader();
  const reader: Reader = {
    push: (line) => [...values.push(line)].flatMap(itemsOf),
    end: () => [...values.end()].flatMap(itemsOf),
  };
  const check = type === undefined ? new SchemaCheck(acceptsUnknown, !!options.hosts?.length) : definitionCheck(type);
  return pipe(
    type === undefined ? withoutOtherFiles(reader) : reader,
    new Report({ ...options, check }, listener),
    (hasErrors) => (hasErrors ? undefined : "is empty: there is nothing to check"),
  );
}

function valueItems(piece: Piece): Item[] {
  return [piece.fault ? jsonProblem(piece.source, piece.fault) : { source: piece.source, message: piece.value }];
}

/** `refusal` says why a text in which nothing was checked is refused, unless its findings say enough. */
function pipe(reader: Reader, report: Report, refusal: (hasErrors: boolean) => string | undefined): TextLinter {
  const splitter = new LineSplitter();
  const read = (lines: Iterable<Line>): void => {
    for (const line of lines) for (const item of reader.push(line)) report.add(item);
  };
  /** The first half of a character, where a string has ended inside one. */
  let surrogate = "";
  const encode = (piece: string): Uint8Array => {
    const text = surrogate + piece;
    surrogate = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    return new TextEncoder().encode(surrogate ? text.slice(0, -1) : text);
  };
  return {
    summary: report.summary,
    get revision() {
      return report.revision;
    },
    get hasTools() {
      return report.hasTools;
    },
    write(piece) {
      if (typeof piece !== "string" && !ArrayBuffer.isView(piece))
        throw invalidArgument(`the text to lint is a string or a Uint8Array, not ${show(piece)}`);
      read(splitter.push(typeof piece === "string" ? encode(piece) : piece));
    },
    end() {
      read(splitter.end());
      for (const item of reader.end()) report.add(item);
      report.end();
      const { checked, errors } = report.summary;
      const failure = report.failure ?? (checked === 0 ? refusal(errors > 0) : undefined);
      if (failure !== undefined) throw unusableInput(failure);
    },
  };
}
