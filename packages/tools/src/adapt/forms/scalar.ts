import { listOf, type Members, objectOf } from "../../schema/members.js";
import type { SchemaNode } from "../../schema/node.js";
import { type Case, constraintsOf, isScalar } from "../cases.js";
import { constrained, isCarried } from "../keywords.js";
import { noteOn } from "../notes.js";
import { type Context, type Form, orAbsent, plain } from "./form.js";
import { withTypeList } from "./type-list.js";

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

/** A scalar of one type stays as it is written, if the host takes that. Most properties are such. */
export function unchangedScalar(each: Case, nullIsAbsent: boolean, context: Context): Form | undefined {
  const { kind, nodes, values } = each;
  if (nodes.length !== 1 || !isScalar(each) || kind === "null") return undefined;
  const { source, assertions } = nodes[0] as SchemaNode;
  const isSimple = (keyword: string): boolean =>
    keyword === "type" || keyword === "enum" || constraintsOf[kind].includes(keyword) || isCarried(keyword);
  if (typeof assertions.type !== "string" || !Object.keys(source).every(isSimple)) return undefined;
  if (values?.length !== assertions.enum?.length) return undefined;
  const schema = nullIsAbsent ? withTypeList([source as Members, { type: "null" }]) : (source as Members);
  if (!schema || context.host.refusedIn(schema).length > 0) return undefined;
  if (values && !context.takeEnum(values.length + 1)) return undefined;
  context.budget.spend(JSON.stringify(schema).length / 4);
  return nullIsAbsent ? orAbsent(schema) : plain(schema);
}

function allowsOnlyIntegers({ nodes, values }: Case): boolean {
  const types = nodes.map(({ assertions }) => assertions.type).filter((type) => type !== undefined);
  return types.length > 0 ? types.some((names) => !names.includes("number")) : !!values?.every(Number.isInteger);
}
