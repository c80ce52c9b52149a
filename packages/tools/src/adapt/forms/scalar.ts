import { listOf, type Members, objectOf } from "../../schema/members.js";
import type { Case } from "../cases.js";
import { constrained } from "../keywords.js";
import { noteOn } from "../notes.js";
import { type Context, type Form, plain } from "./form.js";

/** A string, number, boolean or null, which a model always writes as it is. Several cases each list their values. */
export function scalarForm(cases: readonly Case[], context: Context): Form {
  const { kind, nodes, values: listed } = cases[0] as Case;
  const isInteger = kind === "number" && cases.every(allowsOnlyIntegers);
  const type = isInteger ? "integer" : kind;
  if (!listed || kind === "null") return plain(constrained({ type }, cases, [], context));

  const values = listOf([...new Set(cases.flatMap((each) => each.values))]);
  context.budget.spend(JSON.stringify(values).length / 4);
  // One more, for the null that may join them.
  if (!context.takeEnum(values.length + 1))
    return plain(constrained({ type }, cases, [noteOn("enum", values)], context));
  const isConst =
    values.length === 1 && nodes.some(({ assertions }) => "const" in assertions) && context.host.takes("const");
  const schema: Members = objectOf([["type", type], isConst ? ["const", listed[0]] : ["enum", values]]);
  return plain(constrained(schema, cases, [], context));
}

function allowsOnlyIntegers({ nodes, values }: Case): boolean {
  const types = nodes.map(({ assertions }) => assertions.type).filter((type) => type !== undefined);
  return types.length > 0 ? types.some((names) => !names.includes("number")) : !!values?.every(Number.isInteger);
}
