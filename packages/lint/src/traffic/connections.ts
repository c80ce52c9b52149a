import type { Revision } from "@mcp-schema/all";
import { asId, type Id } from "../id.js";
import { nearestRevision } from "../older-versions.js";
import { Memory } from "../state/memory.js";
import { asConnection, asSide } from "../transcript-line.js";
import type { Finding, Gap, Position } from "../types.js";
import { ConnectionLinter, type Settings } from "./connection-linter.js";
import { HeldLines, type Step } from "./held-lines.js";
import { type Arrival, type Assume, assumeRevision, type Choice } from "./version-finder.js";

const unnamed = Symbol("the connection of lines that name none");

type Name = Id | typeof unnamed;

export interface ConnectionsSettings extends Settings {
  /** Without it, each connection's is found from its lines. */
  readonly revision?: Revision | undefined;
  readonly assume?: Assume | undefined;
}

export interface ConnectionsListener {
  /** A connection's revision was found from its lines, and `note` says how. */
  chose?(revision: Revision, note: string): void;
  /** A connection has no revision that it can be checked against. The others go on. */
  refused(cause: string, position: Position): void;
  /** Takes the findings that waited for the end of a connection. */
  ended(findings: readonly Finding[], revision: Revision): void;
}

interface OpenConnection {
  readonly name: Name;
  /** Until the revision is known, or is known to be missing. */
  held?: HeldLines | undefined;
  linter?: ConnectionLinter;
  /** How many of the gaps that name no connection its linter has seen. */
  gapsSeen: number;
}

/** Sorts lines into their connections, and gives each connection a linter of its revision. */
export class Connections {
  readonly #settings: ConnectionsSettings;
  readonly #listener: ConnectionsListener;
  readonly #memory = new Memory();
  readonly #forgotten = this.#memory.recent<Name, true>({ entries: 100_000 });
  readonly #open = this.#memory.recent<Name, OpenConnection>({
    entries: 1_000,
    bytes: 64 * 2 ** 20,
    onForget: (connection) => {
      this.#end(connection);
      this.#forgotten.set(connection.name, true);
    },
  });
  #latest: OpenConnection | undefined;
  #unnamedGaps = 0;

  constructor(settings: ConnectionsSettings, listener: ConnectionsListener) {
    this.#settings = settings;
    this.#listener = listener;
  }

  /** Opens a connection whose revision the caller knows. */
  open(name: Id | undefined, revision: Revision, version: string): void {
    this.#keep(this.#start(name ?? unnamed, { ...this.#settings, revision, version }));
  }

  /** Calls `check` for a line as soon as the revision of its connection is known, and never if there is none. */
  push(arrival: Arrival, check: (linter: ConnectionLinter) => void): void {
    const { connection, gap } = arrival.reading;
    this.#enter(connection, gap !== undefined, (linter) => linter && check(linter), arrival);
  }

  skip({ connection, from, id, method }: Gap): void {
    const gap = { from: asSide(from), id: asId(id), method: typeof method === "string" ? method : undefined };
    this.#enter(asConnection(connection), true, (linter) => linter?.skip(gap));
  }

  /** Runs `step` after the checks of the last line, which may be held back. */
  afterLatest(step: () => void): void {
    if (this.#latest?.held?.arrivals.length) this.#run(this.#latest, step);
    else step();
  }

  close(name: Id | undefined): void {
    const connection = this.#open.get(name ?? unnamed);
    this.#open.delete(name ?? unnamed);
    if (connection) this.#end(connection);
  }

  end(): void {
    for (const connection of this.#open.values()) this.#end(connection);
  }

  #enter(name: Id | undefined, isGap: boolean, step: Step, arrival?: Arrival): void {
    const connection = this.#open.get(name ?? unnamed) ?? this.#start(name ?? unnamed, this.#settings);
    if (arrival) this.#latest = connection;
    this.#catchUp(connection);
    this.#run(connection, step, arrival);
    if (isGap && name === undefined) connection.gapsSeen = ++this.#unnamedGaps;
    this.#keep(connection);
  }

  #start(name: Name, settings: ConnectionsSettings): OpenConnection {
    const revision = settings.revision ?? nearestRevision(settings.version ?? "");
    const connection: OpenConnection = { name, gapsSeen: this.#unnamedGaps };
    if (revision) connection.linter = new ConnectionLinter(revision, settings);
    else connection.held = new HeldLines(settings.assume ?? assumeRevision);
    if (this.#forgotten.get(name)) this.#run(connection, (linter) => linter?.resume());
    return connection;
  }

  #keep(connection: OpenConnection): void {
    this.#open.set(connection.name, connection, (connection.held ?? connection.linter)?.bytes);
  }

  /** A gap that names no connection may be in any, and each learns of it when it is next used. */
  #catchUp(connection: OpenConnection): void {
    if (connection.gapsSeen < this.#unnamedGaps) this.#run(connection, (linter) => linter?.skip({}));
    connection.gapsSeen = this.#unnamedGaps;
  }

  #run(connection: OpenConnection, step: Step, arrival?: Arrival): void {
    if (connection.held) this.#release(connection, connection.held.add(step, arrival));
    else step(connection.linter);
  }

  #release(connection: OpenConnection, choice: Choice | undefined): void {
    const { held } = connection;
    if (!held || !choice) return;
    connection.held = undefined;
    if (choice.revision) {
      this.#listener.chose?.(choice.revision, choice.note);
      connection.linter = new ConnectionLinter(choice.revision, { ...this.#settings, version: choice.version });
    } else {
      this.#listener.refused(choice.cause, choice.position);
    }
    for (const step of held.steps) step(connection.linter);
  }

  #end(connection: OpenConnection): void {
    this.#catchUp(connection);
    this.#release(connection, connection.held?.conclude());
    if (connection.linter) this.#listener.ended(connection.linter.end(), connection.linter.revision);
  }
}
