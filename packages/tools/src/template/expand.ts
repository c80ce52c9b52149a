import { quote } from "@mcp-schema/core";
import { invalidArgument } from "@mcp-schema/core/internal";
import { encode, prefixOf } from "./encoding.js";
import { isQuery, type Part, type Variable } from "./parse.js";

type Scalar = string | number | bigint | boolean | null | undefined;

/** `null` and `undefined` leave a variable or a member out, and so does an empty list or object. */
export type TemplateInput = Scalar | readonly Scalar[] | { readonly [key: string]: Scalar };

export function expandTemplate(parts: readonly Part[], values: Readonly<Record<string, TemplateInput>>): string {
  const expanded = parts.map((part) => {
    if (typeof part === "string") return encode(part, true);
    const texts = part.variables.flatMap(
      (variable) => (Object.hasOwn(values, variable.name) ? expandVariable(variable, values[variable.name]) : []) ?? [],
    );
    return texts.length > 0 ? part.operator.first + texts.join(part.operator.separator) : "";
  });
  return expanded.join("");
}

/** Undefined for a value that is left out. */
export function expandVariable(variable: Variable, value: TemplateInput): string | undefined {
  const { name, operator, isExploded, maxLength } = variable;
  const { separator, isNamed, keepsReserved } = operator;
  const write = (scalar: unknown): string => {
    const text = textOf(scalar, name);
    return encode(maxLength ? prefixOf(text, maxLength, keepsReserved) : text, keepsReserved);
  };
  const pair = (key: string, text: string): string =>
    text === "" && isNamed && !isQuery(operator) ? key : `${key}=${text}`;
  const named = (text: string): string => (isNamed ? pair(name, text) : text);

  if (value == null) return undefined;
  if (typeof value !== "object") return named(write(value));
  const isList = Array.isArray(value);
  if (!isList && Object.prototype.toString.call(value) !== "[object Object]") throw unfit(name);
  const members = Object.entries(value).filter(([, member]) => member != null);
  if (members.length === 0) return undefined;
  if (maxLength) throw invalidArgument(`the template cuts ${quote(name)} short, so it cannot be a list or an object`);
  if (!isExploded)
    return named(
      members
        .flatMap(([key, member]) => (isList ? [member] : [key, member]))
        .map(write)
        .join(),
    );
  return members
    .map(([key, member]) => (isList ? named(write(member)) : pair(write(key), write(member))))
    .join(separator);
}

function textOf(scalar: unknown, name: string): string {
  if (!["string", "number", "bigint", "boolean"].includes(typeof scalar)) throw unfit(name);
  const text = String(scalar);
  if (/[\ud800-\udfff]/u.test(text)) throw invalidArgument(`${quote(name)} holds half a surrogate pair`);
  return text;
}

function unfit(name: string): Error {
  return invalidArgument(`${quote(name)} must be a string, a number or a boolean, or a list or plain object of those`);
}
