import { isUtf8 } from "node:buffer";
import type { Side } from "@mcp-schema/core";
import type { Secrets } from "@mcp-schema/lint";
import type { Io } from "../io.js";
import { secretsOf } from "./secrets.js";

/** Past this, the host is evidently not reading standard error, and must not be made to. */
const MAX_UNREAD_BYTES = 16 * 2 ** 20;
/** A longer line is passed on in parts. */
const MAX_LINE_BYTES = 2 ** 20;
/** How long an unfinished line, such as a prompt, waits for its end. */
const LINE_WAIT_MS = 100;
const CONTEXT_LENGTH = 1024;

/** The standard error of a command that a host has started. It never waits for the host to read. */
export class HostLog {
  #unfinished = Buffer.alloc(0);
  /** The end of what was passed on last, which may have the name or the start of a credential. */
  #context = "";
  #timer: NodeJS.Timeout | undefined;
  /** The messages that the masker has yet to read. */
  readonly #unread: Record<Side, Buffer[]> = { client: [], server: [] };

  constructor(private readonly io: Io) {
    io.stderr.on("error", () => {});
  }

  /** Takes text that is already masked. */
  write(text: string | Uint8Array): void {
    if (this.io.stderr.writableLength < MAX_UNREAD_BYTES) this.io.stderr.write(text);
  }

  /**
   * The log may have a message's credentials without their names. The host's messages are read once they have been passed
   * on. Results can be large, so one is read only if the log follows it.
   */
  learn(from: Side, message: Buffer): void {
    if (from === "server") this.#unread.server = [message];
    else if (this.#unread.client.push(message) === 1) setImmediate(() => this.catchUp(["client"]));
  }

  /** Gives the masker, once it has read the messages so far. */
  catchUp(sides: readonly Side[] = ["client", "server"]): Secrets {
    const secrets = secretsOf(this.io);
    for (const side of sides) for (const message of this.#unread[side].splice(0)) secrets.read(message.toString());
    return secrets;
  }

  /** Passes on the server's own log. Only the bytes of credentials change. */
  relay(chunk: Buffer): void {
    this.#unfinished = Buffer.concat([this.#unfinished, chunk]);
    this.#pass(this.#unfinished.length > MAX_LINE_BYTES ? undefined : this.#unfinished.lastIndexOf("\n") + 1);
    if (this.#unfinished.length > 0) this.#timer ??= setTimeout(() => this.#pass(), LINE_WAIT_MS);
  }

  /** Resolves when the host has taken all, or has closed its end. */
  end(): Promise<unknown> {
    this.#pass();
    return new Promise((resolve) => this.io.stderr.write("", resolve));
  }

  #pass(length = this.#unfinished.length): void {
    if (length === 0) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const bytes = this.#unfinished.subarray(0, length);
    this.#unfinished = this.#unfinished.subarray(length);
    // Latin-1 gives any bytes back as they were.
    const encoding = isUtf8(bytes) ? "utf8" : "latin1";
    const text = this.#context + bytes.toString(encoding);
    this.write(Buffer.from(this.catchUp().mask(text).slice(this.#context.length), encoding));
    this.#context = text.slice(-CONTEXT_LENGTH);
  }
}
