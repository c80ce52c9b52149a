import type { Budget } from "../schema/budget.js";
import { ASCII_SIZE, isWord, NO_CHARACTER } from "./characters.js";
import type { Instruction, Program } from "./program.js";

/** Where a match may be after some text. */
export interface State {
  readonly id: number;
  readonly threads: readonly Instruction[];
  /** The character that led here, or one that no assertion tells from it. */
  readonly before: number;
  /** By class of character. */
  readonly next: (State | undefined)[];
  accepts: boolean | undefined;
}

const MAX_KNOWN_CHARACTERS = 20_000;
/** How many threads and transitions the known states may hold, for each instruction. */
const MEMORY_PER_INSTRUCTION = 64;
/** What a state takes without its threads and transitions. */
const MEMORY_PER_STATE = 8;

/**
 * Runs a program that neither looks around nor needs registers, in time linear in the text: a deterministic automaton
 * whose states are built when they are first reached.
 */
export class Automaton {
  start: State;
  /** The pattern has matched, whatever follows. */
  readonly matched: State = { id: -1, threads: [], before: NO_CHARACTER, next: [], accepts: true };
  /** It cannot match any more. */
  readonly failed: State = { id: -2, threads: [], before: NO_CHARACTER, next: [], accepts: false };
  readonly #states = new Map<string, State>();
  readonly #classes = new Map<string, number>();
  readonly #classOfAscii = new Int32Array(ASCII_SIZE).fill(-1);
  readonly #classOfOthers = new Map<number, number>();
  #stateCount = 0;
  #memory = 0;

  constructor(readonly program: Program) {
    this.start = this.#stateOf([program.entry], NO_CHARACTER);
  }

  test(text: string, budget: Budget): boolean {
    budget.spendOn(text);
    const classOfAscii = this.#classOfAscii;
    let state = this.start;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      const known = unit < ASCII_SIZE ? (classOfAscii[unit] as number) : -1;
      let next = known >= 0 ? state.next[known] : undefined;
      if (next === undefined) {
        if (state.id < 0) break;
        const codePoint = text.codePointAt(index) as number;
        if (codePoint > 0xffff) index++;
        next = this.step(state, codePoint, budget);
      }
      state = next;
    }
    return this.accepts(state, budget);
  }

  step(state: State, codePoint: number, budget: Budget): State {
    if (state.id < 0) return state;
    const kind = this.classOf(codePoint, budget);
    state.next[kind] ??= this.#advance(state, codePoint, budget);
    return state.next[kind];
  }

  /** Whether the pattern matches a text that ends here. */
  accepts(state: State, budget: Budget): boolean {
    state.accepts ??= this.#advance(state, NO_CHARACTER, budget) === this.matched;
    return state.accepts;
  }

  /** A number that is the same for all characters that the pattern treats alike. */
  classOf(codePoint: number, budget: Budget): number {
    const known = codePoint < ASCII_SIZE ? this.#classOfAscii[codePoint] : this.#classOfOthers.get(codePoint);
    if (known !== undefined && known >= 0) return known;
    const { characterSets } = this.program;
    budget.spend(1 + characterSets.length / 8);
    const key = `${isWord(codePoint)}${characterSets.map((set) => +set.has(codePoint, budget)).join("")}`;
    const kind = this.#classes.get(key) ?? this.#classes.size;
    this.#classes.set(key, kind);
    if (codePoint < ASCII_SIZE) this.#classOfAscii[codePoint] = kind;
    else if (this.#classOfOthers.size < MAX_KNOWN_CHARACTERS) this.#classOfOthers.set(codePoint, kind);
    return kind;
  }

  #advance({ threads, before }: State, codePoint: number, budget: Budget): State {
    const reached = new Set(threads);
    const moved = new Set<Instruction>();
    budget.spend(4);
    this.#memory++;
    for (const instruction of reached) {
      budget.spend(1 / 2);
      if (instruction.kind === "match") return this.matched;
      if (instruction.kind === "read") {
        if (codePoint !== NO_CHARACTER && instruction.characters.has(codePoint, budget)) moved.add(instruction.next);
      } else if (instruction.kind !== "edge" || instruction.holds(before, codePoint)) {
        reached.add(instruction.next);
        if (instruction.kind === "split") reached.add(instruction.other);
      }
    }
    if (moved.size === 0) return this.failed;
    if (this.#memory > MEMORY_PER_INSTRUCTION * (100 + this.program.size)) this.#forgetStates();
    const sorted = [...moved].sort((one, other) => one.id - other.id);
    return this.#stateOf(sorted, codePoint);
  }

  /** Some patterns have more states than fit in memory. */
  #forgetStates(): void {
    this.#states.clear();
    this.#memory = 0;
    this.start = this.#stateOf([this.program.entry], NO_CHARACTER);
  }

  #stateOf(threads: readonly Instruction[], before: number): State {
    const key = `${before === NO_CHARACTER ? "start" : isWord(before)} ${threads.map(({ id }) => id)}`;
    let state = this.#states.get(key);
    if (!state) {
      state = { id: this.#stateCount++, threads, before, next: [], accepts: undefined };
      this.#states.set(key, state);
      this.#memory += MEMORY_PER_STATE + threads.length + this.#classes.size;
    }
    return state;
  }
}
