import { limitsOf, type ParseOptions } from "../options.js";
import { guarded, safely } from "../outcome.js";
import { checkParsed } from "../read.js";
import { sourceOf } from "../source.js";
import { snapshot } from "./copy.js";
import { digitsIn, setDigits } from "./digits.js";
import { checkDuplicates, isJsonInput, type JsonInput, parseText, textOf } from "./parse.js";
import { scan } from "./scan.js";
import type { MutableJsonValue } from "./value.js";

/** Parses to a mutable plain value within the limits. Its big integers keep their digits for `stringify`. */
export function parseJson(input: JsonInput, options?: ParseOptions): MutableJsonValue {
  return guarded(() => {
    const limits = limitsOf(options);
    const text = textOf(input, limits);
    const parsed = parseText(text, limits.maxDepth);
    checkDuplicates(text, parsed, limits);
    if (checkParsed(parsed, limits.maxDepth).unsafe) scan(text, parsed, false);
    return parsed as MutableJsonValue;
  });
}

/** What a message says before it is decoded: text and bytes are parsed, to undefined if they are not JSON. */
export function peekJson(input: unknown, options?: ParseOptions): unknown {
  return isJsonInput(input) ? safely(() => parseJson(input, options)).value : input;
}

/** A mutable, plain, deep copy of a JSON value or record. Its big integers keep their digits for `stringify`. */
export function copyJson(value: unknown, options?: ParseOptions): MutableJsonValue {
  return guarded(() => snapshot(value, limitsOf(options).maxDepth) as MutableJsonValue);
}

/**
 * A mutable, plain copy of the top level of a record, or of an object or list. Unlike a spread, it keeps big integers'
 * digits and the keys that a record hides. Its members are the original's own: records stay records.
 */
export function shallowCopy(value: readonly unknown[]): unknown[];
export function shallowCopy(value: object): Record<string, unknown>;
export function shallowCopy(value: object): object {
  return guarded(() => {
    const source = sourceOf(value) ?? value;
    // A source's members are replaced by the record's, but for the hidden ones, which are frozen.
    const copy = Array.isArray(value) ? [...value] : { ...source, ...value };
    setDigits(copy, digitsIn(source));
    return copy;
  });
}
