import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { forVersion, type Revision, type SchemaFor } from "@mcp-schema/all";

interface Outgoing {
  readonly method: string;
  readonly id?: string | number;
}

/** A client of a Node program over stdio, one request at a time. The program is stopped after a minute at most. */
export class Connection {
  readonly #schema: SchemaFor<Revision>;
  readonly #server: ChildProcessByStdio<Writable, Readable, Readable>;
  readonly #lines: AsyncIterator<string>;
  readonly #stderr: Promise<string>;

  constructor(revision: Revision, nodeArguments: string[]) {
    this.#schema = forVersion(revision);
    this.#server = spawn(process.execPath, nodeArguments, { timeout: 60_000 });
    this.#lines = createInterface({ input: this.#server.stdout })[Symbol.asyncIterator]();
    this.#stderr = text(this.#server.stderr);
  }

  send(message: Outgoing): void {
    console.log(`  → ${message.method}`);
    this.#server.stdin.write(`${this.#schema.stringify(message)}\n`);
  }

  /** Sends a request and gives its result, which `requestFor` makes the concrete record for that method. */
  async request<Result>(
    request: Outgoing,
    expected: { [Symbol.hasInstance](value: unknown): value is Result },
  ): Promise<Result> {
    const { decodeMessage } = this.#schema;
    this.send(request);
    for (;;) {
      const message = decodeMessage(await this.#nextLine(), {
        from: "server",
        requestFor: (id) => (id === request.id ? request : undefined),
      });
      if (message.method !== undefined) console.log(`  ← ${message.constructor.name}`);
      else if ("result" in message && message.result instanceof expected) return message.result;
      else throw new Error(`Unexpected reply to ${request.method}: ${this.#schema.stringify(message)}`);
    }
  }

  close(): void {
    this.#server.kill();
  }

  async #nextLine(): Promise<string> {
    const { done, value } = await this.#lines.next();
    if (done) throw new Error(`The server stopped before it answered.\n${await this.#stderr}`);
    return value;
  }
}
