import { JsonError } from "../errors.js";
import { UNLIMITED } from "../options.js";
import { asOwnError } from "../outcome.js";
import { ownSource } from "../source.js";
import { intake } from "./copy.js";
import { digitsIn } from "./digits.js";
import { type Extent, extentOf, measure, mixed, remembered } from "./extent.js";
import { type Container, isContainer } from "./value.js";

/** The longest string of V8, whose limit is the lowest. */
const MAX_TEXT_LENGTH = 2 ** 29 - 24;

/**
 * JSON text of a record, or of any JSON value with records inside. Unlike `JSON.stringify`, it writes big integers with
 * their original digits and throws `JsonError` for what JSON cannot hold.
 */
export function stringify(value: unknown): string {
  try {
    const source = isContainer(value) && ownSource(value);
    if (source) return writeMeasured(source, extentOf(source));
    const { plain, length } = intake(value, UNLIMITED);
    const isSimple = !isContainer(plain) || (length !== undefined && length <= MAX_TEXT_LENGTH);
    return isSimple ? JSON.stringify(plain) : writeMeasured(plain, measure(plain));
  } catch (error) {
    throw asOwnError(error);
  }
}

function writeMeasured(container: Container, extent: Extent): string {
  if (extent.text) return extent.text;
  if (extent.length > MAX_TEXT_LENGTH) {
    throw new JsonError("too_large", `the text would be longer than ${MAX_TEXT_LENGTH} characters`);
  }
  const text = write(container);
  // Most records are written once, and would only grow by keeping their text.
  if (extent.written) extent.text = text;
  extent.written = true;
  return text;
}

function write(container: Container): string {
  if (!mixed.has(container)) return JSON.stringify(container);
  const digits = digitsIn(container);
  const isList = Array.isArray(container);
  // Concatenation, unlike join, does not copy the text of a large part at every level.
  let text = "";
  for (const key of Object.keys(container)) {
    if (text) text += ",";
    if (!isList) text += `${JSON.stringify(key)}:`;
    text += writeMember(container[key], digits?.get(key));
  }
  return isList ? `[${text}]` : `{${text}}`;
}

function writeMember(member: unknown, literal: string | undefined): string {
  // A mutable container may have held another value when its digits were noted.
  if (!isContainer(member)) return literal && +literal === member ? literal : JSON.stringify(member);
  const part = remembered.get(member);
  return part ? writeMeasured(member, part) : write(member);
}
