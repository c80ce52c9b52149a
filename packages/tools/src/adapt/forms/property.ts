// The form of one property of a group, whose cases may each say something else about it.
import { canonical } from "@mcp-schema/core/internal";
import { accepts, type Position } from "../cases.js";
import { type Group, isExclusive, overlap } from "../groups.js";
import type { Outline } from "../outline.js";
import type { Context, Form } from "./form.js";

export interface Property {
  readonly form: Form;
  /** False for a value that only a case which does not describe the property lets pass. Such a value is left out. */
  holds(value: unknown): boolean;
}

/** Undefined if no case allows it. */
export function declaredProperty(group: Group, name: string, context: Context): Property | undefined {
  const describes = (outline: Outline): boolean => outline.names.has(name) || outline.keepsRest;
  const describing = group.outlines.filter(describes);
  const silent = group.outlines.filter((outline) => !describes(outline) && outline.positionOf(name).cases.length > 0);
  const needed = silent.filter((outline) => describing.some((other) => decidesBetween(name, outline, other)));
  const positions = [...describing, ...needed]
    .map((outline) => outline.positionOf(name))
    .filter(({ cases }) => cases.length > 0);
  if (positions.length === 0) return undefined;
  const nullIsAbsent = context.host.requiresEveryProperty && !group.required.has(name);
  return propertyOf(positions, silent.length > needed.length, nullIsAbsent, context);
}

/** Whether, under `oneOf`, a value that `declaring` refuses for this property is all that keeps it from matching too. */
function decidesBetween(name: string, silent: Outline, declaring: Outline): boolean {
  return (
    isExclusive(silent) &&
    [...declaring.required].every((other) => other !== name && silent.names.has(other)) &&
    overlap(silent, declaring)
  );
}

/** That of the properties which no keyword names. Undefined if there are none, or they may be lost. */
export function restProperty({ outlines }: Group, context: Context): Property | undefined {
  const positions = outlines.flatMap(({ keepsRest, rest }) => (keepsRest ? rest : []));
  const isPartial = outlines.some(({ keepsRest, rest }) => !keepsRest && rest.length > 0);
  return positions.length > 0 ? propertyOf(positions, isPartial, false, context) : undefined;
}

function propertyOf(all: readonly Position[], isPartial: boolean, nullIsAbsent: boolean, context: Context): Property {
  const { validator } = context;
  const textOf = ({ nodes, cases }: Position): string =>
    canonical([
      nodes.map(({ source }) => source),
      cases.map(({ maybe, keepsAll }) => [maybe.map(({ pointer }) => pointer), keepsAll]),
    ]);
  // The members of a union often declare a property in the same words.
  const positions = all.length > 1 ? [...new Map(all.map((position) => [textOf(position), position])).values()] : all;
  return {
    form: context.formOf(positions, nullIsAbsent),
    holds: (value) => !isPartial || positions.some(({ nodes }) => accepts(validator, nodes, value)),
  };
}
