import { quote } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { entriesOf, type Members, objectOf, write } from "../../schema/members.js";
import { ANY, type Context, type Form, Misfit, memberFromModel, recordSchema } from "./form.js";

/** An object with names of the caller's choice, as a list of `{ key, value }`. */
export function mapForm(name: Form, value: Form, context: Context): Form {
  const entry: Form = {
    ...ANY,
    isPlain: false,
    fromModel(written) {
      if (isObject(written) && typeof written.key === "string" && Object.hasOwn(written, "value")) {
        return [written.key, memberFromModel(value, written, "value")];
      }
      throw new Misfit("wrong_type", 'expected an object with a string as "key", and a "value"');
    },
  };
  return {
    schema: { type: "array", items: recordSchema({ key: name.schema, value: value.schema }, context) },
    isPlain: false,
    toModel: (map) =>
      entriesOf(map as object).map(([key, member]) =>
        objectOf([
          ["key", key],
          ["value", value.toModel(member)],
        ]),
      ),
    fromModel(written) {
      if (!Array.isArray(written)) return written;
      const map: Members = {};
      for (const index of written.keys()) {
        const [key, member] = memberFromModel(entry, written, index) as [string, unknown];
        writeOnce(map, key, member, [index, "key"]);
      }
      return map;
    },
    locate(written, key) {
      if (!Array.isArray(written)) return ANY.locate(written, key);
      const index = written.findIndex((each) => each.key === key);
      return index < 0 ? { path: [], form: ANY } : { path: [`${index}`, "value"], form: value };
    },
  };
}

/** `path` is where the model wrote the key. */
export function writeOnce(object: Members, key: string, member: unknown, path: readonly (string | number)[]): void {
  if (Object.hasOwn(object, key))
    throw new Misfit("wrong_value", `the property ${quote(key)} is given twice`, [...path]);
  write(object, key, member);
}
