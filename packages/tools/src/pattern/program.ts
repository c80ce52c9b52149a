// Turns a parsed pattern into linked instructions, which the automaton and the backtracker both run.
import type { AST } from "@eslint-community/regexpp";
import { Characters, isWord, NO_CHARACTER, type OneCharacter } from "./characters.js";

/** Positions and counts that a match has noted on its way. `UNSET` until then. */
export type Registers = readonly number[];
export const UNSET = -1;

export type Instruction = { readonly id: number } & (
  | { readonly kind: "match" }
  | { readonly kind: "read"; readonly characters: Characters; readonly backward: boolean; readonly next: Instruction }
  /** Tries `next` first. A loop's is set once its body exists. */
  | { readonly kind: "split"; next: Instruction; other: Instruction }
  | { readonly kind: "edge"; readonly holds: (before: number, after: number) => boolean; readonly next: Instruction }
  | { readonly kind: "look"; readonly body: Instruction; readonly negate: boolean; readonly next: Instruction }
  /** Reads again the text between this register and the one after it. */
  | { readonly kind: "reference"; readonly register: number; readonly backward: boolean; readonly next: Instruction }
  /** Gives the registers to go on with, or fails. */
  | { readonly kind: "update"; readonly update: Update; readonly next: Instruction }
);

type Update = (registers: Registers, position: number) => Registers | undefined;

export interface Program {
  /** Matches anywhere in a text, when run from its start. */
  readonly entry: Instruction;
  readonly size: number;
  readonly characterSets: readonly Characters[];
  readonly registers: Registers;
  readonly looksAround: boolean;
  /** Whether what matches depends on registers: it has a back-reference, or counts a repeat. */
  readonly needsRegisters: boolean;
}

const ANY_CHARACTER = { type: "CharacterClass", negate: true, elements: [], raw: "[^]" } as unknown as OneCharacter;

/** Repeats are written out if that takes at most `maxSize` instructions, and are counted otherwise. */
export function compile(pattern: AST.Pattern, maxSize: number): Program {
  return new Compiler(sizeOf(pattern) <= maxSize).compile(pattern);
}

function sizeOf(node: AST.Pattern | AST.Element): number {
  if (node.type === "Quantifier") return copiesOf(node) * (sizeOf(node.element) + 1);
  if (!("alternatives" in node)) return 1;
  return node.alternatives.flatMap(({ elements }) => elements).reduce((sum, element) => sum + sizeOf(element), 2);
}

function copiesOf({ min, max }: AST.Quantifier): number {
  return Number.isFinite(max) ? Math.max(max, 1) : min + 1;
}

function written(registers: Registers, register: number, value: number): Registers {
  const copy = registers.slice();
  copy[register] = value;
  return copy;
}

/** Works from the end to the start: each method takes the instruction that follows, and gives its own first one. */
class Compiler {
  #size = 0;
  #looksAround = false;
  #needsRegisters = false;
  readonly #characterSets = new Map<string, Characters>();
  /** The first of a node's two registers. */
  readonly #registers = new Map<AST.Node, number>();
  /** For each register, where its node starts in the pattern. */
  readonly #offsets: number[] = [];

  constructor(readonly writesOutRepeats: boolean) {}

  compile(pattern: AST.Pattern): Program {
    let entry = this.#alternatives(pattern, this.#match(), false);
    if (!pattern.alternatives.every(({ elements: [first] }) => first?.raw === "^")) {
      const search = this.#split(entry, entry);
      search.other = this.#read(ANY_CHARACTER, search, false);
      entry = search;
    }
    return {
      entry,
      size: this.#size,
      characterSets: [...this.#characterSets.values()],
      registers: this.#offsets.map(() => UNSET),
      looksAround: this.#looksAround,
      needsRegisters: this.#needsRegisters,
    };
  }

  #alternatives(
    { alternatives }: { alternatives: AST.Alternative[] },
    next: Instruction,
    backward: boolean,
  ): Instruction {
    const prepend = (rest: Instruction, element: AST.Element): Instruction => this.#element(element, rest, backward);
    return alternatives
      .map(({ elements }) => (backward ? elements.reduce(prepend, next) : elements.reduceRight(prepend, next)))
      .reduceRight((later, earlier) => this.#split(earlier, later));
  }

  #element(node: AST.Element, next: Instruction, backward: boolean): Instruction {
    switch (node.type) {
      case "Assertion":
        return this.#assertion(node, next);
      case "Quantifier":
        return this.#repeat(node, next, backward);
      case "Group":
        return this.#alternatives(node, next, backward);
      case "CapturingGroup": {
        if (node.references.length === 0) return this.#alternatives(node, next, backward);
        const start = this.#registerOf(node);
        const note = (register: number, after: Instruction): Instruction =>
          this.#update((registers, position) => written(registers, register, position), after);
        const body = this.#alternatives(node, note(backward ? start : start + 1, next), backward);
        return note(backward ? start + 1 : start, body);
      }
      case "Backreference": {
        this.#needsRegisters = true;
        const register = this.#registerOf(node.resolved as AST.CapturingGroup);
        return { kind: "reference", id: this.#size++, next, register, backward };
      }
      default:
        return this.#read(node as OneCharacter, next, backward);
    }
  }

  #assertion(node: AST.Assertion, next: Instruction): Instruction {
    const id = this.#size++;
    switch (node.kind) {
      case "start":
        return { kind: "edge", id, next, holds: (before) => before === NO_CHARACTER };
      case "end":
        return { kind: "edge", id, next, holds: (_, after) => after === NO_CHARACTER };
      case "word": {
        const { negate } = node;
        return { kind: "edge", id, next, holds: (before, after) => (isWord(before) === isWord(after)) === negate };
      }
      default: {
        this.#looksAround = true;
        const body = this.#alternatives(node, this.#match(), node.kind === "lookbehind");
        return { kind: "look", id, next, body, negate: node.negate };
      }
    }
  }

