import { once } from "node:events";
import type { BridgeChange, PassedFault } from "@mcp-schema/bridge";
import { stringify } from "@mcp-schema/core";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import QuickLRU from "quick-lru";
import type { Frame } from "../connection/frames.js";
import { write } from "../connection/pump.js";
import { Recorder } from "../connection/recorder.js";
import type { Redactor } from "../connection/redactor.js";
import { RUN_NAME, transcriptLine } from "../connection/transcript.js";
import { waitAtMost } from "../connection/wait.js";
import type { Io } from "../io.js";
import { HostLog } from "../output/host-log.js";
import { remark } from "../output/terminal.js";
import { formatNumber } from "../output/text.js";

/** How far the host may fall behind before the proxy stops reading each side. Some hosts write a lot before they read. */
const MAX_UNREAD_BYTES = { server: 2 ** 20, host: 16 * 2 ** 20 };
/** How long the end waits for output that nothing reads. */
const LAST_OUTPUT_MS = 2000;
const MAX_COUNTED_NOTES = 1000;
/** A mask in one of these would make the message invalid, or hide which subscription it belongs to. */
const FIXED_FIELDS: readonly string[] = ["code", "level", "_meta"];
const VERBS = { repair: "mended", loss: "not carried", unwanted: "left out" } as const;

/** Writes all that the proxy writes: messages for the host, notes on standard error, and the recording. */
export class Writer {
  /** Resolves if the host closes its end of standard output. */
  readonly broken: Promise<void>;
  readonly log: HostLog;
  readonly #recorder: Recorder | undefined;
  readonly #noteCounts = new QuickLRU<string, number>({ maxSize: MAX_COUNTED_NOTES });
  /** How many connections each side has had. */
  readonly #connections = { host: 1, server: 1 };
  #drained: Promise<unknown> | undefined;

  constructor(
    private readonly io: Io,
    private readonly redactor: Redactor,
    path: string | undefined,
  ) {
    this.broken = new Promise((resolve) => io.stdout.on("error", () => resolve()));
    this.log = new HostLog(io);
    this.#recorder = path === undefined ? undefined : new Recorder(path, (text) => this.remark("error", text));
  }

  toHost(message: object): void {
    const text = stringify(this.#withoutSecrets(message));
    if (this.#recorder) this.record("host", { from: "server", bytes: Buffer.from(text) });
    this.io.stdout.write(`${text}\n`);
  }

  /** Resolves when the host has read enough for the proxy to take more from this side. */
  async room(side: "host" | "server"): Promise<void> {
    if (this.io.stdout.writableLength < MAX_UNREAD_BYTES[side]) return;
    this.#drained ??= once(this.io.stdout, "drain").catch(() => {});
    await this.#drained;
    this.#drained = undefined;
  }

  record(side: "host" | "server", frame: Frame): void {
    if (frame.from === (side === "host" ? "client" : "server")) this.log.learn(frame.from, frame.bytes);
    if (!this.#recorder || frame.isTooLarge) return;
    const count = this.#connections[side];
    const connection = `${side} ${RUN_NAME}${count === 1 ? "" : ` ${count}`}`;
    this.#recorder.write(transcriptLine(this.redactor.hideFrame(frame), connection));
  }

  recordAsNewConnection(side: "host" | "server"): void {
    this.#connections[side]++;
  }

  /** A conversion is the proxy's job, so it gets no note. */
  report(changes: readonly (BridgeChange | PassedFault)[]): void {
    for (const { cause, pointer, reason } of changes) {
      if (cause === "invalid") this.note(`passed on: ${reason}`);
      else if (cause !== "conversion") this.note(`${VERBS[cause]}${pointer && ` ${pointer}`}: ${reason}`);
    }
  }

  /** Shows a note the first time, the tenth, the hundredth and so on. */
  note(text: string): void {
    const count = (this.#noteCounts.get(text) ?? 0) + 1;
    this.#noteCounts.set(text, count);
    if (count === 1) this.remark("note", text);
    else if (/^10+$/.test(`${count}`)) this.remark("note", `${text} (${formatNumber(count)} times)`);
  }

  remark(kind: "note" | "error", text: string): void {
    this.log.catchUp();
    this.log.write(remark(this.io, kind, this.redactor.hideQuoted(text)));
  }

  /** Resolves when the host has taken all messages, or has closed its end. */
  flushed(): Promise<void> {
    return write(this.io.stdout, "").catch(() => {});
  }

  async end(): Promise<void> {
    await this.#recorder?.end();
    await waitAtMost(LAST_OUTPUT_MS, Promise.allSettled([this.flushed(), this.log.end()]));
  }

  /** Hosts keep errors and log messages in files. Results are the user's data, which a mask would corrupt. */
  #withoutSecrets(message: object): object {
    const key = valueAt(message, ["method"]) === "notifications/message" ? "params" : "error";
    const part = valueAt(message, [key]);
    if (part === undefined) return message;
    const text = stringify(part);
    if (this.redactor.hideQuoted(text) === text) return message;
    const fields = JSON.parse(text);
    for (const name of Object.keys(fields)) if (!FIXED_FIELDS.includes(name)) fields[name] = this.#hideIn(fields[name]);
    return { ...message, [key]: fields };
  }

  #hideIn(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#hideIn(item));
    if (isObject(value)) {
      return Object.fromEntries(Object.entries(value).map((entry) => entry.map((part) => this.#hideIn(part))));
    }
    const hidden = this.redactor.hideQuoted(`${value}`);
    return hidden === `${value}` ? value : hidden;
  }
}
