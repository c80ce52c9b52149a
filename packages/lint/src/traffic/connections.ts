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

interface Followed {
  readonly name: Name;
  /** Until the revision is known, or is known to be missing. */
  held?: HeldLines | undefined;
  linter?: ConnectionLinter;
  /** How many of the gaps that name no connection it has been told of. */
  gapsTold: number;
}

/** Sorts lines into their connections, and gives each connection a linter of its revision. */
export class Connections {
  readonly #settings: ConnectionsSettings;
  readonly #listener: ConnectionsListener;
  readonly #memory = new Memory();
  readonly #forgotten = this.#memory.recent<Name, true>({ entries: 100_000 });
  readonly #open = this.#memory.recent<Name, Followed>({
    entries: 1_000,
    bytes: 64 * 2 ** 20,
    onForget: (followed) => {
      this.#end(followed);
      this.#forgotten.set(followed.name, true);
    },
  });
  #latest: Followed | undefined;
  #unplacedGaps = 0;

  constructor(settings: ConnectionsSettings, listener: ConnectionsListener) {
    this.#settings = settings;
    this.#listener = listener;
  }

  /** Opens a connection whose revision the caller knows. */
  open(name: Id | undefined, revision: Revision, version: string): void {
    this.#keep(this.#follow(name ?? unnamed, { ...this.#settings, revision, version }));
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
    const followed = this.#open.get(name ?? unnamed);
    this.#open.delete(name ?? unnamed);
    if (followed) this.#end(followed);
  }

  end(): void {
    for (const followed of this.#open.values()) this.#end(followed);
  }

  #enter(name: Id | undefined, isGap: boolean, step: Step, arrival?: Arrival): void {
    const followed = this.#open.get(name ?? unnamed) ?? this.#follow(name ?? unnamed, this.#settings);
    if (arrival) this.#latest = followed;
    this.#catchUp(followed);
    this.#run(followed, step, arrival);
    if (isGap && name === undefined) followed.gapsTold = ++this.#unplacedGaps;
    this.#keep(followed);
  }

  #follow(name: Name, settings: ConnectionsSettings): Followed {
    const revision = settings.revision ?? nearestRevision(settings.version ?? "");
    const followed: Followed = { name, gapsTold: this.#unplacedGaps };
    if (revision) followed.linter = new ConnectionLinter(revision, settings);
    else followed.held = new HeldLines(settings.assume ?? assumeRevision);
    if (this.#forgotten.get(name)) this.#run(followed, (linter) => linter?.resume());
    return followed;
  }

  #keep(followed: Followed): void {
    this.#open.set(followed.name, followed, (followed.held ?? followed.linter)?.bytes);
  }

  /** A gap that names no connection may be in any, and each learns of it when it is next used. */
  #catchUp(followed: Followed): void {
    if (followed.gapsTold < this.#unplacedGaps) this.#run(followed, (linter) => linter?.skip({}));
    followed.gapsTold = this.#unplacedGaps;
  }

  #run(followed: Followed, step: Step, arrival?: Arrival): void {
    if (followed.held) this.#release(followed, followed.held.add(step, arrival));
    else step(followed.linter);
  }

  #release(followed: Followed, choice: Choice | undefined): void {
    const { held } = followed;
    if (!held || !choice) return;
    followed.held = undefined;
    if (choice.revision) {
      this.#listener.chose?.(choice.revision, choice.note);
      followed.linter = new ConnectionLinter(choice.revision, { ...this.#settings, version: choice.version });
    } else {
      this.#listener.refused(choice.cause, choice.position);
    }
    for (const step of held.steps) step(followed.linter);
  }

  #end(followed: Followed): void {
    this.#catchUp(followed);
    this.#release(followed, followed.held?.conclude());
    if (followed.linter) this.#listener.ended(followed.linter.end(), followed.linter.revision);
  }
}
