import { type Issue, quote } from "@mcp-schema/core";
import { keysOf, pointerTo, valueAt } from "@mcp-schema/core/internal";
import { withinWritten } from "../repair/repair.js";
import { type Form, writtenPath } from "./forms/form.js";

const REFUSES_NAME = /^(the property's name|property ".*") is not allowed/;

/** An issue of the server's value, in the terms of what the model wrote. */
export function asWritten(issue: Issue, form: Form, written: unknown): Issue {
  const keys = keysOf(issue.pointer);
  const path = writtenPath(form, written, keys);
  // The name of a map's property is the key beside its value.
  const keyPath = [...path.slice(0, -1), "key"];
  const isAboutKey =
    REFUSES_NAME.test(issue.message) && path.at(-1) === "value" && valueAt(written, keyPath) === keys.at(-1);
  const rename = (quoted: string, name: string): string => {
    const [written = name, ...inner] = form.locate({}, name).path;
    return inner.length === 0 && written !== name ? quote(written) : quoted;
  };
  const namesParameters = keys.length === 1 && issue.message.includes('property "');
  const message = namesParameters ? issue.message.replace(/"([^"]*)"/g, rename) : issue.message;
  return withinWritten({ ...issue, pointer: pointerTo(isAboutKey ? keyPath : path), message }, written);
}