  #repeat(node: AST.Quantifier, next: Instruction, backward: boolean): Instruction {
    if (!this.writesOutRepeats && copiesOf(node) > 1) return this.#countedRepeat(node, next, backward);
    const optional = (after: Instruction): Instruction => this.#round(node, after, backward, () => false);
    let entry = next;
    if (Number.isFinite(node.max)) {
      for (let count = node.min; count < node.max; count++) entry = this.#choice(node, optional(entry), next);
    } else {
      entry = this.#loop(node, optional, next);
    }
    for (let count = 0; count < node.min; count++) entry = this.#round(node, entry, backward, () => true);
    return entry;
  }

  #countedRepeat(node: AST.Quantifier, next: Instruction, backward: boolean): Instruction {
    this.#needsRegisters = true;
    const { min, max } = node;
    const counter = this.#registerOf(node) + 1;
    const countIn = (registers: Registers): number => registers[counter] as number;
    const round = (after: Instruction): Instruction =>
      this.#update(
        (registers) => (countIn(registers) < max ? written(registers, counter, countIn(registers) + 1) : undefined),
        this.#round(node, after, backward, (registers) => countIn(registers) <= min),
      );
    const exit = this.#update((registers) => (countIn(registers) >= min ? registers : undefined), next);
    return this.#update((registers) => written(registers, counter, 0), this.#loop(node, round, exit));
  }

  /** As in JavaScript, a round forgets what the groups inside it captured, and an optional one must read something. */
  #round(
    node: AST.Quantifier,
    next: Instruction,
    backward: boolean,
    isRequired: (registers: Registers) => boolean,
  ): Instruction {
    const { element } = node;
    if (element.type.startsWith("Character")) return this.#element(element, next, backward);
    const { start, end } = element;
    const offsets = this.#offsets;
    const began = this.#registerOf(node);
    const begin: Update = (registers, position) =>
      offsets.map((offset, register) => {
        if (register === began) return position;
        return offset >= start && offset < end ? UNSET : (registers[register] as number);
      });
    const finish: Update = (registers, position) =>
      registers[began] !== position || isRequired(registers) ? registers : undefined;
    return this.#update(begin, this.#element(element, this.#update(finish, next), backward));
  }

  #loop(node: AST.Quantifier, round: (after: Instruction) => Instruction, exit: Instruction): Instruction {
    const loop = this.#split(exit, exit);
    loop[node.greedy ? "next" : "other"] = round(loop);
    return loop;
  }

  #choice({ greedy }: AST.Quantifier, more: Instruction, exit: Instruction): Instruction {
    return greedy ? this.#split(more, exit) : this.#split(exit, more);
  }

  #registerOf(node: AST.Quantifier | AST.CapturingGroup): number {
    if (!this.#registers.has(node)) {
      this.#registers.set(node, this.#offsets.length);
      // A repeat's own registers lie just past what it repeats, so that its rounds do not reset them.
      const offset = node.type === "Quantifier" ? node.element.end : node.start;
      this.#offsets.push(offset, offset);
    }
    return this.#registers.get(node) as number;
  }

  #read(node: OneCharacter, next: Instruction, backward: boolean): Instruction {
    const characters = this.#characterSets.get(node.raw) ?? new Characters(node);
    this.#characterSets.set(node.raw, characters);
    return { kind: "read", id: this.#size++, next, characters, backward };
  }

  #split(next: Instruction, other: Instruction): Extract<Instruction, { kind: "split" }> {
    return { kind: "split", id: this.#size++, next, other };
  }

  #update(update: Update, next: Instruction): Instruction {
    return { kind: "update", id: this.#size++, next, update };
  }

  #match(): Instruction {
    return { kind: "match", id: this.#size++ };
  }
}
