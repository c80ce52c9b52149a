import { RE2JS } from "re2js";
import type { Budget } from "./budget.js";

const maxSourceLength = 4096;
const maxTextLength = 1 << 20;

// RE2 and JavaScript disagree on whether these are white space, and on whether a dot matches them.
const disputedText = /[^\S \t\n\f]/;
const disputedSyntax = /\\s|\./i;

/** A `pattern` run by RE2, whose time is linear, in place of the backtracking engine of JavaScript. */
export class Pattern {
  #compiled: RE2JS | null | undefined;

  constructor(readonly source: string) {}

  /** Undefined where RE2 cannot give JavaScript's answer, as for look-arounds and back-references. */
  test(text: string, budget: Budget): boolean | undefined {
    if (this.#compiled === undefined) {
      this.#compiled = compile(this.source);
      budget.spend(this.#compiled?.programSize() ?? 0);
    }
    if (!this.#compiled || text.length > maxTextLength) return undefined;
    if (disputedSyntax.test(this.source) && disputedText.test(text)) return undefined;
    budget.spend(1 + (text.length * this.#compiled.programSize()) / 256);
    return this.#compiled.test(text);
  }
}

function compile(source: string): RE2JS | null {
  // The engines also read an empty class and "[:" inside a class differently.
  if (source.length > maxSourceLength || /\[\^?\]|\[:/.test(source)) return null;
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source));
  } catch {
    return null;
  }
}

/** Whether JavaScript accepts it, with or without the `u` flag: schemas in use rely on either. */
export function isRegExp(source: string): boolean {
  return ["u", ""].some((flags) => {
    try {
      return Boolean(new RegExp(source, flags));
    } catch {
      return false;
    }
  });
}
