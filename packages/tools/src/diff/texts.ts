import type { Automaton, State } from "../pattern/automaton.js";
import { LAST_CODE_POINT } from "../pattern/characters.js";
import type { Patterns } from "../pattern/pattern.js";
import { Budget } from "../schema/budget.js";
import type { Effort } from "./effort.js";

/** A text's length in code points, and the patterns that it must match and must not. */
export interface Wanted {
  readonly min: number;
  readonly max: number;
  readonly matching: readonly string[];
  readonly avoiding: readonly string[];
}

/** `null` where it is proven that there is no such text, and `undefined` where none was found. */
export type Found = string | null | undefined;

interface Visit {
  readonly states: readonly State[];
  readonly length: number;
  readonly text: string;
}

const MAX_LENGTH = 1_100_000;
const STEPS_OF_SEARCH = 100_000;
/** Of the characters that no pattern tells apart, the first of these stands for all. */
const READABLE = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.!/:@ ";

/** Finds the shortest text that is as wanted. That there is none is how one pattern is proven to include another. */
export class Texts {
  readonly #patterns: Patterns;
  readonly #effort: Effort;
  readonly #found = new Map<string, Found>();

  constructor(patterns: Patterns, effort: Effort) {
    this.#patterns = patterns;
    this.#effort = effort;
  }

  /** A pattern that cannot be followed is left out, so a text that is found must still be checked. */
  find({ min, max, matching, avoiding }: Wanted): Found {
    if (min > max || avoiding.some((source) => matching.includes(source))) return null;
    const key = JSON.stringify([min, max, matching, avoiding]);
    this.#effort.spend(1 + key.length / 64);
    if (this.#found.has(key)) return this.#found.get(key);
    const budget = new Budget(STEPS_OF_SEARCH);
    const automataOf = (sources: readonly string[]): Automaton[] =>
      sources.flatMap((source) => this.#patterns.get(source).automaton(budget) ?? []);
    let found: Found;
    try {
      found = search(automataOf(matching), automataOf(avoiding), min, max, budget);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    this.#found.set(key, found);
    this.#effort.spend(STEPS_OF_SEARCH - budget.steps);
    return found;
  }
}

/** Breadth first through all the automata at once. Past `min`, a longer way to the same states adds nothing. */
function search(
  musts: readonly Automaton[],
  mustNots: readonly Automaton[],
  min: number,
  max: number,
  budget: Budget,
): Found {
  const automata = [...musts, ...mustNots];
  if (automata.length === 0) return min > MAX_LENGTH ? undefined : "a".repeat(min);
  const alphabet = alphabetOf(automata, budget);
  const queue: Visit[] = [{ states: automata.map(({ start }) => start), length: 0, text: "" }];
  const seen = new Set<string>();
  for (const { states, length, text } of queue) {
    const isAsWanted = (each: Automaton, index: number): boolean =>
      each.accepts(states[index] as State, budget) === index < musts.length;
    if (length >= min && automata.every(isAsWanted)) return text;
    if (length >= max) continue;
    for (const codePoint of alphabet) {
      budget.spend(automata.length / 8);
      const next = automata.map((each, index) => each.step(states[index] as State, codePoint, budget));
      if (automata.some((each, index) => next[index] === (index < musts.length ? each.failed : each.matched))) continue;
      const key = `${Math.min(length + 1, min)} ${next.map(({ id }) => id)}`;
      if (seen.has(key)) continue;
      seen.add(key);
      budget.spend(1 / 2);
      queue.push({ states: next, length: length + 1, text: text + String.fromCodePoint(codePoint) });
    }
  }
  return null;
}

/** One character for each set of them that the automata treat alike. */
function alphabetOf(automata: readonly Automaton[], budget: Budget): number[] {
  const ascii = Array.from({ length: 0x81 }, (_, index) => (index + 0x20) % 0x81);
  const codePoints = new Set([...Array.from(READABLE, (character) => character.charCodeAt(0)), ...ascii]);
  for (const characters of automata.flatMap(({ program }) => program.characterSets)) {
    for (const edge of characters.edges(budget)) codePoints.add(Math.min(edge, LAST_CODE_POINT));
  }
  const byBehaviour = new Map<string, number>();
  for (const codePoint of codePoints) {
    budget.spend(automata.length / 8);
    const behaviour = automata.map((each) => each.classOf(codePoint, budget)).join();
    if (!byBehaviour.has(behaviour)) byBehaviour.set(behaviour, codePoint);
  }
  return [...byBehaviour.values()];
}
