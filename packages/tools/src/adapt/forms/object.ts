import { canonical, isObject, valueAt } from "@mcp-schema/core/internal";
import { entriesOf, type Members, objectOf, write } from "../../schema/members.js";
import { accepts, isAnything, type Position, positionOf } from "../cases.js";
import { constrained } from "../keywords.js";
import { unusedName } from "../names.js";
import { objectNotes } from "../object-notes.js";
import { areApart, type Group, groupOf, type Outline, saysNothing } from "../outline.js";
import { ANY, type Context, type Form, Misfit, memberFromModel, plain, within } from "./form.js";
import { mapForm, writeOnce } from "./map.js";

interface Property {
  readonly form: Form;
  /** False for a value that only a case which does not describe the property lets pass. Such a value is left out. */
  holds(value: unknown): boolean;
}

const REST_DESCRIPTION = "Any further properties, each with its name as the key.";

/**
 * An object with each property that any case of the group names. Other properties, if they matter, stay among them where
 * the host allows that, and otherwise go in a list of their own. An object that has only such properties is that list.
 */
export function objectForm(group: Group, isRoot: boolean, context: Context): Form {
  const { host } = context;
  const cases = group.outlines.map((outline) => outline.case);
  const declared = new Map<string, Property>();
  for (const name of group.names) {
    const property = declaredProperty(group, name, context);
    if (property) declared.set(name, property);
  }
  const rest = restProperty(group, context);
  const restList = rest && listsRest(group, context) ? listOfRest(group, rest, context) : undefined;
  const notes = objectNotes(group);
  if (restList && group.names.size === 0 && !isRoot) {
    return { ...restList, schema: constrained(restList.schema, cases, notes, context) };
  }
  if (!rest && host.closesObjects) reportLoss(group, context);

  const restKey = unusedName("other_properties", group.names);
  const properties = objectOf([...declared].map(([name, { form }]) => [name, form.schema]));
  if (restList) properties[restKey] = { ...restList.schema, description: REST_DESCRIPTION };
  const required = host.requiresEveryProperty
    ? Object.keys(properties)
    : [...group.required].filter((name) => declared.has(name));
  const isClosed = host.closesObjects || group.outlines.every((outline) => outline.rest.length === 0);
  const schema = objectOf([
    ["type", "object"],
    ["properties", isRoot || host.closesObjects || declared.size > 0 || restList ? properties : undefined],
    ["required", required.length > 0 || host.requiresEveryProperty ? required : undefined],
    ["additionalProperties", host.takes("additionalProperties") ? !isClosed && rest?.form.schema : undefined],
  ]);
  const nullWhenAbsent = host.requiresEveryProperty
    ? [...declared.keys()].filter((name) => !group.required.has(name))
    : [];
  const other = rest?.form ?? ANY;
  const formOf = (name: string): Form => declared.get(name)?.form ?? (restList ? ANY : other);

  return {
    schema: constrained(schema, cases, notes, context),
    isPlain: !restList && other.isPlain && [...declared.values()].every(({ form }) => form.isPlain),
    toModel(value) {
      const written: Members = {};
      const others: Members = {};
      for (const name of nullWhenAbsent) write(written, name, null);
      for (const [name, member] of entriesOf(value as object)) {
        const property = declared.get(name) ?? (group.names.has(name) ? undefined : rest);
        if (!property) {
          if (!host.closesObjects && !restList) write(written, name, member);
        } else if (!property.holds(member)) {
        } else if (restList && property === rest) write(others, name, member);
        else write(written, name, property.form.toModel(member));
      }
      if (restList && (host.requiresEveryProperty || Object.keys(others).length > 0))
        written[restKey] = restList.toModel(others);
      return written;
    },
    fromModel(written) {
      if (!isObject(written)) return written;
      const value: Members = {};
      for (const name of Object.keys(written)) {
        const member = restList && name === restKey ? undefined : memberFromModel(formOf(name), written, name);
        if (member !== undefined) write(value, name, member);
      }
      if (!restList || written[restKey] === undefined || written[restKey] === null) return value;
      const others = memberFromModel(restList, written, restKey);
      if (!isObject(others)) throw new Misfit("wrong_type", "expected a list of keys and values", [restKey]);
      for (const [name, member] of entriesOf(others)) writeOnce(value, name, member, [restKey]);
      return value;
    },
    locate(written, name) {
      const listed = restList && within(restKey, restList.locate(valueAt(written, [restKey]), name));
      const isListed = listed && listed.path.length > 1 && valueAt(written, listed.path) !== undefined;
      return isListed ? listed : { path: [name], form: formOf(name) };
    },
  };
}

function declaredProperty(group: Group, name: string, context: Context): Property | undefined {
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
    silent.case.nodes.some(({ oneOf }) => oneOf.length > 1) &&
    [...declaring.required].every((other) => other !== name && silent.required.has(other)) &&
    !areApart(groupOf([silent]), groupOf([declaring]))
  );
}

function restProperty({ outlines }: Group, context: Context): Property | undefined {
  const positions = outlines.flatMap(({ keepsRest, rest }) => (keepsRest ? rest : []));
  const isPartial = outlines.some(({ keepsRest, rest }) => !keepsRest && rest.length > 0);
  return positions.length > 0 ? propertyOf(positions, isPartial, false, context) : undefined;
}

function propertyOf(all: readonly Position[], isPartial: boolean, nullIsAbsent: boolean, context: Context): Property {
  const { validator } = context;
  const textOf = ({ nodes, cases }: Position): string =>
    canonical([
      nodes.map(({ source }) => source),
      cases.map(({ maybe, isCompared }) => [maybe.map(({ pointer }) => pointer), isCompared]),
    ]);
  // The members of a union often declare a property in the same words.
  const positions = all.length > 1 ? [...new Map(all.map((position) => [textOf(position), position])).values()] : all;
  return {
    form: context.formOf(positions, nullIsAbsent),
    holds: (value) => !isPartial || positions.some(({ nodes }) => accepts(validator, nodes, value)),
  };
}

/** Whether undeclared properties go in a list. An object can hold them if it is open and need not say what they are. */
export function listsRest({ outlines }: Group, { host }: Context): boolean {
  if (host.closesObjects) return true;
  const isUntyped = ({ cases }: Position): boolean => isAnything(cases);
  return (
    !host.takes("additionalProperties") && !outlines.every(({ keepsRest, rest }) => !keepsRest || rest.every(isUntyped))
  );
}

function listOfRest({ outlines }: Group, rest: Property, context: Context): Form {
  const names = outlines.map(({ case: { nodes } }) => {
    const rules = { nodes: nodes.flatMap(({ propertyNames }) => propertyNames ?? []), maybe: [], isCompared: false };
    return {
      nodes: rules.nodes,
      cases: positionOf(rules, context.budget).cases.filter(({ kind }) => kind === "string"),
    };
  });
  return mapForm(
    names.some(({ nodes }) => nodes.length === 0) ? plain({ type: "string" }) : context.formOf(names),
    rest.form,
    context,
  );
}

function reportLoss({ outlines }: Group, { report }: Context): void {
  for (const node of outlines.flatMap(({ rest, case: { nodes } }) => (rest.length > 0 ? nodes : []))) {
    const invitation = [node.additionalProperties, node.unevaluatedProperties].find(
      (each) => each && saysNothing(each),
    );
    if (invitation) report(invitation.pointer, "lost", "the model cannot send properties other than the declared ones");
  }
}
