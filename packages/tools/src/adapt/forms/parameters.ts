import { quote } from "@mcp-schema/core";
import { childPointer, isObject, valueAt } from "@mcp-schema/core/internal";
import { entriesOf, type Members, merged, write } from "../../schema/members.js";
import { fitNames } from "../names.js";
import { type Context, type Form, Misfit } from "./form.js";
import { writeOnce } from "./map.js";

const lettersOf = (name: string): string => name.replace(/[^\p{L}\p{N}]/gu, "");

/** The root's form, with other names for the parameters whose own the host refuses. */
export function withParameterNames(root: Form, { host, report }: Context): Form {
  const { properties, required } = root.schema as { properties: Members; required?: string[] };
  if (!host.refusesParameterNames(properties)) return root;
  const names = Object.keys(properties);
  const fitted = fitNames(names, (name) => !host.refusesParameterNames({ [name]: {} }));
  const renamed = new Map(
    names.map((name, index) => [name, fitted[index] as string] as const).filter(([from, to]) => from !== to),
  );
  const original = new Map([...renamed].map(([from, to]) => [to, from]));
  const titled = merged(properties);
  for (const [from, to] of renamed) {
    // The new name may say nothing, as when the old one has no Latin letter.
    if (from && lettersOf(from) !== lettersOf(to))
      write(titled, from, merged({ title: from }, properties[from] as Members));
    report(childPointer("/inputSchema/properties", from), "renamed", `the model knows the parameter as ${quote(to)}`);
  }

  // An undeclared property that has one of the new names makes way by taking a "~", which no host allows in a declared one.
  const makesWay = (name: string): boolean => original.has(name.replace(/(?<!~)~+$/, ""));
  const toModel = (name: string): string => renamed.get(name) ?? (makesWay(name) ? `${name}~` : name);
  const fromModel = (name: string): string => original.get(name) ?? (makesWay(name) ? name.slice(0, -1) : name);
  const rename = (object: object, nameOf: (name: string) => string): Members => {
    const result: Members = {};
    for (const [name, member] of entriesOf(object)) writeOnce(result, nameOf(name), member, [name]);
    return result;
  };

  return {
    schema: merged(root.schema, { properties: rename(titled, toModel), required: required?.map(toModel) }),
    isPlain: false,
    toModel: (value) => rename(root.toModel(value) as object, toModel),
    fromModel(written) {
      const unnamed = isObject(written) ? rename(written, fromModel) : written;
      try {
        return root.fromModel(unnamed);
      } catch (error) {
        if (error instanceof Misfit && error.path.length > 0) error.path[0] = toModel(`${error.path[0]}`);
        throw error;
      }
    },
    locate(written, key) {
      const { path, form } = root.locate(isObject(written) ? rename(written, fromModel) : written, key);
      // A model may also have used the server's name.
      const isAsWritten = fromModel(key) === key && valueAt(written, [key]) !== undefined;
      return { path: path.map((name, index) => (index === 0 && !isAsWritten ? toModel(name) : name)), form };
    },
  };
}
