import { ValidationError } from "./errors.js";
import { shareDigits } from "./json/digits.js";
import { scan } from "./json/scan.js";
import { UNLIMITED } from "./options.js";
import { BUILD, checkParsed, newPass, type Reader } from "./read.js";
import { issuesOf } from "./shape/explain.js";
import type { NamedShape } from "./shape/shape.js";

/** Hydrates plain JSON that nobody else holds, or gives undefined. `text` is what it was parsed from, if anything. */
export function tryHydrate(read: Reader, plain: unknown, maxDepth: number, text?: string): unknown {
  const pass = newPass(BUILD, UNLIMITED);
  const hydrated = read(plain, maxDepth, pass);
  if (pass.unsafe && hydrated !== undefined) {
    if (text) scan(text, plain, false);
    shareDigits(plain, hydrated);
  }
  return hydrated;
}

export function hydrate(definition: NamedShape, plain: unknown, maxDepth: number, text?: string): unknown {
  const hydrated = tryHydrate(definition.read, plain, maxDepth, text);
  if (hydrated !== undefined) return hydrated;
  checkParsed(plain, maxDepth);
  throw new ValidationError(issuesOf(definition, plain));
}
