// The keywords that apply subschemas to the same value.
import type { SchemaNode } from "../node.js";
import { type Check, checkOn, newCheck, passes, type Test, typeCheck } from "./check.js";
import type { Evaluation } from "./evaluation.js";
import { ANY, CONTAINER, EACH_TYPE } from "./json-types.js";
import { type Branch, lookupFor } from "./lookup.js";
import type { Run } from "./run.js";

const STEPS_PER_PART = 1 / 4;

/** Passes what each of the checks passes, and tries them in order. */
export function allOf(checks: readonly Check[], run: Run): Check {
  if (checks.length === 1) return checks[0] as Check;
  const possible = checks.reduce((types, check) => types & check.possible, ANY);
  const parts = checks.filter(({ certain }) => (possible & ~certain) !== 0);
  let certain = possible;
  let enters = 0;
  let entersTwice = 0;
  for (const part of parts) {
    certain &= part.certain;
    entersTwice |= enters & part.enters & possible;
    enters |= part.enters;
  }
  const [first, second] = parts;
  if (!first) return typeCheck(possible);
  if (!second) return newCheck(possible, certain, enters, first.test);
  const steps = parts.length * STEPS_PER_PART;
  const test: Test = (value, type) => {
    run.budget.spend(steps);
    for (let index = 0; index < parts.length; index++) if (!passes(parts[index] as Check, value, type)) return false;
    return true;
  };
  return entersTwice
    ? newCheck(possible, certain, possible & CONTAINER & ~certain, run.branching(test))
    : newCheck(possible, certain, enters, test);
}

export function anyOfCheck({ anyOf }: SchemaNode, evaluation: Evaluation): Check | undefined {
  return unionCheck(anyOf, false, evaluation);
}

export function oneOfCheck({ oneOf }: SchemaNode, evaluation: Evaluation): Check | undefined {
  return unionCheck(oneOf, true, evaluation);
}

/** A value is held only to the branches that take its type. */
function unionCheck(nodes: readonly SchemaNode[], isExclusive: boolean, evaluation: Evaluation): Check | undefined {
  if (nodes.length === 0) return undefined;
  const { run } = evaluation;
  const all = nodes.map((node): Branch => ({ node, check: evaluation.checkOf(node) }));
  const tests: Test[] = [];
  let possible = 0;
  let certain = 0;
  let enters = 0;
  for (const type of EACH_TYPE) {
    const branches = all.filter(({ check }) => check.possible & type);
    const [first, second] = branches;
    if (!first) continue;
    possible |= type;
    if (branches.some(({ check }) => check.certain & type) && !(isExclusive && second)) {
      certain |= type;
    } else {
      tests[type] = second ? choiceTest(branches, type, isExclusive, run) : first.check.test;
      enters |= type & (second ? CONTAINER : first.check.enters);
    }
  }
  return newCheck(possible, certain, enters, (value, type) => {
    run.budget.spend(STEPS_PER_PART);
    return (tests[type] as Test)(value, type);
  });
}

function choiceTest(branches: readonly Branch[], type: number, isExclusive: boolean, run: Run): Test {
  const candidatesFor = lookupFor(
    branches.map(({ node, check }) => ({ node, check: run.entering(check) })),
    type,
  );
  const tryEach = run.branching((value) => {
    let matches = 0;
    for (const check of candidatesFor(value)) {
      run.budget.spend(STEPS_PER_PART);
      if (passes(check, value, type) && ++matches > Number(isExclusive)) return !isExclusive;
    }
    return matches > 0;
  });
  return (value) => {
    const candidates = candidatesFor(value);
    return candidates.length === 1 ? passes(candidates[0] as Check, value, type) : tryEach(value, type);
  };
}

export function notCheck({ not }: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (!not) return undefined;
  return checkOn(
    ANY,
    evaluation.run.branching((value) => !evaluation.accepts(not, value)),
    CONTAINER,
  );
}

export function conditionCheck({ condition }: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (!condition) return undefined;
  const test: Test = (value) => {
    const branch = evaluation.accepts(condition.test, value) ? condition.whenTrue : condition.whenFalse;
    return !branch || evaluation.accepts(branch, value);
  };
  return checkOn(ANY, evaluation.run.branching(test), CONTAINER);
}
