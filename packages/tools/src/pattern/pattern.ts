import type { AST } from "@eslint-community/regexpp";
import type { Budget } from "../schema/budget.js";
import { Automaton } from "./automaton.js";
import { backtrack } from "./backtrack.js";
import { compile } from "./program.js";
import { parse, toUnicodeSyntax } from "./syntax.js";

/** Up to how many instructions repeats are written out, in one pattern and in all of a schema's. */
const MAX_SIZE = 20_000;
const MAX_TOTAL_SIZE = 200_000;

export interface Pattern {
  /** Why it is not run, if it is not. */
  readonly obstacle?: string;
  /** The automaton that runs it, unless it needs backtracking. */
  automaton(budget: Budget): Automaton | undefined;
  /** Undefined if it is not run. */
  test(text: string, budget: Budget): boolean | undefined;
}

interface Matcher {
  test(text: string, budget: Budget): boolean;
}

const UNREADABLE: Pattern = {
  obstacle: 'JavaScript cannot read it with the "u" flag',
  automaton: () => undefined,
  test: () => undefined,
};

/** The patterns of one schema. JavaScript's own engine can take any time, so it runs none unless they are trusted. */
export class Patterns {
  readonly #bySource = new Map<string, Pattern>();
  #size = 0;

  constructor(readonly trusted: boolean) {}

  /** `source` is a regular expression. */
  get(source: string): Pattern {
    let pattern = this.#bySource.get(source);
    if (!pattern) {
      const readable = toUnicodeSyntax(source);
      pattern = readable === undefined ? UNREADABLE : this.#compiledOnFirstUse(readable);
      this.#bySource.set(source, pattern);
    }
    return pattern;
  }

  #compiledOnFirstUse(source: string): Pattern {
    let matcher: Matcher | undefined;
    const matcherFor = (budget: Budget): Matcher => (matcher ??= this.#matcherOf(source, budget));
    return {
      automaton(budget) {
        const found = matcherFor(budget);
        return found instanceof Automaton ? found : undefined;
      },
      test: (text, budget) => matcherFor(budget).test(text, budget),
    };
  }

  #matcherOf(source: string, budget: Budget): Matcher {
    budget.spend(source.length);
    const parsed = parse(source);
    const program = compile(parsed, Math.min(MAX_SIZE, MAX_TOTAL_SIZE - this.#size));
    this.#size += program.size;
    if (!program.looksAround && !program.needsRegisters) return new Automaton(program);
    if (this.trusted) return new RegExp(source, "u");
    const conditions = program.needsRegisters ? undefined : conditionsOf(parsed);
    if (!conditions) return { test: (text, left) => backtrack(program, text, left) };
    const parts = conditions.map(({ source: part, negate }) => ({ matcher: this.#matcherOf(part, budget), negate }));
    return { test: (text, left) => parts.every(({ matcher, negate }) => matcher.test(text, left) !== negate) };
  }
}

/**
 * Most look-aheads stand at the start, as in `^(?!\.)(?=.*\d)\S+$`. Each is then a pattern of its own that the text
 * must match or must not, and so is the rest. Automata run those many times faster than backtracking runs the whole.
 */
function conditionsOf({ alternatives, raw }: AST.Pattern): { source: string; negate: boolean }[] | undefined {
  const [first, ...elements] = alternatives[0]?.elements ?? [];
  if (alternatives.length > 1 || first?.raw !== "^") return undefined;
  const conditions = [];
  let rest = first.end;
  for (const element of elements) {
    if (element.type !== "Assertion" || element.kind !== "lookahead") break;
    conditions.push({ source: `^(?:${element.raw.slice("(?=".length)}`, negate: element.negate });
    rest = element.end;
  }
  return conditions.length > 0 ? [...conditions, { source: `^${raw.slice(rest)}`, negate: false }] : undefined;
}
