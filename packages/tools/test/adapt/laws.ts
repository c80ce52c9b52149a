// The four laws of `adaptTools`, with Ajv as the judge.
import { isDeepStrictEqual } from "node:util";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { toStrictJsonSchema } from "openai/lib/transform";
import { expect } from "vitest";
import { adaptTools, checkPortability, compileSchema } from "../../src/index.js";
import { anyValue, valueFor } from "./generators.js";

const options = {
  strict: false,
  validateFormats: false,
  validateSchema: false,
  ownProperties: true,
  meta: false,
  messages: false,
  code: { optimize: false },
};
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
// Ajv passes over a property named __proto__, and its comparisons read `constructor`.
const forAjv = (value) =>
  JSON.parse(JSON.stringify(value).replaceAll("__proto__", "__pruto__").replaceAll("constructor", "construktor"));

export function judge(schema) {
  const ajv = schema.$schema?.includes("draft-07") ? new Ajv(options) : new Ajv2020(options);
  ajv.addSchema(forAjv(schema), "root");
  return (value, path = []) => {
    const pointer = forAjv(path).map(
      (key) => `/${encodeURIComponent(`${key}`.replaceAll("~", "~0").replaceAll("/", "~1"))}`,
    );
    return ajv.getSchema(`root#${pointer.join("")}`)(forAjv(value));
  };
}

export const refusals = (tools, host) =>
  checkPortability(tools, { hosts: [host] }).filter(({ level, id }) => level === "refused" && id !== "too-many-tools");

/** The paths of the properties that were lost though a keyword describes or requires them, or that changed. */
function faultsOf(root, accepts, value, back) {
  const at = (path) => path.reduce((node, key) => node[key], root);
  const applying = (path, member) => {
    const schema = at(path);
    if (!isObject(schema)) return [];
    const under = (keyword) => Object.keys(schema[keyword] ?? {}).map((key) => [...path, keyword, key]);
    return [
      path,
      ...[
        ...(schema.$ref ? [schema.$ref.split("/").slice(1)] : []),
        ...under("allOf"),
        ...[...under("anyOf"), ...under("oneOf")].filter((branch) => accepts(member, branch)),
        ...["if", "then", "else"].map((keyword) => [...path, keyword]),
        ...under("dependentSchemas"),
      ].flatMap((next) => applying(next, member)),
    ];
  };
  const describing = (path, key, isList) => {
    const { properties = {}, patternProperties = {}, prefixItems, items } = at(path);
    if (isList && Array.isArray(items)) return [key in items ? [...path, "items", key] : [...path, "additionalItems"]];
    if (isList) return [prefixItems && key in prefixItems ? [...path, "prefixItems", key] : [...path, "items"]];
    const found = Object.keys(patternProperties)
      .filter((source) => new RegExp(source).test(key))
      .map((source) => [...path, "patternProperties", source]);
    if (Object.hasOwn(properties, key)) found.push([...path, "properties", key]);
    return found.length > 0 ? found : [[...path, "additionalProperties"]];
  };
  const saysSomething = (path) =>
    path.at(-2) === "properties" || Object.keys(at(path) ?? {}).some((keyword) => keyword !== "description");
  const compare = (paths, given, got, where) => {
    if (isDeepStrictEqual(given, got)) return [];
    if (typeof given !== "object" || !given || !got || Array.isArray(given) !== Array.isArray(got)) return [where];
    if (Object.keys(got).some((key) => !Object.hasOwn(given, key))) return [where];
    const all = paths.flatMap((path) => applying(path, given));
    return Object.keys(given).flatMap((key) => {
      const inner = all.flatMap((path) => describing(path, key, Array.isArray(given)));

      const mayBeLost =
        !Array.isArray(given) &&
        (where === "" || all.some((path) => Object.keys(at(path).properties ?? {}).length > 0)) &&
        !inner.some(saysSomething) &&
        !all.some((path) => at(path).required?.includes(key));
      if (mayBeLost) return [];
      return Object.hasOwn(got, key) ? compare(inner, given[key], got[key], `${where}/${key}`) : [`${where}/${key}`];
    });
  };
  return compare([[]], value, back, "");
}

/** Gives how many valid calls went there and back, and how many of a model's calls were let through and refused. */
export function expectLaws(tool, hosts, random, rounds) {
  const accepts = judge(tool.inputSchema);
  const ours = compileSchema(tool.inputSchema);
  // Ajv has faults of its own, mostly around `unevaluated*`.
  const isDisputed = (value) => accepts(value) !== (ours.check(value).verdict === "valid");
  const valid = Array.from({ length: rounds }, () => valueFor(random, tool.inputSchema)).filter(
    (value) => accepts(value) && !isDisputed(value),
  );
  // Several hosts are often offered the same schema.
  const judges = new Map([[JSON.stringify(tool.inputSchema), accepts]]);
  const counts = { valid: 0, passed: 0, refused: 0 };
  for (const host of hosts) {
    const adapted = adaptTools([tool], { host });
    const [{ name, inputSchema }] = adapted.tools;
    const fail = (law, details) =>
      expect.fail(
        `${host}: ${law}\n${Object.entries({ original: tool.inputSchema, inputSchema, ...details })
          .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
          .join("\n")}`,
      );
    const heldTo = host === "anthropic-strict" && !adapted.declarations[0].strict ? "anthropic" : host;
    if (refusals(adapted.tools, heldTo).length > 0) fail("refused", { findings: refusals(adapted.tools, heldTo) });
    if (host === "openai-strict") toStrictJsonSchema(inputSchema);
    const isTaken = refusals([tool], heldTo).length === 0;
    if (isTaken !== isDeepStrictEqual(adapted.tools, [tool])) fail("changed only if refused", {});
    if (isTaken) continue;

    const text = JSON.stringify(inputSchema);
    if (!judges.has(text)) judges.set(text, judge(inputSchema));
    const fits = judges.get(text);
    for (const value of valid) {
      const call = adapted.toModel({ name: tool.name, arguments: value });
      if (!fits(call.arguments) && compileSchema(inputSchema).check(call.arguments).verdict !== "valid")
        fail("toModel does not fit", { value, call });
      const back = adapted.fromModel({ name, arguments: JSON.stringify(call.arguments) });
      if (!back.ok) fail("fromModel refuses", { value, call, issues: back.error.issues });
      const faults = faultsOf(tool.inputSchema, accepts, value, back.value.arguments);
      if (faults.length > 0) fail("lost", { value, call, back, faults });
      counts.valid++;
    }
    for (let round = 0; round < rounds / 2; round++) {
      const written = random.chance(0.9) ? valueFor(random, inputSchema, inputSchema, 12) : anyValue(random);
      const { ok, value, error } = adapted.fromModel({ name, arguments: JSON.stringify(written) });
      counts[ok ? "passed" : "refused"]++;
      if (ok && !accepts(value.arguments) && !isDisputed(value.arguments)) fail("let through", { written, value });
      for (const { pointer, code } of error?.issues ?? []) {
        const keys = pointer
          .split("/")
          .slice(1, code === "missing" ? -1 : undefined)
          .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
        if (
          keys.reduce((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), written) === undefined
        )
          fail("points outside", { written, issues: error.issues });
      }
    }
  }
  return counts;
}
