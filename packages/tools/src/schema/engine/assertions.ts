// The keywords that judge a value without a subschema.
import { canonical, isContainer } from "@mcp-schema/core/internal";
import { stepsFor } from "../budget.js";
import { type Format, formatTest } from "../formats.js";
import { type Assertions, constantsOf, limitOf, type SchemaNode } from "../node.js";
import { codePointsIn, comparable, findRepeat, isMultiple, meteredCanonical } from "../values.js";
import { type Check, checkOn, newCheck, typeCheck } from "./check.js";
import type { Evaluation } from "./evaluation.js";
import { CONTAINER, INTEGER, LIST, NUMBER, namedTypes, OBJECT, STRING, typeOfExact } from "./json-types.js";
import type { Run } from "./run.js";

const STEPS_WITH_BIGINTS = 12;

/** Undefined for a keyword that asks nothing, or that is checked along with subschemas. */
export function assertionCheck(node: SchemaNode, keyword: keyof Assertions, evaluation: Evaluation): Check | undefined {
  const { run, patterns } = evaluation;
  const { assertions } = node;
  // A bigint, where a bound is beyond 2^53. JavaScript compares those with numbers exactly.
  const limit = comparable(limitOf(node, keyword)) as number;
  const lengthOf = (text: string): number => {
    run.budget.spendOn(text);
    return codePointsIn(text);
  };
  switch (keyword) {
    case "type": {
      const { type = [] } = assertions;
      const names = typeof type === "string" ? [type] : type;
      return typeCheck(names.reduce((types, name) => types | (namedTypes[name] as number), 0));
    }
    case "const":
    case "enum":
      return memberCheck(constantsOf(node, keyword), run);
    case "minimum":
      return checkOn(NUMBER, (value) => exactNumber(value, run) >= limit);
    case "maximum":
      return checkOn(NUMBER, (value) => exactNumber(value, run) <= limit);
    case "exclusiveMinimum":
      return checkOn(NUMBER, (value) => exactNumber(value, run) > limit);
    case "exclusiveMaximum":
      return checkOn(NUMBER, (value) => exactNumber(value, run) < limit);
    case "multipleOf":
      return checkOn(NUMBER, (value) => {
        if (!Number.isSafeInteger(value) || !Number.isSafeInteger(limit)) run.budget.spend(STEPS_WITH_BIGINTS);
        return isMultiple(value, limit);
      });
    // A code point is one or two units of `length`, so most texts need no counting.
    case "minLength":
      return checkOn(STRING, (text) => (text.length + 1) / 2 >= limit || lengthOf(text) >= limit);
    case "maxLength":
      return checkOn(STRING, (text) => text.length <= limit || lengthOf(text) <= limit);
    case "pattern": {
      const pattern = patterns.get(assertions.pattern as string);
      return checkOn(STRING, (text) => run.matches(pattern, text) !== false);
    }
    case "format": {
      const hasFormat = formatTest(assertions.format as Format);
      return checkOn(STRING, (text) => {
        run.budget.spend(4 + 8 * stepsFor(text));
        return hasFormat(text);
      });
    }
    case "minItems":
      return checkOn(LIST, (items) => items.length >= limit);
    case "maxItems":
      return checkOn(LIST, (items) => items.length <= limit);
    case "uniqueItems": {
      const test = run.branching((items) => !findRepeat(items, run.budget));
      return assertions.uniqueItems ? checkOn(LIST, test, LIST) : undefined;
    }
    case "minProperties":
      return checkOn(OBJECT, (object) => run.keysOf(object).length >= limit);
    case "maxProperties":
      return checkOn(OBJECT, (object) => run.keysOf(object).length <= limit);
    case "dependentRequired":
      return dependentRequiredCheck(Object.entries(assertions.dependentRequired ?? {}), run);
    default:
      return undefined;
  }
}

function memberCheck(members: readonly unknown[], run: Run): Check {
  const types = members.reduce((all: number, member) => all | typeOfExact(member), 0);
  const scalars = new Set(members.filter((member) => !isContainer(member)).map(comparable));
  const containers = new Set(members.filter(isContainer).map(canonical));
  const hasContainer = run.branching((value) => containers.has(meteredCanonical(value, run.budget)));
  return newCheck(types, 0, types & CONTAINER, (value, type) =>
    type & CONTAINER ? hasContainer(value, type) : scalars.has(type === INTEGER ? exactNumber(value, run) : value),
  );
}

function exactNumber(value: number | bigint, run: Run): number | bigint {
  const exact = comparable(value);
  if (typeof exact === "bigint") run.budget.spend(STEPS_WITH_BIGINTS);
  return exact;
}

function dependentRequiredCheck(dependencies: readonly [string, readonly string[]][], run: Run): Check {
  const steps = dependencies.flat(2).length / 4;
  return checkOn(OBJECT, (object) => {
    run.budget.spend(steps);
    const has = (key: string): boolean => Object.hasOwn(object, key);
    return dependencies.every(([present, needed]) => !has(present) || needed.every(has));
  });
}
