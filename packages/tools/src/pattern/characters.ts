import type { AST } from "@eslint-community/regexpp";
import type { Budget } from "../schema/budget.js";

/** Stands for the character before the start of a text, and after its end. */
export const NO_CHARACTER = -1;
export const ASCII_SIZE = 128;
export const LAST_CODE_POINT = 0x10ffff;

const STEPS_TO_SCAN_A_PROPERTY = 5000;

export type OneCharacter = AST.Character | AST.CharacterSet | AST.CharacterClass;

/** By source, for `.`, `\s`, `\p{L}` and the like, of which there is a fixed number. JavaScript knows their members. */
const namedSets = new Map<string, { readonly member: RegExp; edges?: number[] }>();

function namedSet(source: string): { readonly member: RegExp; edges?: number[] } {
  const set = namedSets.get(source) ?? { member: new RegExp(source, "u") };
  namedSets.set(source, set);
  return set;
}

export function isWord(codePoint: number): boolean {
  const letter = codePoint | 0x20;
  return (letter >= 0x61 && letter <= 0x7a) || (codePoint >= 0x30 && codePoint <= 0x39) || codePoint === 0x5f;
}

/** What a literal, an escape, a dot or a class matches. */
export class Characters {
  readonly #ranges: [first: number, last: number][] = [];
  readonly #named: string[] = [];
  readonly #isNegated: boolean;
  readonly #ascii: (boolean | undefined)[] = [];

  constructor(node: OneCharacter) {
    this.#isNegated = node.type === "CharacterClass" && node.negate;
    for (const part of node.type === "CharacterClass" ? node.elements : [node]) {
      if (part.type === "Character") this.#ranges.push([part.value, part.value]);
      else if (part.type === "CharacterClassRange") this.#ranges.push([part.min.value, part.max.value]);
      else this.#named.push(part.raw);
    }
  }

  has(codePoint: number, budget: Budget): boolean {
    if (codePoint >= ASCII_SIZE) return this.#lookUp(codePoint, budget);
    this.#ascii[codePoint] ??= this.#lookUp(codePoint, budget);
    return this.#ascii[codePoint];
  }

  /** The code points at which membership may change. */
  edges(budget: Budget): number[] {
    budget.spend(this.#ranges.length / 4);
    const ofRanges = this.#ranges.flatMap(([first, last]) => [first, last + 1]);
    return [...ofRanges, ...this.#named.flatMap((source) => edgesOf(source, budget))];
  }

  #lookUp(codePoint: number, budget: Budget): boolean {
    budget.spend(this.#ranges.length / 16 + this.#named.length / 2);
    const isListed =
      this.#ranges.some(([first, last]) => codePoint >= first && codePoint <= last) ||
      this.#named.some((source) => namedSet(source).member.test(String.fromCodePoint(codePoint)));
    return isListed !== this.#isNegated;
  }
}

function edgesOf(source: string, budget: Budget): number[] {
  const isProperty = source.endsWith("}");
  budget.spend(isProperty ? STEPS_TO_SCAN_A_PROPERTY : 1);
  const set = namedSet(source);
  if (!set.edges) {
    set.edges = [];
    // Only a property tells characters beyond U+FFFF apart.
    for (let codePoint = 0; codePoint <= (isProperty ? LAST_CODE_POINT : 0xffff); codePoint++) {
      const isInside = set.edges.length % 2 === 1;
      if (set.member.test(String.fromCodePoint(codePoint)) !== isInside) set.edges.push(codePoint);
    }
  }
  return set.edges;
}
