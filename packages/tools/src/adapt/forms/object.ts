import { isObject, valueAt } from "@mcp-schema/core/internal";
import { entriesOf, type Members, merged, objectOf, write } from "../../schema/members.js";
import { accepts, isAnything, type Position, positionOf, saysSomething } from "../cases.js";
import { type Group, isExclusive } from "../groups.js";
import { constrained } from "../keywords.js";
import { unusedName } from "../names.js";
import { objectNotes } from "../object-notes.js";
import { ANY, type Context, type Form, Misfit, memberFromModel, plain, within } from "./form.js";
import { mapForm, writeOnce } from "./map.js";
import { declaredProperty, type Property, restProperty } from "./property.js";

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
  // The keys of a list have a schema of their own.
  const notes = objectNotes(group, !!rest && !restList);
  if (restList && group.names.size === 0 && !isRoot) {
    return { ...restList, schema: constrained(restList.schema, cases, notes, context, false) };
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
  const other = restList ? ANY : (rest?.form ?? ANY);
  const formOf = (name: string): Form => declared.get(name)?.form ?? other;
  const nullWhenAbsent = host.requiresEveryProperty
    ? [...declared.keys()].filter((name) => !group.required.has(name))
    : [];

  function keptOf(value: object): [string, unknown][] {
    const entries = entriesOf(value);
    const kept = entries.filter(([name, member]) => (declared.get(name) ?? rest)?.holds(member) ?? !host.closesObjects);
    if (kept.length === entries.length || !group.outlines.some(isExclusive)) return kept;
    // Without what was left out, a second member of the `oneOf` may match. Then only the first one's properties stay.
    const matching = (object: object) =>
      group.outlines.find((outline) => accepts(context.validator, outline.case.nodes, object));
    const member = matching(objectOf(kept)) ? undefined : matching(value);
    return member ? kept.filter(([name]) => member.names.has(name)) : kept;
  }

  const form: Form = {
    schema: constrained(schema, cases, notes, context, !restList),
    isPlain: other.isPlain && [...declared.values()].every(({ form }) => form.isPlain),
    toModel(value) {
      const written: Members = {};
      for (const [name, member] of keptOf(value as object)) write(written, name, formOf(name).toModel(member));
      for (const name of nullWhenAbsent) if (!Object.hasOwn(written, name)) write(written, name, null);
      return written;
    },
    fromModel(written) {
      if (!isObject(written)) return written;
      const value: Members = {};
      for (const name of Object.keys(written)) {
        const member = memberFromModel(formOf(name), written, name);
        if (member !== undefined) write(value, name, member);
      }
      return value;
    },
    locate: (_, name) => ({ path: [name], form: formOf(name) }),
  };
  return restList ? withRestList(form, declared, restKey, restList, host.requiresEveryProperty) : form;
}

/** Moves the properties that are not `declared` into the list under `key`, and back. */
function withRestList(
  form: Form,
  declared: ReadonlyMap<string, unknown>,
  key: string,
  list: Form,
  isRequired: boolean,
): Form {
  return {
    schema: form.schema,
    isPlain: false,
    toModel(value) {
      const entries = entriesOf(form.toModel(value) as object);
      const others = entries.filter(([name]) => !declared.has(name));
      const listed = others.length > 0 || isRequired ? list.toModel(objectOf(others)) : undefined;
      return objectOf([...entries.filter(([name]) => declared.has(name)), [key, listed]]);
    },
    fromModel(written) {
      if (!isObject(written)) return written;
      const value = form.fromModel(merged(written, { [key]: undefined })) as Members;
      const others = memberFromModel(list, written, key) ?? {};
      if (!isObject(others)) throw new Misfit("wrong_type", "expected a list of keys and values", [key]);
      for (const [name, member] of entriesOf(others)) writeOnce(value, name, member, [key]);
      return value;
    },
    locate(written, name) {
      const listed = within(key, list.locate(valueAt(written, [key]), name));
      return listed.path.length > 1 && valueAt(written, listed.path) !== undefined
        ? listed
        : form.locate(written, name);
    },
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
    const rules = { nodes: nodes.flatMap(({ propertyNames }) => propertyNames ?? []), maybe: [], keepsAll: false };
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
      (each) => each && !saysSomething(each),
    );
    if (invitation) report(invitation.pointer, "lost", "the model cannot send properties other than the declared ones");
  }
}
