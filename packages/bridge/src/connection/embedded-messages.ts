import type { MutableJsonObject, ParseOptions } from "@mcp-schema/core";
import { isObject } from "../json.js";
import { peek } from "./read.js";
import type { InvalidOption } from "./types.js";

const OPENING = /\{\s*"(?:jsonrpc|id|method|result|error)"\s*:/g;
/** Each try may read to the end of the line. */
const MAX_TRIES = 16;

/** The messages on a line that is not JSON, as when a server prints text with no newline before it answers. */
export function embeddedMessages(
  input: string | Uint8Array,
  options: ParseOptions & { readonly invalid?: InvalidOption | undefined },
): MutableJsonObject[] {
  const line = typeof input === "string" ? input : new TextDecoder().decode(input);
  const messages: MutableJsonObject[] = [];
  let tries = 0;
  let position = 0;
  for (const { index } of line.matchAll(OPENING)) {
    if (index < position) continue;
    if (++tries > MAX_TRIES) break;
    const end = endOfObject(line, index);
    const text = line.slice(index, end);
    const message = peek(text, options);
    if (!isObject(message)) continue;
    position = end;
    // The official TypeScript client reads bytes that are not UTF-8 as this character, and so does passing.
    if (options.invalid !== "pass" && text.includes("\ufffd")) continue;
    if (message.jsonrpc === "2.0") messages.push(message);
  }
  return messages;
}

function endOfObject(line: string, start: number): number {
  let depth = 0;
  let isInString = false;
  for (let index = start; index < line.length; index++) {
    const character = line[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
  }
  return line.length;
}
