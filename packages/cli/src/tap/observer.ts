import type { Side } from "@mcp-schema/core";
import { TOO_LARGE } from "@mcp-schema/lint/internal";
import { type Frame, FrameSplitter } from "../connection/frames.js";
import { Recorder } from "../connection/recorder.js";
import { isJson, RUN_NAME, transcriptLine } from "../connection/transcript.js";
import type { HostLog } from "../output/host-log.js";
import { Checker } from "./checker.js";
import type { Setup } from "./setup.js";

/** How one direction ended: as its writer chose, by a signal to the writer, or because its reader had gone. */
type Closing = "ended" | "interrupted" | "broken";

/** Turns the bytes of both directions into a transcript, for the recording and the checks. It never waits. */
export class Observer {
  readonly checker: Checker;
  readonly #log: HostLog;
  readonly #recorder: Recorder | undefined;
  readonly #splitters = { client: new FrameSplitter("client"), server: new FrameSplitter("server") };
  #isRecorded = true;

  constructor(entry: URL, setup: Setup, log: HostLog) {
    this.#log = log;
    const { out } = setup.options;
    this.checker = new Checker(entry, setup, (text) => log.write(text));
    const giveUp = (text: string): void => {
      this.#isRecorded = false;
      this.checker.tell("error", `${text}; the traffic passes unrecorded`);
    };
    this.#recorder = out === undefined ? undefined : new Recorder(out, giveUp);
  }

  /** Whether all traffic was checked and, if that was asked for, recorded. */
  get isComplete(): boolean {
    return this.#isRecorded && this.checker.isComplete;
  }

  observe(from: Side, chunk: Buffer): void {
    this.#pass(this.#splitters[from].push(chunk));
  }

  /** Takes what followed the last newline, unless it is only unfinished because somebody else cut it off. */
  close(from: Side, closing: Closing): void {
    const last = this.#splitters[from].end();
    if (!last) return;
    if (closing === "ended" || (closing === "interrupted" && isJson(last.bytes))) {
      this.#pass([last]);
    } else {
      this.checker.tell(
        "note",
        `the connection ended within a line from the ${from}, which is neither recorded nor checked`,
      );
    }
  }

  /** Resolves when all is recorded and reported. */
  async end(): Promise<void> {
    await Promise.all([this.#recorder?.end(), this.checker.end()]);
  }

  #pass(frames: Iterable<Frame>): void {
    const lines: Buffer[] = [];
    for (const frame of frames) {
      this.#log.learn(frame.from, frame.bytes);
      if (frame.flaw || frame.isTooLarge) {
        this.#write(lines.splice(0));
        this.checker.announce(frame.flaw ?? "unchecked");
      }
      if (!frame.isTooLarge) lines.push(transcriptLine(frame, RUN_NAME));
      else this.checker.tell("note", `a line from the ${frame.from} passed unrecorded and unchecked: ${TOO_LARGE}`);
    }
    this.#write(lines);
  }

  #write(lines: readonly Buffer[]): void {
    if (lines.length === 0) return;
    const bytes = Buffer.concat(lines);
    this.#recorder?.write(bytes);
    this.checker.push(bytes);
  }
}
