import type { Kind } from "../../schema/branches.js";
import type { KindRules } from "../gap.js";
import { arrayRules } from "./arrays.js";
import { numberRules } from "./numbers.js";
import { objectRules } from "./objects.js";
import { stringRules } from "./strings.js";

/** Booleans and null need none: their values are tried one by one. */
export const RULES: Readonly<Partial<Record<Kind, KindRules>>> = {
  array: arrayRules,
  number: numberRules,
  object: objectRules,
  string: stringRules,
};
