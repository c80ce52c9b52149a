import { isContainer, isEqual, isObject } from "@mcp-schema/core/internal";
import { parseExactly } from "../../repair/parse.js";
import { kindOf, type Nodes } from "../../schema/branches.js";
import type { Members } from "../../schema/members.js";
import { accepts, type Case, isAnything, isScalar } from "../cases.js";
import { distance } from "../groups.js";
import { annotated } from "../keywords.js";
import { ANY, type Context, type Form, orAbsent, plain } from "./form.js";
import { type Option, optionsOf } from "./options.js";
import { unionSchema } from "./union-schema.js";

/** The form of any value: one option for each way to write it. The annotations of `outer` stand on the whole. */
export function unionForm(cases: readonly Case[], outer: Nodes, nullIsAbsent: boolean, context: Context): Form {
  if (context.host.takesUntyped && !nullIsAbsent && isAnything(cases))
    return plain(annotated({}, outer, true, context));

  const options = optionsOf(cases, outer, nullIsAbsent, context);
  const isPlain = options.every(({ form }) => form.isPlain);
  const schema = annotated(unionSchema(options, outer, nullIsAbsent, context), outer, isPlain, context);
  if (isPlain && cases.every(isScalar)) return nullIsAbsent ? orAbsent(schema) : plain(schema);
  const writtenAs = (kind: string): Option[] => options.filter(({ written }) => written === kind);
  const [objects, [list], [text]] = [writtenAs("object"), writtenAs("array"), writtenAs("string")];
  const { validator, repair } = context;

  function optionWritten(written: unknown): Option | undefined {
    if (typeof written === "string") return text;
    if (Array.isArray(written)) return list;
    if (kindOf(written) !== "object") return undefined;
    const object = written as Members;
    return objects.length === 1
      ? objects[0]
      : (objects.find(({ key }) => key && Object.hasOwn(object, key)) ?? nearest(objects, object));
  }

  /** The options that take a value or, if none does, the nearest. */
  function optionsFor(value: unknown): Option[] {
    const candidates = options.filter((option) => option.cases.some(({ kind }) => kind === kindOf(value)));
    if (candidates.length < 2 || candidates.every((option) => option.cases.every(isScalar)))
      return candidates.slice(0, 1);
    const valid = candidates.filter((option) =>
      option.cases.some((each) => each.kind === kindOf(value) && accepts(validator, each.nodes, value)),
    );
    if (valid.length > 0) return valid.sort((a, b) => Number(!a.group) - Number(!b.group));
    return [(isObject(value) && nearest(candidates, value)) || (candidates[0] as Option)];
  }

  return {
    schema,
    isPlain: isPlain && !nullIsAbsent,
    toModel(value) {
      const fitting = optionsFor(value);
      let written = value;
      for (const option of fitting) {
        written = option.form.toModel(value);
        // An undeclared property must not make the object look like a wrapper.
        if (option.group) for (const { key } of objects) if (key) delete (written as Members)[key];
        // Declared properties read best, but a map or JSON text, where the schema allows one, loses nothing.
        if (option === fitting.at(-1) || isEqual(option.form.fromModel(written), value)) break;
      }
      return written;
    },
    fromModel(given) {
      if (given === null) return nullIsAbsent ? undefined : null;
      const parsed = repair && !text && !isPlain && typeof given === "string" ? parseExactly(given) : undefined;
      const written = isContainer(parsed) ? parsed : given;
      const form = optionWritten(written)?.form;
      return !form || form.isPlain ? written : form.fromModel(written);
    },
    locate: (written, key) => (optionWritten(written)?.form ?? ANY).locate(written, key),
  };
}

function nearest(options: readonly Option[], object: Members): Option | undefined {
  let best: Option | undefined;
  let least = Infinity;
  for (const option of options) {
    const faults = option.group ? distance(option.group, object) : Infinity;
    if (faults < least) [best, least] = [option, faults];
    if (least === 0) break;
  }
  return best;
}
