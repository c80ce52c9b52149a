import { isUtf8 } from "node:buffer";
import { randomBytes } from "node:crypto";
import { type Frame, isBlank } from "./frames.js";

/** Parsing can take fifty times a text's size in memory, and running out of it would end the connection. */
const MAX_PARSED_BYTES = 2 ** 20;
const LINE_END = Buffer.from("}\n");

/** Goes into the `connection` names of this process, so that runs which append to one file stay apart. */
export const RUN_NAME = `${new Date().toISOString().slice(0, 19)}Z-${randomBytes(4).toString("hex")}`;

/**
 * A frame as a line of a transcript. JSON goes in as it was written, so that no digit or key is lost, and anything
 * else as a string.
 */
export function transcriptLine({ from, bytes, headers, status, replyStatus }: Frame, connection?: string): Buffer {
  const fields = JSON.stringify({ from, connection, headers, status, replyStatus });
  const message = isJson(bytes) ? [onOneLine(bytes)] : asString(bytes);
  return Buffer.concat([Buffer.from(`${fields.slice(0, -1)},"message":`), ...message, LINE_END]);
}

/** A long text is judged by its ends alone. If that is wrong, a reader of the transcript still finds the fault. */
export function isJson(bytes: Buffer): boolean {
  if (!isUtf8(bytes)) return false;
  if (bytes.length > MAX_PARSED_BYTES) {
    const ends = [bytes.find((byte) => !isBlank(byte)), bytes.findLast((byte) => !isBlank(byte))];
    return ["{}", "[]"].includes(String.fromCharCode(...ends.map(Number)));
  }
  try {
    JSON.parse(bytes.toString());
    return true;
  } catch {
    return false;
  }
}

/** An HTTP body may be indented. In JSON, a line break is never part of a value. */
function onOneLine(bytes: Buffer): Uint8Array {
  return bytes.includes(0x0a) ? bytes.map((byte) => (byte === 0x0a || byte === 0x0d ? 0x20 : byte)) : bytes;
}

function asString(bytes: Buffer): Buffer[] {
  const decoder = new TextDecoder();
  const parts = [Buffer.from('"')];
  for (let start = 0; start < bytes.length; start += MAX_PARSED_BYTES) {
    const end = start + MAX_PARSED_BYTES;
    const text = decoder.decode(bytes.subarray(start, end), { stream: end < bytes.length });
    parts.push(Buffer.from(JSON.stringify(text).slice(1, -1)));
  }
  return [...parts, Buffer.from('"')];
}
