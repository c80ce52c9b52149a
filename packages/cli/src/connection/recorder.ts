import { constants, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { reasonOf } from "../errors.js";
import { sleep } from "./wait.js";

/** Traffic holds tokens and personal data. */
export const OWNER_ONLY = 0o600;
const FLAGS = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | (constants.O_NONBLOCK ?? 0);
/** What a pipe says when its reader is behind, or has not come yet. */
const NOT_READY: readonly unknown[] = ["EAGAIN", "ENXIO"];
const RETRY_MS = 10;
const MAX_UNREAD_BYTES = 256 * 2 ** 20;
/** How long the end waits for a reader that takes nothing. */
const PATIENCE_MS = 2000;
const OTHER_WRITER_MS = 20;
const NEWLINE = 0x0a;

/**
 * Appends to a transcript as the traffic passes. Whole lines go to a file in one system call, before `write` returns,
 * so other runs can share the file and SIGKILL loses nothing. A slow reader of a pipe never holds up the traffic.
 * The first failure is reported and stops the recording; the traffic goes on.
 */
export class Recorder {
  readonly #path: string;
  readonly #tell: (text: string) => void;
  #descriptor: number | undefined;
  /** To look at the end of a regular file. */
  #readDescriptor: number | undefined;
  #unread: Buffer[] = [];
  #unreadBytes = 0;
  #retry: NodeJS.Timeout | undefined;
  #hasFailed = false;

  constructor(path: string, tell: (text: string) => void) {
    this.#path = path;
    this.#tell = tell;
    this.#flush();
  }

  write(lines: Buffer): void {
    if (this.#hasFailed) return;
    const bytes = this.#endsInsideLine() ? Buffer.concat([Buffer.of(NEWLINE), lines]) : lines;
    this.#unread.push(bytes);
    this.#unreadBytes += bytes.length;
    if (!this.#retry) this.#flush();
    else if (this.#unreadBytes > MAX_UNREAD_BYTES) this.#fail("its reader is more than 256 MiB behind");
  }

  /** Resolves when all is written, or given up. */
  async end(): Promise<void> {
    let deadline = Date.now() + PATIENCE_MS;
    while (this.#unreadBytes > 0) {
      const before = this.#unreadBytes;
      await sleep(RETRY_MS);
      if (this.#unreadBytes < before) deadline = Date.now() + PATIENCE_MS;
      else if (Date.now() > deadline) this.#fail("nothing reads it");
    }
  }

  /** Whether a run that crashed or filled the disk, earlier or just now, has left half a line. */
  #endsInsideLine(): boolean {
    try {
      for (let seenSize = 0; ; ) {
        const stats = fstatSync(this.#descriptor as number);
        if (!stats.isFile() || stats.size === 0) return false;
        if (stats.size === seenSize) return true;
        seenSize = stats.size;
        const last = Buffer.alloc(1);
        this.#readDescriptor ??= openSync(this.#path, "r");
        readSync(this.#readDescriptor, last, 0, 1, seenSize - 1);
        if (last[0] === NEWLINE) return false;
        // Another run may be in the middle of its write. Then the file has grown after this pause.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, OTHER_WRITER_MS);
      }
    } catch {
      // A pipe that is not open yet, or a file that may only be written.
      return false;
    }
  }

  #flush(): void {
    this.#retry = undefined;
    try {
      this.#descriptor ??= openSync(this.#path, FLAGS, OWNER_ONLY);
      for (let next = this.#unread[0]; next; next = this.#unread[0]) {
        const written = writeSync(this.#descriptor, next);
        this.#unreadBytes -= written;
        if (written === next.length) this.#unread.shift();
        else this.#unread[0] = next.subarray(written);
      }
    } catch (error) {
      if (!NOT_READY.includes((error as NodeJS.ErrnoException).code)) this.#fail(reasonOf(error));
      else this.#retry = setTimeout(() => this.#flush(), RETRY_MS).unref();
    }
  }

  #fail(reason: string): void {
    clearTimeout(this.#retry);
    this.#hasFailed = true;
    this.#unread = [];
    this.#unreadBytes = 0;
    this.#tell(`cannot write ${this.#path}: ${reason}`);
  }
}
