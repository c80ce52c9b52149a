import type { MessagePort } from "node:worker_threads";
import { reasonOf } from "../errors.js";
import { isBlank, type Line, LineSplitter, TOO_LARGE } from "../input/lines.js";
import { readLines } from "../input/values.js";
import { type Format, type Outcome, report } from "../output/format.js";
import { JsonLinesFormat, jsonLine } from "../output/json-format.js";
import { remark } from "../output/terminal.js";
import { TextFormat } from "../output/text-format.js";
import type { Listener } from "../problem.js";
import { type Entry, SIDES, type Side } from "../traffic/entry.js";
import { LintCheck } from "../traffic/lint-check.js";
import { Session } from "../traffic/session.js";
import { isStrayOutput, STRAY_OUTPUT_RULE, strayOutputProblem } from "../traffic/stray-output.js";
import type { Observation, Receipt, Setup } from "./protocol.js";
import { Recorder } from "./recorder.js";

/** The body of the checking thread. */
export function inspect(port: MessagePort, setup: Setup): void {
  const inspector = new Inspector(setup);
  port.on("message", (observation: Observation) => {
    const isLast = observation === "end";
    const text = isLast ? inspector.end() : inspector.push(observation.from, observation.bytes);
    port.postMessage({ text, byteCount: isLast ? 0 : observation.bytes.length, isLast } satisfies Receipt);
  });
}

/** Turns the bytes of both directions into a transcript, and says what is wrong with it. */
class Inspector {
  readonly #setup: Setup;
  readonly #splitters = { client: new LineSplitter(), server: new LineSplitter() };
  readonly #format: Format;
  readonly #outcome: Outcome;
  readonly #listener: Listener;
  readonly #session: Session;
  readonly #recorder: Recorder | undefined;
  #text = "";

  constructor(setup: Setup) {
    const { revision, out, format } = setup.options;
    this.#setup = setup;
    this.#format = format === "json" ? new JsonLinesFormat() : new TextFormat(setup.style, "message");
    this.#outcome = { file: out ?? "<traffic>", revision, checked: 0, errors: 0, warnings: 0 };
    this.#listener = {
      problems: (problems) => {
        this.#text += report(problems, this.#outcome, this.#format);
      },
      note: (text) => this.#remark("note", text),
    };
    this.#session = new Session(
      revision,
      (chosen) => new LintCheck(chosen, setup.options, this.#listener),
      this.#listener,
    );
    this.#recorder = out === undefined ? undefined : new Recorder(out, (text) => this.#remark("error", text));
  }

  push(from: Side, bytes: Uint8Array): string {
    this.#read(from, this.#splitters[from].push(bytes));
    return this.#takeText();
  }

  end(): string {
    for (const from of SIDES) this.#read(from, this.#splitters[from].end());
    this.#whileChecking(() => this.#session.end());
    this.#outcome.revision = this.#session.revision;
    return this.#takeText() + this.#format.endOfFile() + this.#format.summary([this.#outcome]);
  }

  #read(from: Side, lines: Iterable<Line>): void {
    const entries: Entry[] = [];
    for (const line of lines) {
      if (line.fault === "too_large")
        this.#remark("note", `a line from the ${from} passed unrecorded and unchecked: ${TOO_LARGE}`);
      else if (!isBlank(line)) entries.push(entryOf(from, line, ++this.#outcome.checked));
    }
    this.#recorder?.write(entries.map((entry) => entry.source.text));
    for (const entry of entries) {
      // Stray output often keeps the handshake from ever finishing, so it does not wait for a revision.
      if (!isStrayOutput(entry)) this.#whileChecking(() => this.#session.push(entry));
      else if (!this.#setup.options.off?.includes(STRAY_OUTPUT_RULE)) {
        this.#listener.problems([strayOutputProblem(entry, this.#session.revision)]);
      }
    }
  }

  #whileChecking(step: () => void): void {
    if (this.#outcome.failure) return;
    try {
      step();
    } catch (error) {
      this.#outcome.failure = reasonOf(error);
      this.#remark("error", `${this.#outcome.failure}; the traffic passes unchecked`);
    }
  }

  #remark(kind: "note" | "error", text: string): void {
    const { options, style } = this.#setup;
    this.#text += options.format === "json" ? `${jsonLine({ [kind]: text })}\n` : remark(style, kind, text);
  }

  #takeText(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }
}

/** The transcript line for a line of traffic. JSON goes in as it was written, so that no digit or key is lost. */
function entryOf(from: Side, line: Line, number: number): Entry {
  const piece = readLines([line]);
  const message = piece.fault ? line.text : piece.value;
  const text = `{"from":"${from}","message":${piece.fault ? JSON.stringify(message) : line.text}}`;
  return { source: { text, line: number }, message, envelope: { from, message } };
}
