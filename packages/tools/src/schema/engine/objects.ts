// The keywords that apply subschemas to an object's members or names.
import { owns } from "@mcp-schema/core/internal";
import type { SchemaNode } from "../node.js";
import { unevaluatedKeyTest } from "./applying.js";
import { type Check, checkOn, memberPasses, passes, type Test } from "./check.js";
import type { Evaluation } from "./evaluation.js";
import { OBJECT, STRING } from "./json-types.js";

interface Property {
  readonly name: string;
  readonly check: Check;
  /** 1 if it is required, so that a sum counts them. */
  readonly required: number;
  /** The next one in the schema. */
  following: Property | undefined;
}

/** `properties`, `required` and, where there are no patterns, `additionalProperties`, in one pass over the keys. */
export function propertiesCheck(node: SchemaNode, evaluation: Evaluation): Check | undefined {
  const { run } = evaluation;
  const additional = node.patternProperties.size === 0 ? node.additionalProperties : undefined;
  if (node.properties.size === 0 && !additional) return requiredCheck(node, evaluation);

  const required = new Set(node.assertions.required);
  const others = evaluation.memberCheck(additional);
  const byName = new Map<string, Property>();
  let first: Property | undefined;
  let last: Property | undefined;
  for (const name of new Set([...node.properties.keys(), ...required])) {
    const check = evaluation.memberCheck(node.properties.get(name) ?? additional);
    const property: Property = { name, check, required: Number(required.has(name)), following: undefined };
    byName.set(name, property);
    if (last) last.following = property;
    first ??= property;
    last = property;
  }

  const requiredCount = required.size;
  const test: Test = (object) => {
    let keys = 0;
    let found = 0;
    // Keys tend to come in the schema's order, and then need no lookup.
    let expected = first;
    for (const key in object) {
      if (!owns(object, key)) {
        // What a program has added to every object is ignored. An object that inherits other keys is not plain.
        if (key in Object.prototype) continue;
        return false;
      }
      const property = expected !== undefined && expected.name === key ? expected : byName.get(key);
      if (!memberPasses(property === undefined ? others : property.check, object[key], object, key)) {
        // The loop has listed every key, however soon it ends.
        run.keysOf(object);
        return false;
      }
      keys++;
      if (property === undefined) continue;
      found += property.required;
      expected = property.following;
    }
    run.budget.spendOnKeys(keys);
    return found === requiredCount;
  };
  return checkOn(OBJECT, test, OBJECT);
}

/** For a node that describes no property, and so need not go through the keys. */
function requiredCheck({ assertions: { required } }: SchemaNode, { run }: Evaluation): Check | undefined {
  if (!required) return undefined;
  return checkOn(OBJECT, (object) => {
    run.budget.spend(required.length / 4);
    return required.every((key) => Object.hasOwn(object, key));
  });
}

/** `patternProperties`, with the `additionalProperties` beside it. */
export function patternPropertiesCheck(node: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (node.patternProperties.size === 0) return undefined;
  return enteringCheck(evaluation, (object) =>
    evaluation.run.keysOf(object).every((key) => {
      const children = evaluation.schemasFor(node, key) ?? [];
      const declared = node.properties.get(key);
      return children.every((child) => child === declared || evaluation.acceptsMember(child, object, key));
    }),
  );
}

export function propertyNamesCheck({ propertyNames }: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (!propertyNames) return undefined;
  const check = evaluation.memberCheck(propertyNames);
  const isAllowed = (key: string): boolean => passes(check, key, STRING);
  return checkOn(OBJECT, (object) => (check.certain & STRING) !== 0 || evaluation.run.keysOf(object).every(isAllowed));
}

export function dependentSchemasCheck({ dependentSchemas }: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (dependentSchemas.size === 0) return undefined;
  const dependents = [...dependentSchemas];
  return enteringCheck(evaluation, (object) => {
    evaluation.run.budget.spend(dependents.length / 4);
    return dependents.every(([key, dependent]) => !Object.hasOwn(object, key) || evaluation.accepts(dependent, object));
  });
}

export function unevaluatedPropertiesCheck(node: SchemaNode, evaluation: Evaluation): Check | undefined {
  const rest = node.unevaluatedProperties;
  if (!rest) return undefined;
  return enteringCheck(evaluation, (object) => {
    const isUnevaluated = unevaluatedKeyTest(node, object, evaluation);
    return evaluation.run
      .keysOf(object)
      .every((key) => !isUnevaluated(key) || evaluation.acceptsMember(rest, object, key));
  });
}

function enteringCheck({ run }: Evaluation, test: Test): Check {
  return checkOn(OBJECT, run.branching(test), OBJECT);
}
