import { valueAt } from "@mcp-schema/core/internal";
import { Memory } from "../../state/memory.js";
import type { Item } from "./item.js";

interface Run {
  readonly number: number;
  hasHandshake: boolean;
}

/** Names the connections to each server of a log, in which one follows another. */
export class Restarts {
  readonly #runs = new Memory().recent<string, Run>();

  current(server: string): string {
    const { number } = this.#runOf(server);
    return number === 1 ? server : `${server} #${number}`.trimStart();
  }

  /** Starts the server's next connection, and gives the item that ends its last. */
  restart(server: string): Item[] {
    const run = this.#runs.get(server);
    if (!run) return [];
    const closes = this.current(server);
    this.#runs.set(server, { number: run.number + 1, hasHandshake: false });
    return [{ closes }];
  }

  /** A client opens a connection once, so a second handshake shows a restart that the log does not name. */
  see(server: string, message: unknown): Item[] {
    if (valueAt(message, ["method"]) !== "initialize") return [];
    // The log then has missing or repeated lines, so a gap keeps the rules from judging how the last connection ended.
    const gap = { connection: this.current(server) };
    const items = this.#runOf(server).hasHandshake ? [{ gap }, ...this.restart(server)] : [];
    this.#runOf(server).hasHandshake = true;
    return items;
  }

  #runOf(server: string): Run {
    const run = this.#runs.get(server) ?? { number: 1, hasHandshake: false };
    this.#runs.set(server, run);
    return run;
  }
}
